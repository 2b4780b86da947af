package dev.landfall.cli.oncall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class FirstRejectsTest {
    @Test
    void aFilesRejectHasItsLineColumnValueAndOption(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("sales.csv"), "id,amount\n1,9.50\n2,-\n3,4.00\n4,?\n");
        Pair pair = Pair.fromPostgres();
        String[] command = {"sync", file.toString(), pair.target().url(), "--type-map", "amount=numeric(9,2)"};
        String[] cause = {"2 rows were rejected (the limit is 0)", "line 3", "column `amount`", "`-`", "--null-text"};

        assertThat(Outcome.of(command).exits(3).err()).contains(cause);
        assertThat(pair.onTarget("status").exits(0).out()).contains(cause);
        assertThat(pair.onTarget("status", "--check").exits(5).out()).contains(cause);
        JsonNode rejects = Outcome.of(
                        Stream.concat(Stream.of(command), Stream.of("--json")).toArray(String[]::new))
                .table()
                .get("firstRejects");
        assertThat(rejects.findValuesAsString("value")).containsExactly("-", "?");
        assertThat(rejects.get(1).get("place").asString()).endsWith("line 5");

        assertThat(rejects.findValuesAsString("remedy"))
                .containsExactly("If it means NULL, add `--null-text -`.", "If it means NULL, add `--null-text '?'`.");
        Outcome.of(Stream.concat(Stream.of(command), Stream.of("--null-text", "-", "--null-text", "?"))
                        .toArray(String[]::new))
                .exits(0);
        assertThat(pair.causes()).isEmpty();
    }

    @Test
    void rejectsWithinTheLimitAreShownTooWithLongValuesCutAndControlCharactersEscaped() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, n text)",
                "insert into t values (1, '1'), (2, E'\\033[2J\\n\\u202e' || repeat('x', 5000))");

        String summary = Outcome.of(pair.arguments("sync", "--type-map", "n=int", "--max-rejects", "1"))
                .exits(0)
                .out();

        assertThat(summary)
                .contains("id=2", "column `n`", "`\\x1b[2J\\n\\u202e" + "xxx", "x...`", "--type-map")
                .hasSizeLessThan(1000);
        assertThat(pair.onTarget("status").exits(0).out())
                .contains("1 row is missing as a reject", "id=2", "column `n`");
        pair.onTarget("status", "--check").exits(0);
        assertThat(Outcome.of(pair.arguments("verify")).exits(0).out())
                .contains("clean but for 1 reject", "1 row is missing as a reject");
        assertThat(Outcome.of(pair.arguments("verify", "--json"))
                        .exits(0)
                        .json()
                        .get("rejected")
                        .asLong())
                .isOne();
    }

    @Test
    void maskedAndExcludedValuesStayOut() {
        Pair pair = Pair.fromMariadb(
                "create table t (id int primary key, card text, born date)",
                "set sql_mode = ''",
                "insert into t values (1, 'secret-card', '2020-01-01'), (2, '7', '1999-00-17')");

        Outcome outcome =
                pair.sync("--transform", "mask(card)", "--type-map", "card=int").exits(3);
        Outcome masked = pair.sync("--transform", "hash(born)", "--exclude-column", "card")
                .exits(3);

        assertThat(outcome.err()).contains("id=1", "column `card`");
        assertThat(outcome.out() + outcome.err()).doesNotContain("secret");
        assertThat(masked.err()).contains("id=2");
        assertThat(masked.out() + masked.err() + pair.onTarget("status").out()).doesNotContain("secret", "1999");
    }
}
