package dev.landfall.ledger.detached;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.target.Target;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.DefaultLedger;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.jdbc.JdbcLedger;
import dev.landfall.ledger.mysql.MySqlLedger;
import dev.landfall.ledger.postgres.PostgresLedger;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The ledger of a target that cannot hold one, in a PostgreSQL or MySQL database. Each target system has tables of its own
 * there, so one database serves any number of them, and may be a warehouse with its own ledger too.
 */
public final class DetachedLedger implements AutoCloseable {
    private static final int NAME_DIGITS = 12;

    private final @Nullable Database database;
    private final JdbcLedger ledger;
    private final Runnable release;

    private DetachedLedger(Endpoint endpoint, Target target, int channels, Runnable release) {
        String name = Digest.of(target.identity()).substring(0, NAME_DIGITS);
        String tag = "landfall " + UUID.randomUUID().toString().replace("-", "");
        // A channel reads the ledger while its split's transaction is open, and the run's lock has a session of its
        // own.
        int sessions = 2 * channels + 2;
        if (PostgresDialect.SCHEMES.contains(endpoint.scheme())) {
            this.database =
                    Database.open(endpoint, PostgresDialect.INSTANCE, sessions, "set application_name = '" + tag + "'");
            this.ledger = new JdbcLedger(database, PostgresLedger.detached(name), tag, target::contains);
        } else if (MySqlDialect.SCHEMES.contains(endpoint.scheme())) {
            this.database = Database.open(endpoint, MySqlDialect.LOADING, sessions, MySqlLedger.tagSession(tag));
            this.ledger = new JdbcLedger(
                    database, MySqlLedger.detached(database.address().database(), name), tag, target::contains);
        } else {
            throw LandfallException.usage(
                    "A ledger is kept in PostgreSQL, MySQL or MariaDB, so it cannot be " + endpoint.scheme() + "://.");
        }
        this.release = release;
    }

    private DetachedLedger() {
        this.database = null;
        this.ledger = JdbcLedger.absent(PostgresLedger.detached(""));
        this.release = () -> {};
    }

    /** Connects to the database that the options name, or else to the default one. A dry run does not create the default one. */
    public static DetachedLedger open(Options options, Target target, int channels) {
        if (options.has(EndpointOptions.LEDGER.url())) {
            return new DetachedLedger(EndpointOptions.LEDGER.resolve(options), target, channels, () -> {});
        } else if (EndpointOptions.LEDGER.all().stream().anyMatch(options::has)) {
            throw LandfallException.usage("The ledger's password is given, but no ledger is. Name it with "
                    + EndpointOptions.LEDGER.url() + ".");
        }
        DefaultLedger server = DefaultLedgerServer.find();
        if (options.isOn(SyncOptions.DRY_RUN) && !server.exists()) {
            return new DetachedLedger();
        }
        DefaultLedger.Database embedded = server.open();
        try {
            return new DetachedLedger(
                    embedded.endpoint(), target, channels, () -> DefaultLedgerServer.release(embedded));
        } catch (RuntimeException e) {
            DefaultLedgerServer.release(embedded);
            throw e;
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public CommitLog commits() {
        return ledger.commits();
    }

    @Override
    public void close() {
        try {
            if (database != null) {
                database.close();
            }
        } finally {
            release.run();
        }
    }
}
