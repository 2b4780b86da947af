package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.sink.SinkListener;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.engine.sink.StreamSink;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine's landing, with no broker, on each kind of target. */
class StreamSinkTest {
    private static final String PARTITION = "events-0";

    private final List<String> notices = new CopyOnWriteArrayList<>();

    static Stream<TestDatabase> targets() {
        return Stream.of(TestServer.postgres(), TestServer.mariadb()).map(server -> server.newDatabase("landing"));
    }

    private StreamSink sink(TestDatabase target) {
        Options options = Options.of(
                OptionCatalog.ALL,
                Map.of("target", List.of(target.url()), "target-table", List.of(schema(target) + ".{table}")));
        return new StreamSink(options, "stream", true, new SinkListener() {
            @Override
            public void committed(TablePath table, RowCounts counts) {}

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

    private static StreamRecord message(
            long offset, String table, BatchHeader.Effect effect, ChangeBatch.Piece piece, int... ids) {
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
        BatchHeader header =
                new BatchHeader(new SourceName("shop", schema.path()), "here", schema, effect, null, null, false);
        return new StreamRecord.Rows(PARTITION, offset, new ChangeBatch(header, piece, rows.build()));
    }

    private static StreamRecord rows(long offset, String table, int... ids) {
        return message(offset, table, BatchHeader.Effect.ROWS, ChangeBatch.Piece.WHOLE, ids);
    }

    private static StreamRecord piece(long offset, ChangeBatch.Piece piece, int... ids) {
        return message(offset, "tags", BatchHeader.Effect.SNAPSHOT, piece, ids);
    }

    @ParameterizedTest
    @MethodSource("targets")
    void messagesThatComeAgainAreSkippedAndAReplacedReaderWritesNothing(TestDatabase target) {
        StreamRecord bad =
                new StreamRecord.Unreadable(PARTITION, 2, new Reject(2, "offset=2", null, "Unreadable.", "{}"));
        try (StreamSink first = sink(target);
                StreamSink second = sink(target)) {
            assertThat(first.take(PARTITION)).isEmpty();
            first.write(List.of(rows(0, "events", 1), rows(1, "keyed", 1, 1), bad), Map.of(PARTITION, 0L));

            assertThat(second.take(PARTITION)).contains(0L);
            assertThatThrownBy(() -> first.write(List.of(rows(3, "events", 9)), Map.of(PARTITION, 4L)))
                    .isInstanceOf(LandfallException.class);
            second.write(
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
        try (StreamSink sink = sink(target)) {
            sink.take(PARTITION);
            sink.write(
                    List.of(piece(0, ChangeBatch.Piece.FIRST, 1), piece(1, ChangeBatch.Piece.LAST, 2)),
                    Map.of(PARTITION, 2L));
            sink.write(
                    List.of(piece(2, ChangeBatch.Piece.FIRST, 3), piece(3, ChangeBatch.Piece.MIDDLE, 4)),
                    Map.of(PARTITION, 4L));
            sink.write(List.of(piece(4, ChangeBatch.Piece.FIRST, 5)), Map.of(PARTITION, 5L));

            assertThat(ids(target, "tags")).containsExactly("1", "2");
            assertThat(sink.parked()).isEqualTo(1);
        }
        try (StreamSink restarted = sink(target)) {
            restarted.take(PARTITION);
            restarted.write(List.of(piece(5, ChangeBatch.Piece.LAST, 6)), Map.of(PARTITION, 6L));

            assertThat(ids(target, "tags")).containsExactly("5", "6");
            assertThat(restarted.parked()).isZero();
        }
    }

    private static StreamRecord changed(long offset, BatchHeader.Effect effect, boolean partial, int... ids) {
        ChangeBatch plain = ((StreamRecord.Rows) rows(offset, "keyed", ids)).changeBatch();
        BatchHeader header =
                new BatchHeader(plain.header().source(), "here", plain.header().schema(), effect, null, null, partial);
        return new StreamRecord.Rows(PARTITION, offset, new ChangeBatch(header, ChangeBatch.Piece.WHOLE, plain.rows()));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aTableThatWasAddedToIsNotReplacedBecauseItNowComesWhole(TestDatabase target) {
        try (StreamSink sink = sink(target)) {
            sink.take(PARTITION);
            sink.write(
                    List.of(rows(0, "keyed", 1, 2), changed(1, BatchHeader.Effect.SNAPSHOT, false, 2)),
                    Map.of(PARTITION, 2L));

            assertThat(ids(target, "keyed")).containsExactly("1", "2");
            assertThat(notices).anyMatch(notice -> notice.contains("now comes whole"));
        }
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aChangeThatLacksValuesIsARejectUnlessItsRowIsThere(TestDatabase target) {
        try (StreamSink sink = sink(target)) {
            sink.take(PARTITION);
            sink.write(
                    List.of(rows(0, "keyed", 1), changed(1, BatchHeader.Effect.ROWS, true, 1, 2)),
                    Map.of(PARTITION, 2L));
        }

        assertThat(ids(target, "keyed")).containsExactly("1");
        assertThat(Outcome.of("rejects", "list", "--target", target.url()).out())
                .contains("id=2", "1 reject.");
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aDroppedTableDoesNotComeBackWithOnlyItsLatestRows(TestDatabase target) {
        try (StreamSink sink = sink(target)) {
            sink.take(PARTITION);
            sink.write(List.of(rows(0, "keyed", 1)), Map.of(PARTITION, 1L));
            target.execute("drop table " + schema(target) + ".keyed");
            sink.write(List.of(rows(1, "keyed", 2)), Map.of(PARTITION, 2L));

            assertThat(sink.parked()).isEqualTo(1);
            assertThat(notices).anyMatch(notice -> notice.contains("is gone"));
        }
    }
}
