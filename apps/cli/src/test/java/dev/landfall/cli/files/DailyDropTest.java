package dev.landfall.cli.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DailyDropTest {

    @TempDir
    Path folder;

    @Test
    void eachDayLandsInOneTableHoweverItIsNamedAndOnlyOnce() throws IOException {
        Drop drop = Drop.into(folder);
        Path first = drop.write("orders_20260101.csv", "\uFEFFid,name\r\n1,p\r\n");
        drop.write("orders_20260102.csv", "name,ID,code\nq,2,007");
        drop.write(".orders_20260103.csv.tmp", "half");

        assertThat(drop.sync("orders_20260101.csv").exits(0).counts()).containsExactly(1L, 1L, 0L);
        assertThat(drop.sync("orders_*.csv").exits(0).counts()).containsExactly(1L, 1L, 0L);
        Files.setLastModifiedTime(first, FileTime.fromMillis(1));
        assertThat(drop.sync("").exits(0).counts()).containsExactly(0L, 0L, 0L);

        assertThat(drop.rows("select id, name, code, _file_date, _source_file from ods.orders order by id"))
                .containsExactly("1,p,null,2026-01-01,orders_20260101.csv", "2,q,007,2026-01-02,orders_20260102.csv");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChangedFileReplacesItsOwnRowsAndRejectsAndWidensTheTable(boolean mariadb) throws IOException {
        Drop drop = mariadb ? new Drop(folder, TestServer.mariadb().newDatabase("warehouse")) : Drop.into(folder);
        drop.write("t_1.csv", "id,v\n1,10\n2,20\n3\n");
        drop.write("T_1.csv", "id,v\n4,40\n");
        drop.sync("*.csv", "--max-rejects", "1").exits(0);

        drop.write("t_1.csv", "id,v\n1,007\n3,A9\n");
        drop.sync("*.csv", "--type-map", "v=text").exits(0);

        assertThat(drop.rows("select id, v from " + (mariadb ? "t" : "ods.t") + " order by id"))
                .containsExactly("1,007", "3,A9", "4,40");
        assertThat(drop.onTarget("rejects", "list", "--json").json().get("rejects"))
                .isEmpty();
    }

    @Test
    void aFileThatComesBackIsNotLoadedAgain() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t_1.csv", "id\n1\n");
        drop.sync("").exits(0);
        drop.rename("t_1.csv", ".away");
        drop.write("t_2.csv", "id\n2\n");
        drop.sync("").exits(0);
        drop.rename(".away", "t_1.csv");
        drop.sync("").exits(0);

        assertThat(drop.rows("select id from ods.t order by id")).containsExactly("1", "2");
    }

    @Test
    void underAKeyEachRowEndsAsTheLatestFileHasItWhateverTheOrderOfArrival() throws IOException {
        Drop drop = Drop.into(folder);
        String query = "select id, v from ods.t order by id";
        drop.write("t_20260101.csv", "id,v\n1,a\n2,a\n");
        drop.write("t_20260103.csv", "id,v\n1,x\n1,c\n");
        drop.sync("t_*.csv", "--key", "id").exits(0);

        drop.write("t_20260102.csv", "id,v\n1,b\n2,b\n");
        drop.sync("t_20260102.csv", "--key", "id").exits(0);
        assertThat(drop.rows(query)).containsExactly("1,c", "2,b");

        drop.write("t_20260102.csv", "id,v\n3,b\n");
        drop.sync("t_*.csv", "--key", "id").exits(0);
        assertThat(drop.rows(query)).containsExactly("1,c", "2,a", "3,b");

        drop.rename("t_20260103.csv", ".archived");
        drop.write("t_20260102.csv", "id,v\n1,stale\n");
        assertThat(drop.sync("t_*.csv", "--key", "id").exits(1).err())
                .contains("older rows could overwrite newer ones");
        assertThat(drop.rows(query)).containsExactly("1,c", "2,a", "3,b");
    }

    @Test
    void aLargeFirstLoadUnderAKeyKeepsTheLastOfEachAndCanBeReplaced() throws IOException {
        Drop drop = Drop.into(folder);
        String rows = IntStream.range(0, 5000)
                .mapToObj(id -> id + "," + "x".repeat(1000) + "\n")
                .collect(joining("", "id,v\n", ""));
        drop.write("distinct.csv", rows);
        drop.write("repeated.csv", rows + "7,last\n");
        drop.sync("", "--key", "id").exits(0);
        assertThat(drop.rows("select count(*), min(v) from ods.repeated")).containsExactly("5000,last");
        assertThat(drop.target().rows("table ods.distinct")).hasSize(5000).allMatch(row -> row.size() == 5);

        drop.write("distinct.csv", rows + "5000,more\n");
        drop.sync("distinct.csv", "--key", "id", "--mode", "replace").exits(0);
        assertThat(drop.rows("select count(*), min(v) from ods.distinct")).containsExactly("5001,more");
    }

    @Test
    void aReplaceTakesTheNewestFileAndNeverGoesBackOrEmptiesByAccident() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("full_20260102.csv", "id\n2\n");
        drop.write("full_20260101.csv", "id\n1\n");
        drop.sync("full_*.csv", "--mode", "replace").exits(0);
        drop.rename("full_20260102.csv", ".archived");
        drop.sync("full_*.csv", "--mode", "replace").exits(0);
        assertThat(drop.rows("select id from ods.full")).containsExactly("2");

        drop.write("full_20260103.csv", "id\n");
        assertThat(drop.sync("full_*.csv", "--mode", "replace").exits(1).err()).contains("--allow-empty");
        assertThat(drop.rows("select id from ods.full")).containsExactly("2");

        drop.sync("full_*.csv", "--mode", "replace", "--allow-empty").exits(0);
        assertThat(drop.target().count("ods.full")).isZero();
    }

    @Test
    void aFileThatHasBeenEmptiedKeepsItsRowsUnlessThatIsAllowed() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t.csv", "id\n1\n");
        drop.sync("t.csv").exits(0);
        drop.write("t.csv", "");

        assertThat(drop.sync("t.csv").exits(1).err()).contains("t.csv has no records now");
        assertThat(drop.target().count("ods.t")).isOne();
        drop.sync("t.csv", "--allow-empty").exits(0);
        assertThat(drop.target().count("ods.t")).isZero();
    }

    @Test
    void aMissingFileOrMarkerIsNoSilentSuccess() throws IOException {
        Drop drop = Drop.into(folder);
        assertThat(drop.sync("t_*.csv").exits(2).err()).contains("No file matches");
        String[] marked = {"--done-marker", "{name}.done", "--expect-new"};

        drop.write("t_20260101.csv", "id\n1\n");
        assertThat(drop.sync("t_*", marked).exits(1).err()).contains("waits for t_20260101.done");
        drop.write("t_20260101.done", "");
        assertThat(drop.sync("t_*", marked).exits(0).counts()).containsExactly(1L, 1L, 0L);
        assertThat(drop.sync("t_*", marked).exits(1).err()).contains("No new file");
    }

    @Test
    void aRunWaitsForItsFileIfToldTo() throws Exception {
        Drop drop = Drop.into(folder);
        CompletableFuture<Outcome> run =
                CompletableFuture.supplyAsync(() -> drop.sync("t.csv", "--wait", "1m", "--done-marker", "_SUCCESS"));
        drop.write("t.csv", "id\n1\n");
        Thread.sleep(700);
        assertThat(run).isNotDone();
        drop.write("_SUCCESS", "");

        assertThat(run.get().exits(0).counts()).containsExactly(1L, 1L, 0L);
    }

    @Test
    void foldersOfDaysAreOneJobAndAnotherFolderIsNot() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("in/2026-01-01/t.csv", "id\n1\n");
        drop.write("in/2026-01-02/t.csv", "id\n2\n");
        drop.write("other/t.csv", "id\n3\n");
        drop.sync("in/2026-01-01/t.csv").exits(0);
        drop.sync("in/**/*.csv").exits(0);

        assertThat(drop.sync("other/t.csv", "--mode", "append").exits(2).err()).contains("belongs to another job");
        assertThat(drop.rows("select id, _file_date from ods.t order by id"))
                .containsExactly("1,2026-01-01", "2,2026-01-02");
    }

    @Test
    void anOptionOfAnotherKindOfSourceIsRefused() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t.csv", "id\n1\n");

        assertThat(drop.sync("t.csv", "--where", "id > 1").exits(2).err()).contains("--where does not apply to files");
        assertThat(Outcome.of("verify", folder.toString(), drop.target().url())
                        .exits(2)
                        .err())
                .contains("Only a database's tables can be verified");
    }

    @Test
    void aUsersTableGetsItsTextAsWrittenAndKeepsItsRowsFromALateFile() throws IOException {
        Drop drop = Drop.into(folder);
        drop.target().execute("create table t (id int primary key, n text, day varchar(20))");
        String[] own = {"--target-table", "public.t", "--mode", "upsert"};
        drop.write("t_20260102.csv", "id,N,day\n1,\"1,234.5\",03/04/2026\n");
        assertThat(drop.sync("", own).exits(0).table().get("mode").asString()).isEqualTo("upsert");
        drop.write("t_20260101.csv", "id,N,day\n1,2,\n");
        drop.sync("", own).exits(0);

        assertThat(drop.target().rows("select n, day from t")).containsExactly(List.of("1,234.5", "03/04/2026"));
    }

    @Test
    void aColumnThatIsMappedToTextOrLeftOutIsNotInterpreted() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t.csv", "n,day\n\"1,234\",03/04/2026\n");

        drop.sync("t.csv", "--type-map", "n=text", "--exclude-column", "day").exits(0);

        assertThat(drop.rows("select n from ods.t")).containsExactly("1,234");
    }

    @Test
    void aTableThatHasBeenEmptiedGetsItsFilesAgainIfItHasAKey() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t_1.csv", "id\n1\n");
        drop.sync("t_*", "--key", "id").exits(0);
        drop.target().execute("truncate ods.t");

        assertThat(drop.sync("t_*", "--key", "id").exits(0).out()).contains("has been emptied");

        assertThat(drop.rows("select id from ods.t")).containsExactly("1");
    }

    @Test
    void aTableThatIsAppendedToAndDrainedGetsOnlyNewFiles() throws IOException {
        Drop drop = Drop.into(folder);
        drop.write("t_1.csv", "id\n1\n");
        drop.sync("t_*").exits(0);
        drop.target().execute("truncate ods.t");
        drop.write("t_2.csv", "id\n2\n");

        assertThat(drop.sync("t_*").exits(0).out()).contains("has been emptied", "--reload");

        assertThat(drop.rows("select id from ods.t")).containsExactly("2");
    }

    @Test
    void aTableWhoseRowsAPolicyHidesIsNotTakenForEmptied() throws IOException {
        Drop drop = Drop.into(folder);
        String loader = drop.target().name() + "_loader";
        drop.target()
                .execute(
                        "create role " + loader + " login password 'pw'",
                        "grant create on database " + drop.target().name() + " to " + loader);
        String[] sync = {"sync", folder.toString(), drop.target().url("postgresql", loader, "pw"), "--settle", "0"};
        drop.write("t_1.csv", "id\n1\n");
        Outcome.of(sync).exits(0);
        drop.target()
                .execute(
                        "alter table ods.t enable row level security, force row level security",
                        "create policy loading on ods.t for insert with check (true)");
        Files.delete(folder.resolve("t_1.csv"));
        drop.write("t_2.csv", "id\n2\n");

        Outcome.of(sync).exits(0);
        Outcome.of(sync).exits(0);

        assertThat(drop.rows("select id from ods.t order by id")).containsExactly("1", "2");
    }
}
