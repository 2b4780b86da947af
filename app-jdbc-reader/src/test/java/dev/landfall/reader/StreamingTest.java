package dev.landfall.reader;

import static dev.landfall.connector.error.LandfallException.Kind.TRANSIENT;
import static dev.landfall.reader.Fixture.batches;
import static dev.landfall.reader.Fixture.failure;
import static dev.landfall.reader.Fixture.split;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.testkit.TcpProxy;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamingTest {
    /** Far more rows than any memory holds, or than a test could wait for. */
    private static Fixture endless(Server server) {
        return server.with(
                server == Server.POSTGRES
                        ? "create view v as select generate_series(1, 2000000000) as seq, repeat('x', 500) as pad"
                        : "create view v as select seq, repeat('x', 500) as pad from seq_1_to_2000000000");
    }

    @ParameterizedTest
    @EnumSource
    void closingEarlyReadsNoFurtherAndFreesTheSession(Server server) {
        try (Fixture db = endless(server)) {
            Scan read = db.read("v");
            for (int i = 0; i < 8; i++) {
                try (SplitReader reader = read.open(split(read, 1).splits().get(0))) {
                    assertThat(reader.next().texts(0)).startsWith("1");
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStreamThatIsCutOrKilledFailsAsTransientAndNeverJustEnds(Server server) {
        try (Fixture db = endless(server);
                TcpProxy proxy = new TcpProxy(server.shared());
                Fixture proxied = new Fixture(server, db.database.through(proxy))) {
            Runnable kill = () -> db.database.execute(
                    server == Server.POSTGRES
                            ? "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and query like 'copy%'"
                            : "kill query "
                                    + db.database.value(
                                            "select id from information_schema.processlist where db = database() and info like '%`v`'"));
            for (Runnable interruption : List.of(kill, proxy::cutConnections)) {
                Scan read = proxied.read("v");
                try (SplitReader reader = read.open(split(read, 1).splits().get(0))) {
                    reader.next();
                    interruption.run();
                    failure(TRANSIENT, () -> {
                        while (true) {
                            assertThat(reader.next()).isNotNull();
                        }
                    });
                    failure(TRANSIENT, reader::next);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLargeRowIsHandedOverBeforeTheNextHasArrived(Server server) {
        try (Fixture db = server.with(
                        "create table t (id int primary key, body "
                                + (server == Server.POSTGRES ? "text)" : "longblob)"),
                        "insert into t select seq, repeat('x', case when seq > 100 then 5000000 else 1 end) from "
                                + server.numbers(104));
                TcpProxy proxy = new TcpProxy(server.shared());
                Fixture proxied = new Fixture(server, db.database.through(proxy))) {
            Scan read = proxied.read("t");
            Split whole = split(read, 1).splits().get(0);
            proxy.pauseAfter(11_000_000);
            try (SplitReader reader = read.open(whole)) {
                assertThat(reader.next().size()).isEqualTo(101);
                proxy.resume();
                assertThat(List.of(reader.next(), reader.next(), reader.next())).allMatch(batch -> batch.size() == 1);
                assertThat(reader.next()).isNull();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aColumnRetypedAfterItWasDescribedIsNotRead(Server server) {
        try (Fixture db = server.with("create table t (n int)")) {
            Scan read = db.read("t");
            db.database.execute(
                    server == Server.POSTGRES ? "alter table t alter n type real" : "alter table t modify n float",
                    "insert into t values (1.5)");
            assertThat(failure(TRANSIENT, () -> batches(read))).hasMessageContaining("altered");
        }
    }
}
