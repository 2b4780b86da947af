package dev.landfall.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class UntidyFolderTest {
    @TempDir
    Path folder;

    @Test
    void aFileThatHasBeenPackedOrLinkedToIsNotLoadedTwice() throws IOException {
        Drop drop = Drop.into(folder);
        Path first = drop.write("t_1.csv", "id\n1\n");
        drop.sync("t_*").exits(0);
        drop.write("t_1.csv.gz", Drop.gzip(Files.readAllBytes(first)));
        Files.delete(first);
        Path second = drop.write("t_2.csv", "id\n2\n");
        drop.write("t_2.csv.gz", Drop.gzip(Files.readAllBytes(second)));
        Files.createSymbolicLink(folder.resolve("t_latest.csv"), second);

        assertThat(drop.sync("t_*").exits(0).counts()).containsExactly(1L, 1L, 0L);
        drop.sync("t_*", "--reload").exits(0);
        assertThat(drop.rows("select id from ods.t order by id")).containsExactly("1", "2");
    }

    @Test
    void partsAreNamedByTheirOwnFolders() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("orders/region=eu/part-00000-3f2a-c000.csv", "id\n1\n");
        drop.write("orders/region=us/part-00000-9b7e-c000.csv", "id\n2\n");
        drop.write("users/20260101.csv", "id\n3\n");

        drop.sync("**/*.csv").exits(0);

        assertThat(drop.rows("select id from ods.orders order by id")).containsExactly("1", "2");
        assertThat(drop.rows("select id from ods.users")).containsExactly("3");
    }

    @Test
    void aFileWithNoColumnInCommonJoinsATableOnlyIfThatIsNamed() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("iso_3166.csv", "country\nNO\n");
        drop.write("iso_4217.csv", "currency\nNOK\n");

        assertThat(drop.sync("").exits(1).err()).contains("iso_4217.csv has no column in common");
        assertThat(drop.sync("", "--target-table", "ods.iso").exits(0).counts()).containsExactly(2L, 2L, 0L);
    }

    @Test
    void aReloadReadsUnchangedFilesWithOtherOptionsOrIntoAnEmptiedTable() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t.csv", "id,v\n1,NA\n");
        drop.sync("t.csv").exits(0);

        assertThat(drop.sync("t.csv", "--null-text", "NA").exits(0).out()).contains("--reload");
        drop.sync("t.csv", "--null-text", "NA", "--reload").exits(0);
        assertThat(drop.rows("select id from ods.t where v is null")).containsExactly("1");
        assertThat(drop.target().count("ods.t")).isOne();

        drop.sync("t.csv", "--mode", "replace").exits(0);
        drop.target().execute("truncate ods.t");
        drop.sync("t.csv", "--mode", "replace", "--reload").exits(0);
        assertThat(drop.rows("select id, v from ods.t")).containsExactly("1,NA");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void whatCannotBeReadAsAFileIsRefused() throws IOException, InterruptedException {
        Drop drop = Drop.into(folder);
        new ProcessBuilder("sh", "-c", "mkfifo pipe.csv; echo id > \"$(printf 'gbk\\265\\304.csv')\"")
                .directory(folder.toFile())
                .start()
                .waitFor();

        assertThat(drop.sync("pipe.csv").exits(2).err()).contains("is a pipe");
        assertThat(drop.sync("file:///dev/stdin", "--format", "csv").exits(2).err())
                .contains("standard input");
        assertThat(drop.sync("gbk*").exits(1).err()).contains("Rename it");
    }

    @Test
    void anExcludedValueIsInNoReject(@TempDir Path files) throws IOException {
        Drop people = Drop.into(files);
        people.write("p.csv", "id,ssn,name\n1,s3cr3t,Ada\n2,s3cr3t,Bo,stray\n3,s3cr3t,Cy\n");
        people.sync("p.csv", "--exclude-column", "ssn", "--max-rejects", "1").exits(0);
        people.target().execute("create table narrow (id int)");
        people.sync(
                        "p.csv",
                        "--exclude-column",
                        "ssn",
                        "--max-rejects",
                        "3",
                        "--target-table",
                        "public.narrow",
                        "--mode",
                        "append",
                        "--on-schema-change",
                        "keep")
                .exits(0);

        assertThat(people.onTarget("rejects", "list", "--json").exits(0).out())
                .contains("Withheld", "line 3", "Ada")
                .doesNotContain("s3cr3t");
    }

    @Test
    void namesWhoseOrderIsInDoubtOverwriteNothingUntilItIsGiven() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t_10-01-2026.csv", "id,v\n1,old\n");
        drop.write("t_05-02-2026.csv", "id,v\n1,new\n");

        assertThat(drop.sync("", "--key", "id").exits(1).err()).contains("--date-order");
        drop.sync("", "--key", "id", "--date-order", "dmy").exits(0);
        drop.write("t_20-01-2026.csv", "id,v\n1,late\n");
        drop.sync("", "--key", "id").exits(0);
        drop.sync("", "--mode", "replace", "--target-table", "ods.newest").exits(0);

        assertThat(drop.rows("select v from ods.t union all select v from ods.newest"))
                .containsExactly("new", "new");
    }

    @Test
    void aFileThatIsSavedAgainBesideItselfCountsOnlyIfItDiffers() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t.csv", "id,v\n1,a\n");
        drop.write("t (1).csv", "id,v\n1,a\n");
        assertThat(drop.sync("").exits(0).counts()).containsExactly(1L, 1L, 0L);

        drop.write("t (2).csv", "id,v\n1,a\n");
        drop.write("t (3).csv", "id,v\n1,b\n");
        drop.write("t (4).csv", "id,v\n1,a\n");
        drop.sync("").exits(0);

        assertThat(drop.rows("select _source_file from ods.t"))
                .containsExactlyInAnyOrder("t.csv", "t (3).csv", "t (4).csv");
    }

    @Test
    void aPackedFileThatEndsTooSoonIsSaidToBeCutShort() throws IOException {
        Drop drop = Drop.into(folder);
        byte[] whole = Drop.gzip(("id\n" + "1\n".repeat(9999)).getBytes(UTF_8));
        drop.write("t.csv.gz", Arrays.copyOf(whole, whole.length - 12));

        assertThat(drop.sync("").exits(1).err()).contains("t.csv.gz cannot be read: it is cut short.");
    }

    @Test
    void aFirstDayWithNoRecordsDoesNotDecideTheTypes() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t_20260101.csv", "id;amount\n");
        assertThat(drop.sync("").exits(0).out()).contains("has no records");
        drop.write("t_20260102.csv", "id;amount\n1;2,5\n");
        drop.sync("").exits(0);
        drop.sync("t_20260101.csv", "--allow-empty", "--target-table", "ods.empty")
                .exits(0);

        assertThat(drop.rows("select id + amount from ods.t")).containsExactly("3.5");
        assertThat(drop.target().count("ods.empty")).isZero();
    }

    @Test
    void aDryRunTellsOfARecordThatHasNoColumnAtFault() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t.csv", "id,v\n1,a\n2,b,stray\n3,c\n");

        assertThat(drop.sync("t.csv", "--dry-run").exits(0).out()).contains("Row 2 would be rejected: t.csv, line 3");
    }
}
