package dev.landfall.cli.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.testkit.StoredData;
import dev.landfall.testkit.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerMigrationTest {
    private static final String PASSWORD = "only-reads";

    private static Warehouse ofFormat1(String product) throws IOException {
        Warehouse warehouse = Warehouse.of(product);
        warehouse.target().execute(StoredData.read("ledger-" + product + ".sql"));
        return warehouse;
    }

    private static List<@Nullable String> formats(Warehouse warehouse) {
        return warehouse.target().column("select version from " + warehouse.ledger("format") + " order by version");
    }

    /** Makes a login with the grants that the manual gives for reading a ledger, and returns its URL. */
    private static String monitor(Warehouse warehouse) {
        TestDatabase target = warehouse.target();
        String user = "monitor_" + Long.toHexString(System.nanoTime());
        if (warehouse.postgres()) {
            target.execute(
                    "create role %s login password '%s'".formatted(user, PASSWORD),
                    "grant usage on schema _landfall to " + user,
                    "grant select on all tables in schema _landfall to " + user);
        } else {
            target.execute(
                    "create user %s identified by '%s'".formatted(user, PASSWORD),
                    "grant select on " + target.name() + ".* to " + user);
        }
        return target.url(warehouse.postgres() ? "postgresql" : "mariadb", user, PASSWORD);
    }

    private static void assertReadsAll(String url) {
        assertThat(Outcome.of("status", "--target", url).exits(0).out())
                .contains("s_customers", "s_events", "readings");
        assertThat(Outcome.of("status", "--check", "--target", url).exits(5).out())
                .contains("s_products is held", "s_events was interrupted");
        assertThat(Outcome.of("rejects", "list", "--target", url).exits(0).out())
                .contains("1 reject.");
        assertThat(Outcome.of("parked", "list", "--target", url).exits(0).out()).contains("items");
        assertThat(Outcome.of("changes", "list", "--target", url).exits(0).out())
                .contains("colour");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql"})
    void aLoginThatOnlyReadsOpensTheLedgerBeforeAndAfterASyncHasMigratedIt(String product) throws IOException {
        Warehouse warehouse = ofFormat1(product);
        String monitor = monitor(warehouse);

        assertReadsAll(monitor);
        warehouse.pair().onTarget("prune", "--older-than", "99999d").exits(0);
        assertThat(formats(warehouse)).containsExactly("1");

        warehouse.syncCustomers().exits(0);

        assertThat(formats(warehouse)).containsExactly("1", "2");
        assertReadsAll(monitor);
        assertThat(warehouse.target().count(warehouse.ledger("parked") + " where parked_at is not null"))
                .isPositive();
    }

    @Test
    void theNewTablesBelongToTheLedgersOwnerWhoeverMigratesIt() throws IOException {
        Warehouse warehouse = ofFormat1("postgresql");
        TestDatabase target = warehouse.target();
        String owner = "owner_" + Long.toHexString(System.nanoTime());
        target.execute("create role " + owner, "alter schema _landfall owner to " + owner);
        target.execute(target.column("select 'alter table _landfall.' || tablename || ' owner to " + owner
                        + "' from pg_tables where schemaname = '_landfall'")
                .toArray(String[]::new));

        warehouse.syncCustomers().exits(0);

        assertThat(target.column("select distinct tableowner from pg_tables where schemaname = '_landfall'"))
                .containsExactly(owner);
    }

    @Test
    void aMigrationThatMySqlHasCommittedInPartIsFinished() throws IOException {
        Warehouse warehouse = ofFormat1("mysql");
        TestDatabase target = warehouse.target();
        warehouse.syncCustomers().exits(0);
        String monitor = monitor(warehouse);

        for (String undo :
                List.of("do 0", "alter table _landfall_parked drop parked_at", "drop table _landfall_marks")) {
            target.execute("delete from _landfall_format where version = 2", undo);
            assertReadsAll(monitor);

            warehouse.syncCustomers().exits(0);

            assertThat(formats(warehouse)).containsExactly("1", "2");
            assertReadsAll(monitor);
        }
        assertThat(
                        target.column(
                                "select table_name from information_schema.tables t where table_schema = database() and table_name like '\\_landfall\\_%'"
                                        + " and table_name not rlike '[0-9]$' and not exists (select 1 from information_schema.statistics s"
                                        + " where s.table_schema = t.table_schema and s.table_name = t.table_name and index_name = 'PRIMARY')"))
                .as("the tables that sql_require_primary_key would refuse")
                .isEmpty();
    }
}
