package dev.landfall.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.DuckDb;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The types that a text file's decimals get in Parquet, as DuckDB reads them. */
class InferredDecimalsTest {
    private final TestDatabase ledger = TestServer.postgres().newDatabase("ledger");

    @TempDir
    Path in;

    @TempDir
    Path out;

    private Outcome sync(String source, String target, String... options) {
        return Outcome.of(Stream.concat(
                        Stream.of(
                                "sync",
                                in + "/" + source,
                                out + "/" + target,
                                "--settle",
                                "0",
                                "--ledger",
                                ledger.url()),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private List<String> read(String files, String column) {
        return DuckDb.run(
                "select concat(typeof(%s), ' ', %s) from '%s/%s' order by id".formatted(column, column, out, files));
    }

    @Test
    void oneFileGetsTheGreatestScaleOrElseText() throws IOException {
        String nines = "9".repeat(36);
        Files.writeString(
                in.resolve("t.csv"),
                "id,amount,widest,wider,mapped\n1,12.50,%s.5,%s.5,1.5\n2,-3,0.25,0.125,2\n3,,0,0,3\n"
                        .formatted(nines, nines));
        sync("t.csv", "t.parquet", "--map-column", "amount=total", "--type-map", "mapped=numeric(4,1)")
                .exits(0);

        assertThat(read("t.parquet", "total"))
                .containsExactly("DECIMAL(38,2) 12.50", "DECIMAL(38,2) -3.00", "DECIMAL(38,2) ");
        assertThat(read("t.parquet", "widest")).startsWith("DECIMAL(38,2) " + nines + ".50", "DECIMAL(38,2) 0.25");
        assertThat(read("t.parquet", "wider")).startsWith("VARCHAR " + nines + ".5", "VARCHAR 0.125");
        assertThat(read("t.parquet", "mapped")).startsWith("DECIMAL(4,1) 1.5");

        Files.writeString(in.resolve("t.csv"), "id,amount,mapped\n1,0.0625,1\n");
        sync("t.csv", "t.parquet", "--map-column", "amount=total", "--type-map", "mapped=numeric(4,1)")
                .exits(0);
        assertThat(read("t.parquet", "total")).containsExactly("DECIMAL(38,4) 0.0625");
    }

    @Test
    void aValueAtTheEndOfALongFileCounts() throws IOException {
        Files.writeString(in.resolve("t.csv"), "id,amount\n" + "2,12.50\n".repeat(200_000) + "1,0.00001\n");
        sync("t.csv", "t.parquet").exits(0);
        assertThat(DuckDb.run("select sum(amount) from '" + out + "/t.parquet'"))
                .containsExactly("2500000.00001");
    }

    @Test
    void aTableThatGrowsKeepsItsTypeUntilAValueDoesNotFit() throws IOException {
        append(1, "12.50,0.30000000000000004").exits(0);
        append(2, "7,0.00012345678901234567").exits(0);
        append(3, "0.1234567890000,123456.5").exits(0);
        assertThat(read("t/*.parquet", "amount"))
                .containsExactly(
                        "DECIMAL(38,9) 12.500000000", "DECIMAL(38,9) 7.000000000", "DECIMAL(38,9) 0.123456789");
        assertThat(read("t/*.parquet", "ratio")).contains("DECIMAL(38,27) 0.000123456789012345670000000");

        assertThat(append(4, "0.0123456789,1.5").exits(1).err()).contains("amount", "Move the folder away");
        Files.move(out.resolve("t"), out.resolve("before"));
        append(5, "1.5,1.5").exits(0);
        assertThat(read("t/*.parquet", "amount")).containsExactly("VARCHAR 0.0123456789", "VARCHAR 1.5");
    }

    private Outcome append(int id, String values) throws IOException {
        Files.writeString(in.resolve("t-" + id + ".csv"), "id,amount,ratio\n" + id + "," + values + "\n");
        return sync("t-*.csv", "", "--target-format", "parquet", "--mode", "append", "--target-table", "t");
    }
}
