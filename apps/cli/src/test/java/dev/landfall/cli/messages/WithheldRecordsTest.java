package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.api.FakeApi;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.connection.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A record that cannot be parsed may hold a value that is to be masked or left out, and must not be lost either. */
class WithheldRecordsTest extends MqttFixture {
    private static final String GOOD = "{\"id\":1,\"phone\":\"s3cr3t\"}";

    /** Checks the only reject, and gives the file that it names. */
    private Path assertKept(byte[] record) throws IOException {
        assertThat(warehouse.rejects())
                .singleElement()
                .asString()
                .contains(Home.path().toAbsolutePath().toString())
                .doesNotContain("s3cr3t");
        Path file = Path.of(warehouse.rejects().get(0).replaceFirst("(?s).* kept in (\\S+)\\. .*", "$1"));
        assertThat(file).hasBinaryContent(record);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        return file;
    }

    private void prune(String... options) {
        Outcome.of(Stream.concat(
                                Stream.of(
                                        "prune",
                                        "--older-than",
                                        "0",
                                        "--target",
                                        warehouse.database().url()),
                                Stream.of(options))
                        .toArray(String[]::new))
                .exits(0);
    }

    @ParameterizedTest
    @CsvSource({"exclude-column, phone", "transform, hash(phone)"})
    void aMessageIsKeptUntilItsRejectIsPruned(String option, String value) throws IOException {
        byte[] torn = "{\"phone\": s3cr3t é".getBytes(ISO_8859_1);
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic, option + "=" + value)) {
            broker.publish(topic, 1, torn, "-s");
            broker.publish(topic, 1, GOOD);
            warehouse.await(sync, 1);
        }
        Path file = assertKept(torn);

        prune();
        prune("--rejects", "--dry-run");
        assertThat(file).exists();
        prune("--rejects");
        assertThat(file).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"--exclude-column, phone", "--transform, mask(phone)"})
    void soIsALineOfAFileButNotByADryRun(String option, String value, @TempDir Path folder) throws IOException {
        String torn = "{\"phone\": s3cr3t " + topic;
        String file = Files.writeString(folder.resolve("people.jsonl"), GOOD + "\n" + torn + "\n")
                .toString();
        String target = warehouse.database().url();

        assertThat(Outcome.of("sync", file, target, "--settle", "0", option, value, "--dry-run")
                        .exits(0)
                        .out())
                .doesNotContain("s3cr3t", "kept in");
        Outcome.of("sync", file, target, "--settle", "0", option, value, "--max-rejects", "1")
                .exits(0);

        assertKept(torn.getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
phnoe        | {"phone":"s3cr3t"}          | Did you mean phone?
phone_number | {"phoneNumber":"s3cr3t"}    | Did you mean phoneNumber?
m.phone      | {"phone":"s3cr3t"}          | has the column phone
user.phone   | {"user":{"phone":"s3cr3t"}} | Only a whole column
user.phone   | {"user.phone":"s3cr3t"}     | write ?
""")
    void anExclusionThatSeemsToMissItsColumnLetsNothingLand(String excluded, String message, String why) {
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic, "exclude-column=" + excluded)) {
            broker.publish(topic, 1, message);
            assertThat(sync.awaitEnd().headline()).contains(why);
        }
        assertThat(warehouse.count()).isZero();
    }

    @Test
    void anExclusionWaitsForAFieldThatNoOtherResembles() {
        try (Relayed sync = warehouse.ready(broker.url(), "topic=" + topic, "exclude-column=pin,name,phone")) {
            broker.publish(topic, 1, "{\"id\":1,\"same\":true,\"phone\":null,\"phone2\":\"x\"}");
            warehouse.await(sync, 1);
        }
        assertThat(warehouse.rows("id, same, phone2")).containsExactly("1|t|x");
    }

    @Test
    void anApisRecordIsKeptUnderAMaskWhosePatternMatchesNothingYet() throws IOException {
        try (FakeApi api = new FakeApi()) {
            api.answers(call -> call.reply("{\"id\":1}\n{\"phone\": s3cr3t\n"));
            Outcome.of(
                            "sync",
                            api.url("/people"),
                            warehouse.database().url(),
                            "--format",
                            "jsonl",
                            "--transform",
                            "mask(phone*)",
                            "--max-rejects",
                            "1")
                    .exits(0);
        }

        assertKept("{\"phone\": s3cr3t".getBytes(ISO_8859_1));
    }
}
