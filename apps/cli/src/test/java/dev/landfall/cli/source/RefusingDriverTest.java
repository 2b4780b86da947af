package dev.landfall.cli.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.FileDatabase;
import dev.landfall.cli.support.Landed;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Await;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusingDriverTest {
    private final Landed landed = Landed.inNewWarehouse();
    private final FileDatabase shop;
    private final Path jar;

    RefusingDriverTest(@TempDir Path folder) throws IOException {
        shop = FileDatabase.h2(
                folder + "/shop", "create table t (id int primary key, v int)", "insert into t values (1, 1), (2, 2)");
        jar = folder.resolve("refusing.jar");
        String file = RefusingDriver.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream code = RefusingDriver.class.getResourceAsStream("/" + file)) {
            out.putNextEntry(new JarEntry(file));
            code.transferTo(out);
            out.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
            out.write(RefusingDriver.class.getName().getBytes(UTF_8));
        }
    }

    private Outcome sync(String refusal, String... options) {
        return new FileDatabase("jdbc:clickhouse:" + refusal + ":" + shop.url(), shop.jar())
                .sync(
                        landed.target(),
                        Stream.concat(Stream.of("--driver", jar.toString()), Stream.of(options))
                                .toArray(String[]::new));
    }

    private Outcome syncByNumber(String lookBack) {
        return sync("standard", "--cursor=id", "--key=id", "--look-back=" + lookBack)
                .exits(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"standard", "plain", "unchecked"})
    void tablesQueriesAndCursorsAreReadWithoutTransactions(String refusal) {
        sync(refusal, "--mode=append", "--cursor=id", "--where=v > 0").exits(0);
        shop.execute("insert into t values (3, 3)");
        sync(refusal, "--mode=append", "--cursor=id", "--where=v > 0").exits(0);
        sync(refusal, "--query=select sum(v) as total from t", "--target-table=ods.q")
                .exits(0);

        assertThat(landed.rows("select id from ods.s_t order by 1")).containsExactly("1", "2", "3");
        assertThat(landed.rows("select total from ods.q")).containsExactly("6");
    }

    @Test
    void aPrimaryKeyOfClickHouseIsNotTakenToBeUnique() {
        assertThat(sync("standard", "--mode=upsert").exits(2).err()).contains("has no key to upsert by");
    }

    @Test
    void aNumberThatTurnsUpLateIsAwaitedThoughNoUncommittedRowCanBeSeen() {
        for (int late : new int[] {3, 5}) {
            shop.execute("insert into t values (" + (late + 1) + ", 0)");
            syncByNumber("1h");
            syncByNumber("1h");
            shop.execute("insert into t values (" + late + ", 0)");
            syncByNumber("1h");
        }
        assertThat(landed.rows("select id from ods.s_t order by 1")).containsExactly("1", "2", "3", "4", "5", "6");
        assertThat(syncByNumber("1h").counts()).startsWith(1L);
    }

    @Test
    void aGapThatStaysIsPassedAfterTheLookBackAndAFallStartsOver() {
        shop.execute("insert into t values (7, 0), (9, 0)");
        syncByNumber("1s");
        Await.until(
                "only the newest row is read again",
                () -> syncByNumber("1s").counts().get(0) == 1);

        shop.execute("insert into t values (20, 0)");
        syncByNumber("1h");
        shop.execute("delete from t", "insert into t values (3, 3), (10, 10)");
        syncByNumber("1h");

        assertThat(landed.rows("select id from ods.s_t where v > 2 order by 1")).containsExactly("3", "10");
    }
}
