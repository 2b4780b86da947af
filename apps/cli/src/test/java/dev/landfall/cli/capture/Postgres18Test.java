package dev.landfall.cli.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.capture.Mirror.Kind;
import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** PostgreSQL 18 refuses the updates and deletes of a table whose replica identity has an unpublished generated column. */
class Postgres18Test {
    private static final TestServer SERVER = TestServer.newPostgres18(Mirror.POSTGRES_LOG);
    private static final String STORED = "twice int generated always as (n * 2) stored";
    private static final String VIRTUAL = "next int generated always as (n + 1) virtual";

    /** Like the first release's guard, this one has no version and overlooks generated columns. */
    private static final String OLD_GUARD = """
            create or replace function _landfall_guard.unpublish_keyless() returns event_trigger language plpgsql as 'begin end';
            comment on function _landfall_guard.unpublish_keyless() is null
            """;

    @AfterAll
    static void stopServer() {
        SERVER.close();
    }

    private static Mirror mirror(String... setUp) {
        TestDatabase source = SERVER.newDatabase("source");
        source.execute(setUp);
        return new Mirror(source, Kind.POSTGRES.plain().newDatabase("warehouse"), "ods.s_");
    }

    private static void fill(Mirror mirror, String... tables) {
        for (String table : tables) {
            mirror.source.execute("insert into " + table + " (id, n) values (1, 1), (2, 2), (3, 3)");
        }
    }

    private static void write(Mirror mirror, String... tables) {
        for (String table : tables) {
            mirror.source.execute("""
                    insert into @ (id, n) select max(id) + 1, max(n) + 1 from @;
                    update @ set n = n + 10; delete from @ where id = (select min(id) from @)
                    """.replace("@", table));
        }
    }

    @Test
    void generatedColumnsAreCapturedAndTheSourceTakesEveryWrite() {
        String[] tables = {"plain", "whole", "keyless", "keyed", "indexed", "parts", "computed"};
        try (Mirror mirror = mirror(
                "create table plain (id int primary key, n int, note text default 'é', at timestamptz default now())",
                "create table whole (id int primary key, n int, " + STORED + ")",
                "create table keyless (id int, " + STORED + ", n int)",
                "create table keyed (id int, n int, " + STORED + " primary key)",
                "create table indexed (id int primary key, n int, " + STORED + " not null unique)",
                "create table parts (id int primary key, n int, " + STORED + ") partition by hash (id)",
                "create table part partition of parts for values with (modulus 1, remainder 0)",
                "create table computed (id int primary key, " + VIRTUAL + ", n int, " + STORED + ")",
                "create table unfit (id int primary key, n int, " + VIRTUAL + ")",
                "alter table whole replica identity full; alter table keyless replica identity full",
                "alter table parts replica identity full; alter table part replica identity full",
                "alter table unfit replica identity full",
                "alter table indexed replica identity using index indexed_twice_key")) {
            fill(mirror, tables);
            fill(mirror, "unfit");
            mirror.start().await("select count(*) from @whole", "3");
            write(mirror, "whole");
            mirror.awaitEqual(tables);
            write(mirror, tables);
            write(mirror, "unfit");
            mirror.await("select id, next, twice from @computed order by id", "2|13|24", "3|14|26", "4|15|28");
            mirror.awaitEqual(tables);
            assertThat(mirror.running().notices()).doesNotContain("copied again");
            mirror.awaitNotice("public.unfit is held. Its replica identity has the virtual column next");

            mirror.source.execute(
                    "alter table whole alter twice set expression as (n * 3)",
                    "alter table unfit replica identity default");
            mirror.awaitEqual("whole", "unfit");
        }
    }

    @Test
    void aTableThatGetsSuchAColumnWhileTheCaptureIsStoppedTakesWrites() {
        String[] tables = {"stored", "virtual", "switched", "parts"};
        try (Mirror mirror = mirror(
                "create table stored (id int primary key, n int); alter table stored replica identity full",
                "create table virtual (id int primary key, n int); alter table virtual replica identity full",
                "create table switched (id int primary key, n int, " + VIRTUAL + ")",
                "create table parts (id int primary key, n int, " + VIRTUAL + ") partition by hash (id)",
                "create table part partition of parts for values with (modulus 1, remainder 0)")) {
            fill(mirror, tables);
            mirror.start().awaitEqual(tables);
            mirror.stop();

            mirror.source.execute(
                    "alter table stored add " + STORED,
                    "alter table virtual add " + VIRTUAL + "; update virtual set n = 0",
                    "alter table switched replica identity full",
                    "alter table part replica identity full");
            write(mirror, tables);

            mirror.start().await("select id, twice from @stored order by id", "2|24", "3|26", "4|28");
            mirror.awaitNotice("public.virtual is held");
            mirror.source.execute("alter table virtual drop next");
            mirror.awaitEqual("virtual");
        }
    }

    @Test
    void thePublicationAndTheGuardOfTheFirstReleaseAreUpgraded() {
        try (Mirror mirror = mirror(
                "create table plain (id int primary key, n int)",
                "create table stored (id int primary key, n int); alter table stored replica identity full",
                "create table virtual (id int primary key, n int); alter table virtual replica identity full",
                "create table later (id int primary key, n int); alter table later replica identity full")) {
            fill(mirror, "plain", "stored", "virtual", "later");
            mirror.start().awaitEqual("plain", "stored", "virtual", "later");
            mirror.source.execute("alter publication %s set (publish_generated_columns = none)"
                    .formatted(mirror.source.value("select pubname from pg_publication")));
            mirror.awaitNotice("public.plain is copied again");
            write(mirror, "plain");
            mirror.awaitEqual("plain");
            mirror.stop();
            mirror.source.execute(OLD_GUARD, "alter table stored add " + STORED, "alter table virtual add " + VIRTUAL);

            mirror.start().awaitNotice("guard has been upgraded");
            write(mirror, "plain", "stored", "virtual");
            mirror.awaitEqual("plain", "stored");
            mirror.running().stop();
            assertThat(mirror.running().notices()).doesNotContain("public.plain is copied again");

            mirror.source.execute("alter table later add " + VIRTUAL);
            write(mirror, "later");

            // The command alone ends the refusals, with no capture running.
            mirror.source.execute(OLD_GUARD, "alter table stored add " + VIRTUAL);
            Outcome.of("capture", "guard", mirror.source.url()).exits(0);
            write(mirror, "stored");
        }
    }

    @Test
    void aUsersPublicationIsLeftAloneAndItsRemedyIsNamed() {
        String remedy = "ALTER PUBLICATION theirs SET (publish_generated_columns = stored);";
        try (Mirror mirror = mirror(
                "create table whole (id int primary key, n int, " + STORED
                        + "); alter table whole replica identity full",
                "create table keyed (id int primary key, n int, " + STORED + ", " + VIRTUAL + ")",
                "create publication theirs for all tables")) {
            fill(mirror, "whole", "keyed");
            mirror.start("publication=theirs").awaitNotice(remedy);
            mirror.awaitEqual("keyed");
            write(mirror, "keyed");
            mirror.awaitEqual("keyed");
            mirror.source.execute("alter table keyed alter next set expression as (n + 2)");
            mirror.await("select min(next) from @keyed", "14");

            mirror.source.execute(remedy);
            write(mirror, "whole", "keyed");
            mirror.awaitEqual("whole", "keyed");
        }
    }
}
