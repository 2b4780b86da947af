package dev.landfall.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No file that belongs to a table is passed over. */
class MissedFilesTest {
    private Drop drop;

    @BeforeEach
    void open(@TempDir Path folder) {
        drop = Drop.into(folder);
    }

    private List<String> afterReplace() {
        drop.sync("", "--mode", "replace").exits(0);
        return drop.rows("select id from ods.snap order by id");
    }

    @Test
    void aReplaceTakesAllPartsOfTheNewestDayAlsoWhenOneComesLate() throws IOException {
        drop.write("snap_20261227_001.csv", "id\n0\n");
        drop.write("snap_20261228_001.csv", "id\n1\n");
        drop.write("snap_20261228_002.csv", "id\n2\n");
        assertThat(afterReplace()).containsExactly("1", "2");

        drop.write("snap_20261228_003.csv", "id\n3\n");
        assertThat(afterReplace()).containsExactly("1", "2", "3");
        drop.write("snap_20261228_001.csv", "id\n10\n");
        assertThat(afterReplace()).containsExactly("2", "3", "10");

        drop.rename("snap_20261228_003.csv", ".archived");
        assertThat(afterReplace()).containsExactly("2", "3", "10");
        drop.write("snap_20261228_004.csv", "id\n4\n");
        assertThat(drop.sync("", "--mode", "replace").exits(1).err())
                .contains("snap_20261228_003.csv", "no longer here");
        assertThat(drop.target().count("ods.snap")).isEqualTo(3);
    }

    @Test
    void partsWithNoDateAreLoadedWithThoseOfTheirOwnName() throws IOException {
        written("snap_202611_part1.csv", "id\n0\n", 300);
        written("snap_202612_part1.csv", "id\n1\n", 200);
        written("snap_202612_part2.csv", "id\n2\n", 100);

        assertThat(afterReplace()).containsExactly("1", "2");
        assertThat(drop.sync("", "--mode", "replace").exits(0).out()).contains("no newer file");
    }

    @Test
    void aDayThatLacksAPartReplacesNothing() throws IOException {
        drop.write("snap_20261227.csv", "id\n0\n");
        assertThat(afterReplace()).containsExactly("0");

        drop.write("snap_20261228_1of2.csv", "id\n1\n");
        assertThat(drop.sync("", "--mode", "replace").exits(1).err()).contains("Part 2", "is missing");
        drop.write("snap_20261228_2of2.csv", "id\n2\n");
        assertThat(drop.sync("", "--mode", "replace", "--done-marker", "{name}.ok")
                        .exits(0)
                        .out())
                .contains("waits for");
        assertThat(drop.rows("select id from ods.snap")).containsExactly("0");
        assertThat(afterReplace()).containsExactly("1", "2");
    }

    @Test
    void filesThatMayBePartsOrVersionsNeedAChoice() throws IOException {
        drop.write("snap_20261228_eu.csv", "id\n1\n");
        drop.write("snap_20261228_us.csv", "id\n2\n");

        assertThat(drop.sync("snap_*.csv", "--mode", "replace").exits(1).err()).contains("--same-day all");
        drop.sync("snap_*.csv", "--mode", "replace", "--same-day", "all").exits(0);
        drop.sync("snap_*.csv", "--mode", "replace", "--same-day", "last", "--target-table", "ods.one")
                .exits(0);
        assertThat(drop.rows("select id from ods.snap order by id")).containsExactly("1", "2");
        assertThat(drop.rows("select id from ods.one")).containsExactly("2");
    }

    @Test
    void aDayInAFormatThatCannotBeReadStopsItsTable() throws IOException {
        drop.write("snap_20261227.csv", "id\n1\n");
        drop.write("snap_20261228.xls", "old workbook");
        drop.write("README.txt", "About these files");

        assertThat(drop.sync("").exits(1).err()).contains("snap_20261228.xls", "as CSV");
        drop.write("snap_20261228.csv", "id\n2\n");
        assertThat(drop.sync("").exits(0).counts()).containsExactly(2L, 2L, 0L);
    }

    @Test
    void aLogThatWasRotatedTwiceBetweenRunsLosesNoLine() throws IOException {
        written("app.log.3", "before the first run\n", 400);
        written("app.log", "one\n", 300);
        drop.sync("app.log").exits(0);

        written("app.log.2", "one\ntwo\n", 200);
        written("app.log.1", "three\n", 100);
        written("app.log", "four\n", 10);
        drop.sync("app.log").exits(0);
        drop.append("app.log", "five\n");
        drop.sync("app.log").exits(0);

        assertThat(drop.rows("select line from ods.app"))
                .containsExactlyInAnyOrder("one", "two", "three", "four", "five");
    }

    private void written(String name, String text, int secondsAgo) throws IOException {
        Files.setLastModifiedTime(
                drop.write(name, text), FileTime.from(Instant.now().minusSeconds(secondsAgo)));
    }
}
