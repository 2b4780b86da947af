package dev.landfall.cli.append;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror;
import dev.landfall.cli.stream.Sink;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.follow.Poller;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.sink.SinkListener;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.engine.sink.StreamSink;
import dev.landfall.messages.Heartbeat;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources without end into a target that can only append. */
class StreamAppendTest {
    @TempDir
    Path temporary;

    private Folder out;
    private TestDatabase source;

    @BeforeEach
    void open() {
        out = Folder.in(temporary);
        source = TestServer.postgres().newDatabase("source");
    }

    /** The two apps of {@code jdbc-reader | ods-model-sync}, with no broker between. */
    private Relayed poll(Folder folder, String rollInterval, String... more) {
        Options reader = Relayed.options(
                        folder.url(),
                        Stream.concat(Stream.of("source=" + source.url(), "interval=50ms"), Stream.of(more))
                                .toArray(String[]::new))
                .with(EndpointOptions.TARGET.url(), List.of());
        return new Relayed(
                folder.options(source.url(), "roll-interval=" + rollInterval),
                new ChangeSourceJob("poll", new Poller(reader)));
    }

    private Relayed capture(String rollInterval) {
        Options options = out.options(source.url(), "follow=true", "drops=apply", "roll-interval=" + rollInterval);
        return new Relayed(options, ChangeSourceJob.of(options).orElseThrow());
    }

    private List<String> awaitRows(Relayed job, String table, int count) {
        List<String> rows = new ArrayList<>();
        job.await(count + " rows of " + table, () -> {
            rows.addAll(out.collect(table));
            return rows.size() >= count;
        });
        return rows;
    }

    private void executeAndAwaitParking(Relayed job, String sql) {
        String newest = "select coalesce(max(id), 0) from " + out.inLedger("parked");
        String before = out.ledger().value(newest);
        source.execute(sql);
        job.await("the rows are parked", () -> !out.ledger().value(newest).equals(before));
    }

    @ParameterizedTest
    @ValueSource(strings = {"primary key", ""})
    void aPollsRowsAreGatheredAndLandOnceThoughTheSourceSendsThemAgain(String key) {
        source.execute(
                "create table t (id int " + key + ", at int)",
                "insert into t select g, g from generate_series(1, 1000) g",
                "insert into t values (0, null)");
        String[] reader = {"cursor=at", "mode=append"};
        try (Relayed job = poll(out, "1h", reader)) {
            assertThat(awaitRows(job, "t", 1001)).hasSize(1001);
            executeAndAwaitParking(job, "insert into t values (1001, 1000)");
            executeAndAwaitParking(job, "insert into t values (1002, 1001)");
            assertThat(out.files("t")).isEmpty();
            assertThat(out.command("status", "--check").exits(0).out()).doesNotContain("parked");
        }
        assertThat(out.files("t")).hasSize(1);
        assertThat(out.collect("t")).containsExactlyInAnyOrder("1001,1000", "1002,1001");

        try (Relayed job = poll(out, "0", reader)) {
            source.execute("insert into t values (1003, 1001)");
            assertThat(awaitRows(job, "t", 1)).containsExactly("1003,1001");
            // Each of these has the source read from its first row again.
            source.execute("begin; alter table t add n int default 7; insert into t values (1004, 1002); commit");
            assertThat(awaitRows(job, "t", 1)).containsExactly("1004,1002,7");
            source.execute("delete from t where at > 1000");
            job.await("the source starts over", () -> job.notices().contains("greatest value has fallen"));
            source.execute("insert into t values (1005, 1000)");
            assertThat(awaitRows(job, "t", 1)).containsExactly("1005,1000,7");
        }
        assertThat(out.files("t")).isEmpty();
    }

    @Test
    void jobsOfOneNameIntoTwoFoldersShareALedgerAndNothingElse() {
        source.execute("create table t (id int primary key)", "insert into t values (1)");
        Folder other = new Folder(temporary.resolve("other"), out.ledger());
        try (Relayed first = poll(out, "0", "cursor=id")) {
            awaitRows(first, "t", 1);
            try (Relayed second = poll(other, "0", "cursor=id")) {
                second.await("the row has landed", () -> !other.files("t").isEmpty());
            }
        }
    }

    @Test
    void aCommitInDoubtIsFinishedAndItsMessagesDoNotLandAgain() {
        source.execute("create table t (id int primary key)", "insert into t values (1)");
        try (Relayed job = poll(out, "0", "cursor=id")) {
            awaitRows(job, "t", 1);
            job.await("the commit is recorded", () -> out.ledger().count(out.inLedger("parked")) == 0);
            out.failAfterCommits();
            source.execute("insert into t values (2)");
            assertThat(awaitRows(job, "t", 1)).containsExactly("2");
            job.await("the failure is told", () -> job.notices().contains("refused"));
        }
        assertThat(out.command("parked", "discard", "--table", "*").err()).contains("must be finished first");

        out.mendLedger();
        source.execute("insert into t values (3)");
        try (Relayed job = poll(out, "0", "cursor=id")) {
            assertThat(awaitRows(job, "t", 1)).containsExactly("3");
        }
    }

    @Test
    void aCaptureLandsAsALogThatFollowsItsTablesDdl() {
        source = Mirror.loggingMariadb().newDatabase("source");
        source.execute("create table t (id int primary key, v text)", "insert into t values (1, 'a'), (2, 'b')");
        try (Relayed job = capture("1h")) {
            assertThat(awaitRows(job, "t", 2)).containsExactly("1,copy,1,a", "2,copy,2,b");
            executeAndAwaitParking(job, "update t set v = 'c' where id = 1");
            executeAndAwaitParking(job, "delete from t where id = 2");
            executeAndAwaitParking(job, "truncate t");
            assertThat(out.files("t")).isEmpty();
        }
        assertThat(out.files("t")).hasSize(1);
        assertThat(out.collect("t")).containsExactly("3,upsert,1,c", "4,delete,2,", "5,truncate,,");

        try (Relayed job = capture("0")) {
            source.execute("alter table t rename column v to w", "insert into t values (3, 'd')");
            assertThat(awaitRows(job, "t", 1)).containsExactly("6,upsert,3,d");
            source.execute("rename table t to u", "insert into u values (4, 'e')");
            assertThat(awaitRows(job, "t", 1)).containsExactly("7,upsert,4,e");
            source.execute("create table t (id int)", "insert into t values (5)");
            assertThat(awaitRows(job, "t_2", 1)).singleElement().asString().endsWith(",5");

            source.execute("alter table u add v int", "insert into u values (6, 'f', 1)");
            job.await("the column has landed", () -> out.collect("t").stream().anyMatch(row -> row.endsWith(",6,f,1")));
            assertThat(job.notices()).contains("still land in", "lands as v_2");
            assertThat(job.stop().exitCode()).isZero();
        }
    }

    @Test
    void aLogHasWholeRowsAndALaterCopyBeginsWithATruncation() {
        source = Mirror.loggingPostgres().newDatabase("source");
        source.execute(
                "create table t (id int primary key, n int, large text)",
                "alter table t alter large set storage external",
                "insert into t values (1, 0, repeat('x', 9000))");
        String large = "x".repeat(9000);
        try (Relayed job = capture("0")) {
            awaitRows(job, "t", 1);
            source.execute("update t set n = 1");
            assertThat(awaitRows(job, "t", 1)).containsExactly("2,upsert,1,1," + large);
        }
        Options again = out.options(source.url(), "follow=true", "recopy=t");
        try (Relayed job = new Relayed(again, ChangeSourceJob.of(again).orElseThrow())) {
            assertThat(awaitRows(job, "t", 2)).containsExactly("3,truncate,,,", "4,copy,1,1," + large);
        }
    }

    @Test
    void aPollsFilterAndAChangeTableAppendOnlyTheirOwnRows() {
        source.execute(
                "create table t (id int primary key, at int)", "insert into t values (1, 1), (2, 1)",
                "create table changes (at int, op text, id int)",
                        "insert into changes values (1, 'I', 7), (1, 'D', 7)");
        try (Relayed job = poll(out, "0", "table=t", "cursor=at", "transform=filter(id > 1)")) {
            assertThat(awaitRows(job, "t", 1)).containsExactly("2,1");
        }
        try (Relayed job = poll(out, "0", "table=changes", "cursor=at", "key=id", "operation-column=op")) {
            assertThat(awaitRows(job, "changes", 2)).containsExactlyInAnyOrder("1,I,7", "1,D,7");
            source.execute("insert into changes values (2, 'I', 7)");
            assertThat(awaitRows(job, "changes", 1)).containsExactly("2,I,7");
        }
    }

    @Test
    void aSinkHearsItsSourceWhileItGathersAndLandsTheRowsWhenItLeaves() {
        ChangeBatch first = Sink.changes("1 a");
        Heartbeat heartbeat = new Heartbeat(
                Instant.now(), Set.of(Heartbeat.mark(first.header().source().toString())));
        SinkListener listener = new SinkListener() {
            @Override
            public void committed(TablePath target, RowCounts counts) {}

            @Override
            public void notice(String text) {}
        };
        try (StreamSink sink = new StreamSink(out.options(source.url()), "group", true, listener)) {
            sink.take("p");
            sink.write(List.of(new StreamRecord.Rows("p", 0, first)), Map.of("p", 1L));
            assertThat(out.collect("items")).containsExactly("1,upsert,1,a");

            sink.write(
                    List.of(
                            new StreamRecord.Rows("p", 1, Sink.changes("1 b")),
                            new StreamRecord.Alive("p", 2, heartbeat)),
                    Map.of("p", 3L));
            assertThat(out.files("items")).isEmpty();
            assertThat(sink.parked()).isZero();
            assertThat(out.ledger().count(out.inLedger("marks") + " where lower(kind) = 'heard'"))
                    .isOne();

            sink.leave("p");
            assertThat(out.collect("items")).containsExactly("2,upsert,1,b");
        }
    }
}
