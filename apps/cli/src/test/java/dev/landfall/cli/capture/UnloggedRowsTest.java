package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Landed;
import org.junit.jupiter.api.Test;

/** PostgreSQL tables whose rows can change with no word of it in the log under their own name. */
class UnloggedRowsTest {
    /** The catalogs of Citus and TimescaleDB are stand-ins, with the columns that Landfall reads. */
    @Test
    void tablesWhoseRowsAreKeptElsewhereAreHeldByName() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table local (id int primary key); create table distributed (id int primary key)",
                "create table later (id int primary key); create table metrics (id int primary key)",
                "create unlogged table scratch (id int primary key)",
                "create table parts (id int primary key) partition by list (id)",
                "create unlogged table part partition of parts default",
                "create foreign data wrapper nowhere; create server remote foreign data wrapper nowhere",
                "create table federated (id int) partition by list (id)",
                "create foreign table far partition of federated default server remote",
                "set allow_system_table_mods = on",
                "create table pg_catalog.pg_dist_partition (logicalrelid regclass)",
                "insert into pg_dist_partition values ('distributed')",
                "create schema _timescaledb_catalog",
                "create table _timescaledb_catalog.hypertable (schema_name name, table_name name)",
                "insert into _timescaledb_catalog.hypertable values ('public', 'metrics')")) {
            mirror.start("table=public.*").awaitEqual("local", "later");
            mirror.awaitNotice("public.distributed is held. Citus");
            mirror.awaitNotice("public.metrics is held. TimescaleDB");
            mirror.awaitNotice("ALTER TABLE public.scratch SET LOGGED");
            mirror.awaitNotice("ALTER TABLE public.part SET LOGGED");
            mirror.awaitNotice("public.federated is held. Some of its rows are in the foreign table public.far");

            mirror.source.execute("insert into pg_dist_partition values ('later')");

            mirror.awaitNotice("public.later is held. Citus");
            assertThat(new Landed(mirror.source).rows("select tablename from pg_publication_tables"))
                    .containsExactly("local");
        }
    }

    @Test
    void aParentIsCapturedOnlyTogetherWithTheTablesThatInheritFromIt() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES, "create table parent (id int primary key, n int); insert into parent values (1, 0)")) {
            mirror.start("table=parent").await("select id from @parent", "1");

            mirror.source.execute(
                    "create table child (primary key (id)) inherits (parent); insert into child values (2, 0)");
            mirror.awaitNotice("public.parent is held. public.child inherits from it");
            mirror.running().stop();

            mirror.source.execute("insert into parent values (3, 0)");
            mirror.start("exclude-table=child").await("select id from @parent order by id", "1", "3");
            mirror.stop();

            mirror.source.execute("delete from parent where id = 3");
            mirror.start().await("select id from @child", "2");
            mirror.source.execute("update parent set n = 1");
            mirror.await(
                    "select * from (select id, n from @parent union all select id, n from @child) t order by id",
                    "1|1",
                    "2|1");
            mirror.awaitEqual("parent", "child");
        }
    }

    @Test
    void aChangeInsideACompositeTypeIsFound() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create type mood as enum ('glad'); create type pair as (a int, b mood)",
                "create table t (id int primary key, v pair[])",
                "insert into t values (1, array[(1, 'glad')::pair])")) {
            mirror.start().await("select v[1] from @t", "(1,glad)");
            mirror.source.execute("alter type pair add attribute c int");
            mirror.await("select v[1] from @t", "(1,glad,)");
            mirror.source.execute("alter type mood rename value 'glad' to 'merry'");
            mirror.await("select v[1] from @t", "(1,merry,)");
        }
    }

    @Test
    void theChangesThatAUsersPublicationOfASchemaHasMissedAreCopied() {
        try (Mirror mirror = new Mirror(
                Kind.POSTGRES,
                "create table t (id int primary key)",
                "create publication theirs for tables in schema public")) {
            mirror.start("publication=theirs").awaitEqual("t");
            mirror.stop();
            mirror.source.execute(
                    "alter publication theirs drop tables in schema public",
                    "insert into t values (1)",
                    "alter publication theirs add tables in schema public");
            mirror.start("publication=theirs").await("select id from @t", "1");

            mirror.source.execute("alter table t set unlogged; insert into t values (2); alter table t set logged");
            mirror.await("select id from @t order by id", "1", "2");
        }
    }
}
