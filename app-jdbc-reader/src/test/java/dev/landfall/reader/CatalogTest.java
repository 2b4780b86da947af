package dev.landfall.reader;

import static dev.landfall.connector.error.LandfallException.Kind.USAGE;
import static dev.landfall.reader.Fixture.batches;
import static dev.landfall.reader.Fixture.failure;
import static dev.landfall.reader.Fixture.firstColumns;
import static dev.landfall.reader.Fixture.rows;
import static dev.landfall.reader.Fixture.sorted;
import static dev.landfall.reader.Fixture.split;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogTest {
    private static List<String> listing(Fixture db) {
        return db.source().tables().stream()
                .map(table -> table.path() + " " + table.kind())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void theKeyIsThePrimaryKeyElseAWholeUniqueIndexOnRequiredColumns(Server server) {
        try (Fixture db = server.with(
                "create table pk (a int not null unique, b int, c int, primary key (c, b))",
                "create table uq (a int unique, b int not null, c int not null, unique (c, b))",
                "insert into uq values (1, 1, 1), (2, 2, 2)",
                "create table no_key (a int unique, s varchar(9) not null)",
                server == Server.POSTGRES
                        ? "create unique index on no_key (s) where a > 0; create unique index on no_key (s, lower(s))"
                        : "create unique index prefix on no_key (s(3))")) {
            assertThat(db.read("pk").schema().key()).containsExactly("c", "b");
            assertThat(db.read("uq").schema().key()).containsExactly("c", "b");
            assertThat(split(db.read("uq"), 2).resumable()).isFalse();
            assertThat(db.read("no_key").schema().key()).isEmpty();
            Scan keyed = db.read("uq", new Selection(null, List.of("A")));
            assertThat(batches(keyed).get(0).schema().key()).containsExactly("a");
            assertThat(db.read("pk").sample(3).size()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void identityFollowsTheDatabaseAndNotTheLogin(Server server) {
        try (Fixture db = server.with("create table t (id int)");
                Fixture other = server.with()) {
            String identity = db.source().identity();
            db.logInWith("grant select on t to %s");
            assertThat(db.source().identity())
                    .isEqualTo(identity)
                    .isNotEqualTo(other.source().identity());
            assertThat(db.source().name()).isEqualTo(db.database.name());
        }
    }

    @Test
    void aMariadbsIdentityOutlastsARestartAndDiffersFromItsNeighbours() {
        try (TestServer own = TestServer.newMariadb()) {
            TestDatabase database = own.newDatabase("twin");
            TestDatabase neighbour = TestServer.mariadb().newDatabase("neighbour");
            neighbour.execute("create database " + database.name());
            String identity = identityOf(database.url("mysql"));
            own.stop();
            own.start();
            assertThat(identityOf(database.url("mariadb").replace(database.host(), "localhost")))
                    .isEqualTo(identity)
                    .isNotEqualTo(identityOf(neighbour.url().replace(neighbour.name(), database.name())));
        }
    }

    private static String identityOf(String url) {
        try (Source source = Fixture.open(url)) {
            return source.identity();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMissingPrivilegeIsAnErrorWhoseGrantMendsIt(Server server) {
        try (Fixture db =
                server.with("create table t (id int primary key, secret int)", "insert into t values (1, 2), (3, 4)")) {
            db.logInWith("grant select (id) on t to %s");
            String message = failure(USAGE, () -> db.read("t")).getMessage();
            assertThat(message).containsPattern("may not read all of (public.)?t\\.");
            db.database.execute(message.substring(message.indexOf("GRANT")));
            Scan read = db.read("t");
            assertThat(firstColumns(read, split(read, 2))).containsExactly(List.of("1"), List.of("3"));
            assertThat(read.notes().toString().contains(".* TO")).isEqualTo(server != Server.POSTGRES);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CONNECTOR_J", "MARIADB_DRIVER"})
    void anInvisibleColumnWithoutAGrantIsNotLeftOut(Server server) {
        try (Fixture db = server.with("create table t (id int primary key, secret int invisible)")) {
            db.logInWith("grant select (id) on t to %s");
            assertThat(failure(USAGE, () -> db.read("t"))).hasMessageContaining("GRANT SELECT ON");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CONNECTOR_J", "MARIADB_DRIVER"})
    void mariadbShowsAReaderItsTablesWhole(Server server) {
        try (Fixture db = server.with(
                "create table `O``d?d` (`a b` int primary key comment 'Né', hid int invisible default 5, twice int as (`a b` * 2), j json) comment 'Odd'",
                "insert into `O``d?d` (`a b`) values (2)",
                "create table `o``d?d` (other int)",
                "create table kept (id int primary key, v int) with system versioning",
                "create table spans (id int primary key, s timestamp(6) as row start, e timestamp(6) as row end, period for system_time (s, e)) with system versioning",
                "insert into kept values (1, 1)",
                "update kept set v = 2",
                "create sequence numbers",
                "create table _landfall_runs (id int)",
                "create view v as select id from kept")) {
            db.logInWith("grant select on %s.* to %s");
            assertThat(listing(db))
                    .containsExactly("O`d?d TABLE", "kept TABLE", "o`d?d TABLE", "spans TABLE", "v VIEW");
            Scan odd = db.read("O`d?d");
            assertThat(odd.schema().comment()).isEqualTo("Odd");
            assertThat(odd.schema().columns()).extracting(Column::comment).containsExactly("Né", null, null, null);
            assertThat(odd.schema().columns()).extracting(Column::defaultValue).containsExactly(null, "5", null, null);
            assertThat(odd.schema().columns().get(3).type().kind()).isEqualTo(TypeKind.JSON);
            assertThat(odd.notes()).isEmpty();
            assertThat(rows(odd)).containsExactly(Arrays.asList("2", "5", "4", null));
            assertThat(rows(db.read("kept"))).containsExactly(List.of("1", "2"));
            assertThat(db.read("kept").schema().key()).containsExactly("id");
            assertThat(db.read("spans").schema().key()).containsExactly("id");
            assertThat(rows(db.read("v"))).containsExactly(List.of("1"));
        }
    }

    @Test
    void postgresShowsAReaderEachRowInOneTable() {
        try (Fixture db = Server.POSTGRES.with("""
                create extension pg_buffercache; create schema _landfall; create table _landfall.runs ();
                create table parts (id int) partition by range (id);
                create table low partition of parts for values from (0) to (5); create table high partition of parts default;
                insert into parts values (1), (9);
                create table parent (id int); create table child () inherits (parent);
                insert into parent values (1); insert into child values (2);
                create view v as select * from parts; create materialized view m as select * from parts;
                create table guarded as select * from parts; alter table guarded enable row level security;
                create policy few on guarded using (id > 5);
                create schema "Sa?les"; create table "Sa?les"."O'r""der" ("ID" int default 3, gone int, "id" int generated always as ("ID" * 2) stored);
                alter table "Sa?les"."O'r""der" drop gone; insert into "Sa?les"."O'r""der" default values;
                comment on table parent is 'Up'; comment on column parent.id is 'Né'""")) {
            db.logInWith("grant select on all tables in schema public to %s");
            assertThat(listing(db))
                    .containsExactly(
                            "Sa?les.O'r\"der TABLE",
                            "public.child TABLE",
                            "public.guarded TABLE",
                            "public.high PARTITION",
                            "public.low PARTITION",
                            "public.m VIEW",
                            "public.parent TABLE",
                            "public.parts TABLE",
                            "public.v VIEW");
            for (String table : List.of("parts", "v", "m")) {
                Scan read = db.read(table);
                assertThat(sorted(firstColumns(read, split(read, 2)))).containsExactly("1", "9");
            }
            Scan parent = db.read("parent");
            assertThat(rows(parent)).containsExactlyInAnyOrder(List.of("1"), List.of("2"));
            assertThat(parent.schema().comment()).isEqualTo("Up");
            assertThat(parent.schema().columns().get(0).comment()).isEqualTo("Né");
            assertThat(failure(USAGE, () -> db.read("guarded"))).hasMessageContaining("policy few");

            String message = failure(USAGE, () -> db.read("O'r\"der")).getMessage();
            db.database.execute(message.substring(message.indexOf("GRANT")));
            assertThat(rows(db.read("O'r\"der"))).containsExactly(List.of("3", "6"));
            assertThat(db.read("O'r\"der").schema().columns())
                    .extracting(Column::defaultValue)
                    .containsExactly("3", null);
        }
    }
}
