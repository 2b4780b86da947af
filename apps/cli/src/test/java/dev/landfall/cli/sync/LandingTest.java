package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.schema.TypeKind;
import dev.landfall.engine.land.Delivery;
import dev.landfall.engine.land.Landing;
import dev.landfall.engine.land.LandingListener;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine's landing, with no broker, on each kind of target. */
class LandingTest {
    private static final String PARTITION = "events-0";

    private final List<String> notices = new CopyOnWriteArrayList<>();

    static Stream<TestDatabase> targets() {
        return Stream.of(TestServer.postgres(), TestServer.mariadb()).map(server -> server.newDatabase("landing"));
    }

    private Landing landing(TestDatabase target) {
        Options options = Options.of(
                SyncOptions.ALL,
                Map.of("target", List.of(target.url()), "target-table", List.of(schema(target) + ".{table}")));
        return new Landing(options, "stream", true, new LandingListener() {
            @Override
            public void landed(TablePath table, RowCounts counts) {}

            @Override
            public void notice(String text) {
                notices.add(text);
            }
        });
    }

    private static String schema(TestDatabase target) {
        return target.url().startsWith("postgresql") ? "ods" : target.name();
    }

    private static List<String> ids(TestDatabase target, String table) {
        return target.column("select id from " + schema(target) + "." + table + " order by id");
    }

    private static Delivery message(long offset, String table, Heading.Effect effect, Arrival.Piece piece, int... ids) {
        TableSchema schema = new TableSchema(
                new TablePath("", table),
                List.of(Column.of("id", DataType.of(TypeKind.INT32))),
                table.equals("keyed") ? List.of("id") : List.of(),
                null);
        RowBatchBuilder rows = new RowBatchBuilder(schema);
        for (int id : ids) {
            rows.beginRow();
            rows.putInt(id);
            rows.endRow();
        }
        Heading heading = new Heading(new SourceName("shop", schema.path()), "here", schema, effect, null, null, false);
        return new Delivery.Rows(PARTITION, offset, new Arrival(heading, piece, rows.build()));
    }

    private static Delivery rows(long offset, String table, int... ids) {
        return message(offset, table, Heading.Effect.ROWS, Arrival.Piece.WHOLE, ids);
    }

    private static Delivery piece(long offset, Arrival.Piece piece, int... ids) {
        return message(offset, "tags", Heading.Effect.SNAPSHOT, piece, ids);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void messagesThatComeAgainAreSkippedAndAReplacedReaderWritesNothing(TestDatabase target) {
        Delivery bad = new Delivery.Unreadable(PARTITION, 2, new Reject(2, "offset=2", null, "Unreadable.", "{}"));
        try (Landing first = landing(target);
                Landing second = landing(target)) {
            assertThat(first.take(PARTITION)).isEmpty();
            first.land(List.of(rows(0, "events", 1), rows(1, "keyed", 1, 1), bad), Map.of(PARTITION, 0L));

            assertThat(second.take(PARTITION)).contains(0L);
            assertThatThrownBy(() -> first.land(List.of(rows(3, "events", 9)), Map.of(PARTITION, 4L)))
                    .isInstanceOf(LandfallException.class);
            second.land(
                    List.of(
                            rows(0, "events", 1),
                            rows(1, "keyed", 1, 1),
                            bad,
                            rows(3, "events", 2),
                            rows(4, "keyed", 1, 2)),
                    Map.of(PARTITION, 5L));

            assertThat(ids(target, "events")).containsExactly("1", "2");
            assertThat(ids(target, "keyed")).containsExactly("1", "2");
            assertThat(notices)
                    .filteredOn(notice -> notice.contains("could not be read"))
                    .hasSize(1);
            assertThat(second.take(PARTITION)).contains(5L);
        }
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aSnapshotLandsOnlyWhenWholeAndOneThatWasBrokenOffIsDropped(TestDatabase target) {
        try (Landing landing = landing(target)) {
            landing.take(PARTITION);
            landing.land(
                    List.of(piece(0, Arrival.Piece.FIRST, 1), piece(1, Arrival.Piece.LAST, 2)), Map.of(PARTITION, 2L));
            landing.land(
                    List.of(piece(2, Arrival.Piece.FIRST, 3), piece(3, Arrival.Piece.MIDDLE, 4)),
                    Map.of(PARTITION, 4L));
            landing.land(List.of(piece(4, Arrival.Piece.FIRST, 5)), Map.of(PARTITION, 5L));

            assertThat(ids(target, "tags")).containsExactly("1", "2");
            assertThat(landing.parked()).isEqualTo(1);
        }
        try (Landing restarted = landing(target)) {
            restarted.take(PARTITION);
            restarted.land(List.of(piece(5, Arrival.Piece.LAST, 6)), Map.of(PARTITION, 6L));

            assertThat(ids(target, "tags")).containsExactly("5", "6");
            assertThat(restarted.parked()).isZero();
        }
    }

    private static Delivery changed(long offset, Heading.Effect effect, boolean partial, int... ids) {
        Arrival plain = ((Delivery.Rows) rows(offset, "keyed", ids)).arrival();
        Heading heading =
                new Heading(plain.heading().source(), "here", plain.heading().schema(), effect, null, null, partial);
        return new Delivery.Rows(PARTITION, offset, new Arrival(heading, Arrival.Piece.WHOLE, plain.rows()));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aTableThatWasAddedToIsNotReplacedBecauseItNowComesWhole(TestDatabase target) {
        try (Landing landing = landing(target)) {
            landing.take(PARTITION);
            landing.land(
                    List.of(rows(0, "keyed", 1, 2), changed(1, Heading.Effect.SNAPSHOT, false, 2)),
                    Map.of(PARTITION, 2L));

            assertThat(ids(target, "keyed")).containsExactly("1", "2");
            assertThat(notices).anyMatch(notice -> notice.contains("now comes whole"));
        }
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aChangeThatLacksValuesIsARejectUnlessItsRowIsThere(TestDatabase target) {
        try (Landing landing = landing(target)) {
            landing.take(PARTITION);
            landing.land(
                    List.of(rows(0, "keyed", 1), changed(1, Heading.Effect.ROWS, true, 1, 2)), Map.of(PARTITION, 2L));
        }

        assertThat(ids(target, "keyed")).containsExactly("1");
        assertThat(Outcome.of("rejects", "list", "--target", target.url()).out())
                .contains("id=2", "1 reject.");
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aDroppedTableDoesNotComeBackWithOnlyItsLatestRows(TestDatabase target) {
        try (Landing landing = landing(target)) {
            landing.take(PARTITION);
            landing.land(List.of(rows(0, "keyed", 1)), Map.of(PARTITION, 1L));
            target.execute("drop table " + schema(target) + ".keyed");
            landing.land(List.of(rows(1, "keyed", 2)), Map.of(PARTITION, 2L));

            assertThat(landing.parked()).isEqualTo(1);
            assertThat(notices).anyMatch(notice -> notice.contains("is gone"));
        }
    }
}
