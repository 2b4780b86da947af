package dev.landfall.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The campaign's checks can fail. Each test copies a workload's tables by hand, and then spoils the copy. */
class PlantedErrorsTest {
    private TestDatabase database;
    private Workload workload;

    private void copy(DatabaseProduct brand, Job job) throws Exception {
        database = (brand == DatabaseProduct.POSTGRES ? TestServer.postgres() : TestServer.mariadb())
                .newDatabase("planted");
        workload = new TableWorkload(job, brand, database, new Random(1));
        workload.write(1);
        if (brand == DatabaseProduct.POSTGRES) {
            database.execute("create schema ods");
        }
        workload.tables()
                .forEach(table -> database.execute(
                        "create table " + brand.landed(table.name()) + " as select * from " + table.name()));
        assertThat(workload.differences(brand, database)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theComparisonCatchesALossADoubleAChangedValueAndAnExtraRow(DatabaseProduct brand) throws Exception {
        copy(brand, Job.APPEND);

        database.execute(Stream.of(
                        "delete from @ where id = 7",
                        "insert into @ select * from @ where id = 8",
                        "update @ set seen = seen + interval "
                                + (brand == DatabaseProduct.POSTGRES ? "'1 microsecond'" : "1 microsecond")
                                + " where id = 9",
                        "update @ set note = replace(note, 'ü', 'u') where id = 10",
                        "insert into @ (id, seq) values (-1, 0)")
                .map(sql -> sql.replace("@", brand.landed("events")))
                .toArray(String[]::new));

        assertThat(workload.differences(brand, database))
                .satisfiesExactly(
                        lost -> assertThat(lost).startsWith("events: 1 lost, such as [7\t"),
                        doubled -> assertThat(doubled).startsWith("events: 1 doubled, such as [8\t"),
                        changed -> assertThat(changed).startsWith("events: 2 changed"),
                        extra -> assertThat(extra).startsWith("events: 1 extra, such as [-1\t"));
    }

    @ParameterizedTest
    @EnumSource
    void theReaderCatchesATableThatIsPartialMixedDoubledSetBackOrGone(DatabaseProduct brand) throws Exception {
        copy(brand, Job.UPSERT);
        String landed = brand.landed("totals");

        Map.of(
                        "delete from @ where id = (select min(id) from totals)",
                        "a part: 49 rows, of writes 1 to 1",
                        "delete from @",
                        "a part: 0 rows, of writes 0 to 0",
                        "update @ set seq = 2 where id % 2 = 0",
                        "a part: 50 rows, of writes 1 to 2",
                        "insert into @ select * from totals",
                        "50 rows doubled",
                        "update @ set seq = 0",
                        "write 0 after write 1",
                        "drop table @",
                        "no table")
                .forEach((plant, sight) -> {
                    database.execute(
                            "drop table if exists " + landed, "create table " + landed + " as select * from totals");
                    List<String> findings = new ArrayList<>();
                    Reader reader = new Reader(brand, database, workload.tables(), findings::add);
                    reader.read();
                    database.execute(plant.replace("@", landed));
                    reader.read();
                    assertThat(findings).containsExactly("a reader of totals saw " + sight);
                });
    }

    @Test
    void aTableThatCannotBeReadDoesNotPassForAWholeOne() throws Exception {
        copy(DatabaseProduct.POSTGRES, Job.UPSERT);
        Reader reader = new Reader(DatabaseProduct.POSTGRES, database, workload.tables(), finding -> {});
        reader.read();
        database.execute("alter table " + DatabaseProduct.POSTGRES.landed("totals") + " drop seq");
        reader.read();
        assertThat(reader.passes()).isOne();
    }

    @Test
    void theCollectorCatchesAFileThatComesTwiceAndAGapInALog(@TempDir Path folder) throws Exception {
        copy(DatabaseProduct.POSTGRES, Job.APPEND);
        List<String> rows = workload.truth(workload.tables().get(0)).stream()
                .map(row -> row.replace("NULL", "").replace('\t', ','))
                .toList();
        Path file = Files.createDirectory(folder.resolve("events")).resolve("part.csv");
        String header = "id,seq,amount,note,seen\n";

        FileCollector collector = new FileCollector(folder, workload.tables());
        Files.writeString(file, header + String.join("\n", rows));
        assertThat(collector.differences(workload)).isEmpty();
        Files.writeString(file, header + rows.get(0));
        assertThat(collector.differences(workload)).singleElement().asString().startsWith("events: 1 doubled");

        Files.writeString(
                file,
                "_change_number,_operation," + header
                        + IntStream.range(1, rows.size())
                                .mapToObj(row -> (row + 1) + ",copy," + rows.get(row))
                                .collect(Collectors.joining("\n")));
        assertThat(new FileCollector(folder, workload.tables()).differences(workload))
                .satisfiesExactly(
                        gap -> assertThat(gap).isEqualTo("events: change 1 has the number 2"),
                        lost -> assertThat(lost).startsWith("events: 1 lost"));
    }
}
