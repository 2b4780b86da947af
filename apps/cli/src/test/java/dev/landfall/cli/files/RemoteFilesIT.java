package dev.landfall.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.files.FileServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RemoteFilesIT {

    @ParameterizedTest
    @EnumSource(names = {"SFTP", "FTP", "S3"})
    void filesOnAServerLandOnceAndAChangedOneReplacesItsRows(FileServer.Kind kind) throws IOException {
        try (FileServer server = FileServer.start(kind)) {
            Drop drop = Drop.into(server.folder());
            drop.write("in/t_20260101.csv.gz", Drop.gzip("id\n1\n".getBytes(UTF_8)));
            drop.write("in/t_20260102.json", "{\"data\":[{\"id\":2}]}");
            drop.append("in/app.log", "a\n");
            drop.sync(server.url("in/*")).exits(0);
            assertThat(drop.sync(server.url("in/t_*")).exits(0).counts()).containsExactly(0L, 0L, 0L);

            drop.write("in/t_20260102.json", "{\"data\":[{\"id\":3},{\"id\":4}]}");
            drop.append("in/app.log", "b\n");
            drop.sync(server.url("in")).exits(0);

            assertThat(drop.rows("select id from ods.t order by id")).containsExactly("1", "3", "4");
            assertThat(drop.rows("select line from ods.app order by line")).containsExactly("a", "b");
        }
    }

    @Test
    void aKillAndAnUploadUnderWayLeaveEachFileOnceAndWhole() throws Exception {
        try (FileServer server = FileServer.start(FileServer.Kind.SFTP)) {
            Drop drop = Drop.into(server.folder());
            drop.write("other.csv", "n\n1\n");
            drop.sync(server.url("other.csv")).exits(0);
            for (int file = 1; file <= 6; file++) {
                drop.write("t_" + file + ".csv", "file,n\n" + (file + ",1\n").repeat(100));
            }
            try (Gate gate = Gate.atSplit(drop.target(), 2);
                    LandfallProcess process =
                            new LandfallProcess(drop.arguments(server.url("t_*.csv"), "--channels", "1"))) {
                gate.awaitChangeBatch();
                process.kill();
            }
            assertThat(drop.sync(server.url("t_*.csv")).exits(0).out()).contains("1 of 6 splits were kept");

            drop.write("t_7.csv", "file,n\n");
            CompletableFuture<Outcome> early =
                    CompletableFuture.supplyAsync(() -> drop.sync(server.url("t_*.csv"), "--settle", "1s"));
            int rows = 0;
            for (; !early.isDone(); rows++) {
                drop.append("t_7.csv", "7,1\n");
                Thread.sleep(20);
            }
            assertThat(early.get().exits(0).out()).contains("t_7.csv is still being written");
            drop.sync(server.url("t_*.csv")).exits(0);

            assertThat(drop.target().column("select count(*) from ods.t group by file order by file"))
                    .containsExactly("100", "100", "100", "100", "100", "100", Integer.toString(rows));
        }
    }

    @Test
    void aFolderIsWatchedFromBeforeItsFirstFileAndPastABadOne(@TempDir Path folder) throws Exception {
        Drop drop = Drop.into(folder);
        try (LandfallProcess process =
                new LandfallProcess(drop.arguments("*.csv", "--follow", "--interval", "100ms", "--mode", "append"))) {
            Await.until("the run has begun", () -> drop.target().count("pg_tables where tablename = 'runs'") == 1);
            drop.write(".bad", "a,b\n1,\"open\n");
            drop.rename(".bad", "bad.csv");
            for (int day = 1; day <= 2; day++) {
                int rows = day;
                drop.write(".new", "id\n" + day + "\n");
                drop.rename(".new", "t_" + day + ".csv");
                Await.until(
                        "the file has landed",
                        () -> drop.target().count("pg_tables where tablename = 't'") == 1
                                && drop.target().count("ods.t") == rows);
            }
            process.signal("TERM");

            assertThat(process.await().err()).contains("bad.csv cannot be read");
        }
    }
}
