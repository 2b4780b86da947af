package dev.landfall.cli.verify;

import static dev.landfall.cli.verify.Checks.counts;
import static dev.landfall.cli.verify.Checks.examples;
import static dev.landfall.cli.verify.Checks.landed;
import static dev.landfall.cli.verify.Checks.numbered;
import static dev.landfall.cli.verify.Checks.verify;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.command.VerifyCommand;
import dev.landfall.cli.support.Gate;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.option.Options;
import dev.landfall.verify.Finding;
import dev.landfall.verify.Findings;
import dev.landfall.verify.Verification;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DifferencesTest {
    @ParameterizedTest(name = "{0} to {1}")
    @CsvSource({"postgresql,postgresql", "mariadb,postgresql", "postgresql,mariadb", "mariadb,mariadb"})
    void missingExtraAndDifferentRowsAreNamedAndJustThoseAreRepaired(String from, String to) {
        Pair pair = numbered(from, to, 3000);
        String table = landed(pair, "t");
        pair.sync().exits(0);
        assertThat(verify(pair).exits(0).table().get("targetRows").asLong()).isEqualTo(3000);
        pair.source().execute("delete from t where id in (7, 2999)", "update t set n = null where id = 300");
        pair.target()
                .execute(
                        "delete from " + table + " where id = 12",
                        "update " + table + " set v = 'V40', n = 0 where id = 40");

        assertThat(examples(verify(pair).exits(5)))
                .containsExactly(
                        "missing id=12",
                        "extra id=7",
                        "extra id=2999",
                        "different id=40 [v, n]",
                        "different id=300 [n]");
        assertThat(Outcome.of(pair.arguments("verify")).exits(5).out())
                .contains("different  id=40  (v, n)", "0 tables clean, 1 differing");
        assertThat(pair.target().count(table)).isEqualTo(2999);

        assertThat(verify(pair, "--repair").exits(0).table().get("repaired"))
                .hasToString("{\"upserted\":3,\"deleted\":2,\"rejected\":0}");
        assertThat(pair.target().rows("select id, v, n from " + table + " order by id"))
                .isEqualTo(pair.source().rows("select id, v, n from t order by id"));
        assertThat(pair.target().column("select id from " + table + " where _run_id > 1 order by id"))
                .containsExactly("12", "40", "300");
    }

    @Test
    void valuesThatSwapRowsOrColumnsOrMoveABoundaryAreFound() {
        Pair pair = Pair.fromPostgres(
                "create table t (id int primary key, a text, b text)",
                "insert into t values (1, 'x', 'p'), (2, 'y', 'p'), (3, 'l', 'r'), (4, 'ab', 'c'), (5, '', null), (6, 'same', 'same')");
        pair.sync().exits(0);
        pair.target()
                .execute(
                        "update ods.s_t set a = translate(a, 'xy', 'yx') where id < 3",
                        "update ods.s_t set a = b, b = a where id in (3, 5, 6)",
                        "update ods.s_t set a = 'a', b = 'bc' where id = 4");

        assertThat(examples(verify(pair).exits(5)))
                .containsExactly(
                        "different id=1 [a]",
                        "different id=2 [a]",
                        "different id=3 [a, b]",
                        "different id=4 [a, b]",
                        "different id=5 [a, b]");
    }

    @Test
    void moreDifferencesThanFitInMemoryAreCountedNamedAndRepairedGroupByGroup() {
        Pair pair = numbered(20_000);
        pair.sync().exits(0);
        pair.target()
                .execute(
                        "delete from ods.s_t where id > 5000",
                        "update ods.s_t set n = 0",
                        "update ods.s_t set id = id + 50000 where id <= 1000");
        Options options = Options.of(
                new VerifyCommand().options(),
                Map.of(
                        "source",
                        List.of(pair.source().url()),
                        "target",
                        List.of(pair.target().url())));

        Findings findings = requireNonNull(
                new Verification(options, 7000).run().tables().get(0).findings());

        assertThat(findings.counts())
                .isEqualTo(Map.of(Finding.MISSING, 16_000L, Finding.EXTRA, 1000L, Finding.DIFFERENT, 4000L));
        assertThat(findings.examples(Finding.DIFFERENT))
                .isEqualTo(IntStream.rangeClosed(1001, 1010)
                        .mapToObj(id -> new Findings.Example(Finding.DIFFERENT, "id=" + id, List.of("n")))
                        .toList());
        assertThat(new Verification(options.with(Verification.REPAIR, List.of("true")), 7000)
                        .run()
                        .exitCode())
                .isZero();
        pair.assertEqual("t", "id, v, n");
    }

    @Test
    void aKeylessTableIsComparedAsAMultisetAndNotRepaired() {
        Pair pair = Pair.fromPostgres(
                "create table t (a int, b text)", "insert into t values (1, 'x'), (1, 'x'), (1, 'x'), (2, null)");
        pair.sync().exits(0);
        verify(pair).exits(0);
        pair.source().execute("insert into t values (1, 'x'), (1, 'x')");
        pair.target().execute("insert into ods.s_t (a) values (2)");

        Outcome outcome = verify(pair, "--repair").exits(5);

        assertThat(counts(outcome)).isEqualTo("missing 2, extra 1");
        assertThat(examples(outcome)).containsExactly("missing a=1, b=x", "extra a=2, b=NULL");
        assertThat(outcome.out()).contains("no key", "--mode replace");
        assertThat(pair.target().count("ods.s_t")).isEqualTo(5);
    }

    @Test
    void theRecordedFilterKeyMappingAndTypesAreUsed() {
        Pair pair = Pair.fromMariadb(
                "create table t (code varchar(5), isOpen tinyint(1), secret text, day varchar(10), total int)",
                "insert into t values ('a', 1, 's', '31/12/2020', 5), ('b', 0, 's', '01/02/2021', 7), ('c', 1, 's', null, -1)");
        pair.sync(
                        "--where",
                        "total > 0",
                        "--key",
                        "code",
                        "--case",
                        "snake",
                        "--map-column",
                        "total=amount",
                        "--exclude-column",
                        "secret",
                        "--type-map",
                        "tinyint(1)=boolean",
                        "--type-map",
                        "day=date",
                        "--type-map",
                        "total=numeric(9,3)",
                        "--date-format",
                        "day=dd/MM/yyyy")
                .exits(0);
        pair.source().execute("update t set secret = 'other'");
        pair.target().execute("alter table ods.s_t add mine int default 1");
        verify(pair).exits(0);

        pair.source().execute("update t set day = '02/01/2021', total = 8 where code = 'b'");

        assertThat(examples(verify(pair).exits(5))).containsExactly("different code=b [day, total]");
        verify(pair, "--repair").exits(0);
        assertThat(pair.target().rows("select code, is_open, day, amount, mine from ods.s_t order by 1"))
                .containsExactly(
                        List.of("a", "t", "2020-12-31", "5.000", "1"), List.of("b", "f", "2021-01-02", "8.000", "1"));
    }

    @Test
    void tablesAndColumnsThatOnlyOneSideHasAreReported() {
        Pair pair = Pair.fromPostgres(
                "create table a (id int primary key)",
                "create table b (id int primary key)",
                "create table c (id int)");
        assertThat(verify(pair).exits(2).err()).contains("no such table");
        assertThat(pair.target().count("pg_namespace where nspname = '_landfall'"))
                .isZero();
        pair.sync("--table", "a,b").exits(0);

        assertThat(Outcome.of(pair.arguments("verify")).exits(0).out())
                .contains("public.c was not compared", "Never synced");
        verify(pair, "--table", "a,c").exits(5);
        verify(pair, "--table", "c").exits(2);
        verify(pair, "--table", "d").exits(2);
        Outcome.of("verify", pair.source().url(), pair.target().url(), "--name", "other")
                .exits(2);

        pair.source().execute("alter table a add fresh int");
        pair.target().execute("drop table ods.s_b");
        assertThat(verify(pair, "--target-table", "ods.s_a", "--repair")
                        .exits(5)
                        .table()
                        .get("problems")
                        .toString())
                .contains("lacks", "fresh");
        assertThat(verify(pair, "--exclude-table", "a,c")
                        .exits(5)
                        .table()
                        .get("problems")
                        .toString())
                .contains("missing from the target");

        pair.sync().exits(0);
        pair.source().execute("drop table b");
        assertThat(verify(pair).exits(0).out()).contains("no longer has this table");
        verify(pair, "--table", "b").exits(5);
    }

    @Test
    void aPlainCheckWritesNothingAndARepairWaitsForNoSync() throws Exception {
        Pair pair = numbered(10);
        pair.sync().exits(0);
        verify(pair).exits(0);
        assertThat(pair.target().count("_landfall.runs")).isOne();

        CompletableFuture<Outcome> sync;
        try (Gate gate = Gate.atSplit(pair.target(), 1)) {
            sync = CompletableFuture.supplyAsync(pair::sync);
            gate.awaitChangeBatch();
            verify(pair).exits(0);
            verify(pair, "--repair").exits(4);
        }
        sync.join().exits(0);
    }
}
