package dev.landfall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaksTest {
    private static void assertFound(ThrowingCallable search) {
        assertThatThrownBy(search).isInstanceOf(AssertionError.class).hasMessageStartingWith("A secret is in");
    }

    @Test
    void aPlantedSecretIsFoundInEveryForm() {
        for (String before : List.of("", "a", "ab", "user:")) {
            byte[] bytes = (before + Leaks.PASSWORD).getBytes(UTF_8);
            for (String form : List.of(
                    Leaks.PASSWORD.substring(0, 10),
                    Leaks.PASSWORD.substring(10).toLowerCase(Locale.ROOT),
                    URLEncoder.encode(Leaks.IN_URL, UTF_8),
                    Base64.getEncoder().encodeToString(bytes),
                    Base64.getUrlEncoder().encodeToString(bytes),
                    HexFormat.of().formatHex(bytes),
                    HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes))) {
                assertFound(() -> Leaks.assertNoneIn("a text", "Said " + form + "."));
            }
        }
        Leaks.assertNoneIn("a text", "postgresql://reader@db/shop");
    }

    @Test
    void aPlantedSecretIsFoundInEveryPlace(@TempDir Path folder) throws Exception {
        Path file =
                Files.writeString(Files.createDirectory(folder.resolve("deep")).resolve("file"), Leaks.PASSWORD);
        assertFound(() -> Leaks.assertNoneIn(folder, kept -> false));
        Leaks.assertNoneIn(folder, file::equals);

        TestDatabase postgres = TestServer.postgres().newDatabase("planted");
        postgres.execute(
                "create schema _landfall create table t (v bytea)",
                "insert into _landfall.t values ('" + postgres.password() + "')");
        assertFound(() -> Leaks.assertNoneIn(postgres));
        TestDatabase mariadb = TestServer.mariadb().newDatabase("planted");
        mariadb.execute("create table t (v blob)", "insert into t values ('" + mariadb.password() + "')");
        assertFound(() -> Leaks.assertNoneIn(mariadb));

        Process child = new ProcessBuilder("sh", "-c", "read -r line", "x".repeat(5000), Leaks.PASSWORD).start();
        try {
            assertFound(() -> Leaks.assertNoneIn(ProcessHandle.current()));
        } finally {
            child.destroy();
        }
    }
}
