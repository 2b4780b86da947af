package dev.landfall.reader;

import static dev.landfall.connector.error.LandfallException.Kind.TRANSIENT;
import static dev.landfall.connector.error.LandfallException.Kind.USAGE;
import static dev.landfall.reader.Fixture.batches;
import static dev.landfall.reader.Fixture.failure;
import static dev.landfall.reader.Fixture.firstColumns;
import static dev.landfall.reader.Fixture.rows;
import static dev.landfall.reader.Fixture.sorted;
import static dev.landfall.reader.Fixture.split;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SplitTest {
    @ParameterizedTest
    @EnumSource
    void aNullableSplitKeyGetsASplitForItsNulls(Server server) {
        try (Fixture db = server.with(
                "create table t (v int, k int)",
                "insert into t values (1, null), (2, null), (3, -3), (4, 0), (5, 8)")) {
            for (String change : List.of("select 1", "update t set k = null", "delete from t")) {
                db.database.execute(change);
                db.close();
                Scan read = db.read("t");
                SplitPlan plan = read.split(new SplitHints(2, 4, "K"));
                assertThat(sorted(firstColumns(read, plan)))
                        .isEqualTo(db.database.column("select v from t order by v"));
                assertThat(plan.splits())
                        .hasSize(change.startsWith("select") ? 4 : change.startsWith("update") ? 2 : 1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void oneFarKeyDoesNotUnbalanceTheSplits(Server server) {
        try (Fixture db = server.with(
                "create table t (id bigint primary key)",
                "insert into t select seq from " + server.numbers(100_000),
                "insert into t values (1800000000000000000)")) {
            Scan read = db.read("t");
            SplitPlan plan = split(read, 8);
            List<List<String>> splits = firstColumns(read, plan);
            assertThat(splits)
                    .hasSize(8)
                    .allSatisfy(split -> assertThat(split.size()).isBetween(12_500, 12_501));
            assertThat(Set.copyOf(sorted(splits)).size()).isEqualTo(100_001);
            assertThat(plan.resumable()).isTrue();
            assertThat(plan.estimatedRows()).isEqualTo(100_001);
        }
    }

    @ParameterizedTest
    @EnumSource
    void tiesInTheSplitKeyStayTogether(Server server) {
        try (Fixture db = server.with(
                "create table t (v int, g int not null)",
                "insert into t values (1, 5), (2, 6), (3, 6), (4, 6), (5, 7)")) {
            Scan read = db.read("t");
            SplitPlan plan = read.split(new SplitHints(2, 5, "g"));
            assertThat(firstColumns(read, plan)).containsExactly(List.of("1"), List.of("2", "3", "4"), List.of("5"));
            assertThat(plan.splits()).extracting(Split::description).containsExactly("g < 6", "6 <= g < 7", "7 <= g");
            assertThat(plan.resumable()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void freshlyLoadedTablesAreSplitByTheirRealSize(Server server) {
        String options = server == Server.POSTGRES ? " with (autovacuum_enabled = off)" : " stats_auto_recalc = 0";
        try (Fixture db = server.with(
                "create table small (id int primary key)" + options,
                "create table dense (id int primary key)" + options,
                "create table keyless (id int)" + options,
                "create table heavy (id int primary key, body " + (server == Server.POSTGRES ? "text)" : "longtext)")
                        + options,
                "insert into small select seq from " + server.numbers(5_000),
                "insert into dense select seq * 1.0 - 7000 from " + server.numbers(30_000),
                "insert into keyless select id from dense",
                "insert into heavy select seq, repeat('x', 1000000) from " + server.numbers(12))) {
            SplitHints hints = new SplitHints(3, null, null);
            assertThat(db.read("small").split(hints).splits()).hasSize(1);
            assertThat(db.read("heavy").split(hints).splits()).hasSize(3);
            Scan dense = db.read("dense");
            assertThat(firstColumns(dense, dense.split(hints)))
                    .extracting(List::size)
                    .containsExactly(10_000, 10_000, 10_000);
            assertThat(db.read("keyless", new Selection("id > 0", List.of()))
                            .split(hints)
                            .estimatedRows())
                    .isEqualTo(23_000);
            Scan keyless = db.read("keyless");
            SplitPlan plan = keyless.split(hints);
            assertThat(plan.splits()).hasSize(3);
            assertThat(plan.resumable()).isFalse();
            assertThat(sorted(firstColumns(keyless, plan)))
                    .isEqualTo(sorted(List.of(db.database.column("select id from dense"))));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anotherSourceReadsAStoredPlanAndFindsRowsBeyondItsEnds(Server server) {
        try (Fixture db = server.with(
                "create table t (k varchar(9) primary key)",
                "insert into t values (''), ('b, c'), ('d)2'), ('o''k')")) {
            SplitPlan plan = split(db.read("t"), 4);
            db.close();
            db.database.execute("insert into t values ('zz')");
            assertThat(firstColumns(db.read("t"), plan))
                    .containsExactly(List.of(""), List.of("b, c"), List.of("d)2"), List.of("o'k", "zz"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFilterStaysInsideItsParenthesesAndKeepsItsOwnCharacters(Server server) {
        try (Fixture db = server.with(
                "create table t (id int primary key, s varchar(20))",
                "insert into t select seq, case when seq = 9 then '?{fn x}' end from " + server.numbers(9))) {
            Scan read = db.read("t", new Selection("id < 4 or t.s = '?{fn x}' -- why?", List.of()));
            assertThat(firstColumns(read, split(read, 2))).containsExactly(List.of("1", "2"), List.of("3", "9"));
            assertThat(read.sample(3).size()).isEqualTo(3);
            for (String bad : List.of(
                    "id = 1) or (id = 2", "nope = 1", "id = 1; select 1", "id = 1 order by 1", "", "id = 1) /*")) {
                assertThat(failure(USAGE, () -> db.read("t", new Selection(bad, List.of()))))
                        .hasMessageMatching("--where is not a condition on (public.)?t\\. .*");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void sharesOfAViewTakeEachRowOnceOrAllFail(Server server) {
        try (Fixture db =
                server.with("create view v as select seq, repeat('x', 100) as pad from " + server.numbers(20_000))) {
            Scan read = db.read("v");
            List<Split> shares = split(read, 3).splits();
            List<RowBatch> taken = new ArrayList<>();
            try (SplitReader first = read.open(shares.get(0))) {
                taken.add(first.next());
                taken.addAll(batches(read, shares.get(1)));
                assertThat(first.next()).isNull();
            }
            assertThat(batches(read, shares.get(2))).isEmpty();
            assertThat(rows(taken).stream().map(row -> row.get(0)).toList())
                    .isEqualTo(db.database.column("select seq from v"));
            failure(TRANSIENT, () -> read.open(shares.get(1)));
            failure(TRANSIENT, () -> db.read("v").open(shares.get(0)));

            List<Split> again = split(read, 3).splits();
            try (SplitReader survivor = read.open(again.get(0))) {
                try (SplitReader quitter = read.open(again.get(1))) {
                    assertThat(quitter.next()).isNotNull();
                }
                failure(TRANSIENT, survivor::next);
            }
            failure(TRANSIENT, () -> read.open(again.get(2)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSplitKeyThatIsAbsentOrHasNoOrderIsRefused(Server server) {
        try (Fixture db =
                server.with("create table t (id int, b " + (server == Server.POSTGRES ? "json)" : "point)"))) {
            Scan read = db.read("t");
            assertThat(failure(USAGE, () -> read.split(new SplitHints(2, 2, "x"))))
                    .hasMessageContaining("id, b");
            assertThat(failure(USAGE, () -> read.split(new SplitHints(2, 2, "b"))))
                    .hasMessageContaining("cannot be split by b");
        }
    }
}
