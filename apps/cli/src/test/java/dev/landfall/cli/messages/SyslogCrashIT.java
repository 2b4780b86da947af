package dev.landfall.cli.messages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.connection.Home;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class SyslogCrashIT extends SyslogFixture {
    @Test
    void itKeepsWhatWasCommittedAtAKillAndAllThatWasSentAtSigterm() throws Exception {
        try (LandfallProcess process = warehouse.process(tcp);
                Socket sender = connect(port)) {
            for (int id = 1; warehouse.count() == 0; id += 500) {
                sender.getOutputStream().write(lines(id, id + 499, 10));
            }
            process.kill();
        }
        Outcome outcome;
        try (LandfallProcess process = warehouse.process(tcp)) {
            try (Socket sender = connect(port)) {
                sender.getOutputStream().write(lines(10_000_001, 10_020_000, 10));
            }
            process.signal("TERM");
            outcome = process.await().exits(0);
        }
        assertThat(outcome.table().get("written").asLong()).isGreaterThanOrEqualTo(20_000);
        assertThat(warehouse.count("process_id::int > 10000000")).isEqualTo(20_000);
        assertThat(
                        warehouse
                                .database()
                                .value(
                                        "select count(*) = max(process_id::int) and count(*) = count(distinct process_id) from ods.m where process_id::int <= 10000000"))
                .isEqualTo("t");
    }

    @Test
    void theSpoolOutlastsAKillAndLandsOnceWhetherOrNotTheLastCommitTook(@TempDir Path copy) throws Exception {
        Path spool = Home.path().resolve("spool").resolve("syslog+tcp-127.0.0.1-" + port);

        try (LandfallProcess process = warehouse.process(tcp);
                Socket sender = connect(port)) {
            try (Connection blocker = warehouse.block()) {
                sender.getOutputStream().write(lines(1, 100, 10));
                warehouse.awaitBlocked();
                process.kill();
            }
        }
        // Putting the files back is as if the next run had died between its commit and their removal.
        FileSystemUtils.copyRecursively(spool, copy);
        warehouse.ready(tcp).close();
        FileSystemUtils.copyRecursively(copy, spool);
        warehouse.ready(tcp).close();

        assertThat(warehouse.rows("process_id")).hasSize(100).doesNotHaveDuplicates();
    }
}
