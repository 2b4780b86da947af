package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL tables that others inherit from, as sources and as targets. */
class InheritanceTest {
    private static final String ROUTING_TRIGGER = """
            create function route() returns trigger language plpgsql as $$ begin
              if new.id < 3 then insert into low values (new.*); else insert into high values (new.*); end if;
              return null;
            end $$;
            create trigger route before insert on mine for each row execute function route();
            alter table mine add check (false) no inherit""";
    private static final String ROUTING_RULES = """
            create rule low as on insert to mine where new.id < 3 do instead insert into low values (new.*);
            create rule high as on insert to mine where new.id >= 3 do instead insert into high values (new.*)""";
    private static final String MOVING_TRIGGER = """
            create function move() returns trigger language plpgsql as $$ begin
              insert into low values (new.*); delete from only mine where id = new.id; return null;
            end $$;
            create trigger move after insert on mine for each row execute function move()""";

    private final Pair pair = Pair.fromPostgres("""
            create table parent (id int primary key, v int not null);
            create table marked (mark text);
            create schema old;
            create table old.child (primary key (id), extra text) inherits (parent);
            create table grandchild (primary key (id)) inherits (old.child, marked);
            insert into parent values (1, 1);
            insert into old.child values (2, 2, 'two'), (3, 3, 'three');
            insert into grandchild values (4, 4, 'four', 'm')""");
    private final TestDatabase source = pair.source();
    private final TestDatabase target = pair.target();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--table=parent",
                "--table=par*",
                "--table=parent --splits=3",
                "--table=parent --select=id --select=v+0\tas\tv"
            })
    void aParentAloneGivesWhatSelectGives(String options) {
        pair.sync(options.split(" ")).exits(0);

        pair.assertEqual("parent", "id, v");
        verify().exits(0);
    }

    @Test
    void aLargeParentWithoutAKeyIsNotSplitByItsOwnPages() {
        source.execute("insert into grandchild select g, g, '', g from generate_series(10, 21000) g");

        assertThat(pair.sync("--table=marked", "--splits=4")
                        .exits(0)
                        .table()
                        .get("splits")
                        .asInt())
                .isEqualTo(4);

        pair.assertEqual("marked", "mark");
    }

    @Test
    void aWholeDatabaseHasEachRowOnce() {
        pair.sync().exits(0);

        assertThat(target.column("select id from ods.s_parent")).containsExactly("1");
        assertThat(target.column("select extra from ods.s_old_child order by id"))
                .containsExactly("two", "three");
        assertThat(target.column("select mark from ods.s_grandchild")).containsExactly("m");
        assertThat(target.count("ods.s_marked")).isZero();
        verify().exits(0);
        verify("--table", "parent", "--repair").exits(0);
        assertThat(target.count("ods.s_parent")).isEqualTo(1);
    }

    @Test
    void aDescendantThatIsSelectedOrExcludedIsLeftOutOfItsAncestor() {
        pair.sync("--table", "parent,grandchild").exits(0);
        assertThat(target.column("select id from ods.s_parent order by 1")).containsExactly("1", "2", "3");
        verify().exits(0);

        pair.sync("--table", "parent", "--exclude-table", "old.child").exits(0);
        assertThat(target.column("select id from ods.s_parent")).containsExactly("1");
        verify().exits(0);
    }

    @Test
    void aMergeOfAParentAndItsDescendantsHasEachRowOnce() {
        source.execute(
                "create table parent_2 (primary key (id)) inherits (parent); insert into parent_2 values (5, 5)");

        pair.sync("--merge", "family=parent*", "--table", "family").exits(0);

        assertThat(target.column("select id from ods.s_family order by 1")).containsExactly("1", "2", "3", "4", "5");
        verify().exits(0);
    }

    @Test
    void theCommandThatRerunsAFailedParentReadsTheSameRows() {
        target.execute("create schema ods; create view ods.s_parent as select 1");

        assertThat(pair.sync().exits(2).json().get("rerun").asString())
                .contains("--table public.parent --exclude-table old.child,public.grandchild");
    }

    @Test
    void theChunksOfAHypertableAndForeignChildrenLandWithTheirParent() {
        source.execute(
                "create table metrics (id int primary key); create schema _timescaledb_internal",
                "create table _timescaledb_internal._hyper_1_1_chunk () inherits (metrics)",
                "insert into _timescaledb_internal._hyper_1_1_chunk values (1), (2)",
                "create extension file_fdw; create server files foreign data wrapper file_fdw",
                "create foreign table remote () inherits (parent, marked) server files options (program 'echo 9,9,m', format 'csv')");

        assertThat(pair.sync().exits(0).out()).doesNotContain("_chunk");

        pair.assertEqual("metrics", "id");
        assertThat(target.count("ods.s_parent") + target.count("ods.s_marked")).isEqualTo(2);
        verify().exits(0);
    }

    @Test
    void rowsThatBreakTheParentsKeyOrNotNullStillLand() {
        source.execute("alter table grandchild alter v drop not null; insert into grandchild values (1, null)");

        assertThat(pair.sync("--table", "parent").exits(0).out()).contains("without a key");

        pair.assertEqual("parent", "id, v");
        verify().exits(0);
    }

    @Test
    void aCursorStartsAgainWhenItGainsTheDescendantsRows() {
        source.execute("insert into parent values (50, 50)");
        pair.sync("--cursor", "id").exits(0);

        pair.sync("--cursor", "id", "--table", "parent").exits(0);
        source.execute("insert into grandchild values (51, 51)");

        assertThat(pair.sync("--cursor", "id", "--table", "parent").exits(0).counts())
                .containsExactly(1L, 1L, 0L);
        pair.assertEqual("parent", "id, v");
    }

    @Test
    void aPurgeDeletesJustTheRowsThatWereRead() {
        source.execute("alter table parent add op text default 'I'");

        pair.sync(
                        "--table=parent",
                        "--exclude-table=grandchild",
                        "--cursor=v",
                        "--operation-column=op",
                        "--key=id",
                        "--purge-changes")
                .exits(0);

        assertThat(target.count("ods.s_parent")).isEqualTo(3);
        assertThat(source.column("select id from parent")).containsExactly("4");
    }

    @ParameterizedTest
    @ValueSource(strings = {ROUTING_TRIGGER, ROUTING_RULES, MOVING_TRIGGER})
    void aTargetThatRoutesItsRowsIsNeverDoubled(String routing) {
        target.execute(
                "create table mine (id int primary key, v int)",
                "create table low () inherits (mine); create table high (primary key (id)) inherits (mine)",
                routing);

        assertThat(load("--mode=replace").counts()).containsExactly(4L, 4L, 0L);
        for (String mode : List.of("--mode=replace", "--mode=upsert", "--replace-where=id>0")) {
            source.execute("update parent set v = v + 1");
            load(mode);
            assertThat(target.rows("select * from mine order by 1"))
                    .as(mode)
                    .isEqualTo(source.rows("select * from parent order by 1"));
        }
        load("--mode=append", "--cursor=v", "--take-over");
        assertThat(target.count("mine")).isEqualTo(4);
        assertThat(target.count("only mine")).isZero();

        load("--mode=replace", "--take-over");
        verify().exits(0);
        target.execute("update mine set v = 0 where id = 1; insert into mine values (77, 77)");
        verify("--repair").exits(0);
        assertThat(target.rows("select * from mine order by 1"))
                .isEqualTo(source.rows("select * from parent order by 1"));
    }

    @Test
    void aTriggerThatMakesItsChildrenAsRowsComeIsNeverDoubled() {
        target.execute("""
                create table mine (id int, v int);
                create function route() returns trigger language plpgsql as $$ begin
                  execute format('create table if not exists mine_%s () inherits (mine)', new.id % 2);
                  execute format('insert into mine_%s select ($1).*', new.id % 2) using new;
                  return null;
                end $$;
                create trigger route before insert on mine for each row execute function route()""");

        assertThat(load("--mode=replace").counts()).containsExactly(4L, 4L, 0L);
        load("--mode=replace");
        load("--mode=upsert");

        assertThat(target.count("mine")).isEqualTo(4);
    }

    @Test
    void aChildThatHadOtherRowsFirstIsStillKnownToTakeTheRoutedOnes() {
        target.execute("""
                create table mine (id int, v int); create table recent () inherits (mine); insert into recent values (-1, 0);
                create rule recent as on insert to mine where new.id > 0 do instead insert into recent values (new.*)""");

        load("--mode=upsert");
        load("--mode=upsert");

        assertThat(target.count("mine where id > 0")).isEqualTo(4);
    }

    @Test
    void aTriggerThatKeepsHistoryInAChildDoesNotCostThatHistory() {
        target.execute("""
                create table mine (id int, v int); create table history () inherits (mine);
                create function note() returns trigger language plpgsql as $$ begin insert into history values (new.*); return new; end $$;
                create trigger note before insert on mine for each row execute function note()""");

        load("--mode=replace");
        load("--mode=replace");

        assertThat(target.count("only mine")).isEqualTo(4);
        assertThat(target.count("history")).isEqualTo(8);
        verify().exits(0);
    }

    private Outcome load(String... options) {
        return pair.sync(Stream.concat(Stream.of("--table=parent", "--target-table=public.mine"), Stream.of(options))
                        .toArray(String[]::new))
                .exits(0);
    }

    private Outcome verify(String... options) {
        return Outcome.of(pair.arguments("verify", options));
    }
}
