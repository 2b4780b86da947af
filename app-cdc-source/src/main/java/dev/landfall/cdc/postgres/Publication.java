package dev.landfall.cdc.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The publication that puts tables' changes in the log. Landfall alters a publication only if it created it. */
final class Publication {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    /** The comment on those that Landfall made. */
    static final String OWN = "Landfall keeps this publication";

    private static final String GENERATED_COLUMNS = "publish_generated_columns = stored";
    private static final String READ_WRITE = "set transaction isolation level read committed, read write";

    /** The publication's versions, as {@link CatalogState#membership} has them, before and after a change of Landfall's. */
    record Upgrade(String versionBefore, String versionAfter) {}

    private final Database database;
    private final String name;
    private final boolean own;

    /** By each table's membership, the transactions that may have written to it before that. */
    private final Map<String, OldWriters> earlyWriters = new HashMap<>();

    Publication(Database database, String name, boolean own) {
        this.database = database;
        this.name = name;
        this.own = own;
    }

    String name() {
        return name;
    }

    boolean isOwn() {
        return own;
    }

    /** How users make one for themselves. */
    static String usersOwn(Database database) {
        return "CREATE PUBLICATION landfall FOR TABLE ... WITH (%s);".formatted(settings(database));
    }

    private static String settings(Database database) {
        boolean hasGeneratedColumns = database.call(session -> session.test("select " + KeyGuard.FROM_VERSION_18));
        return "publish_via_partition_root = true" + (hasGeneratedColumns ? ", " + GENERATED_COLUMNS : "");
    }

    /**
     * Makes Landfall's own publication publish stored generated columns, if it was created without them by an earlier
     * release or on an earlier PostgreSQL.
     */
    Optional<Upgrade> upgrade() {
        if (!own) {
            return Optional.empty();
        }
        String version = "select xmin::text from pg_publication p where pubname = ?::name";
        return database.call(session -> {
            session.begin();
            session.execute(READ_WRITE);
            Optional<Upgrade> upgrade = session.first(
                            version + " and to_jsonb(p) ->> 'pubgencols' <> 's' and pg_has_role(pubowner, 'usage')",
                            row -> row.getString(1),
                            name)
                    .map(before -> {
                        session.execute("alter publication %s set (%s)".formatted(SQL.quote(name), GENERATED_COLUMNS));
                        return new Upgrade(before, session.texts(version, name).get(0));
                    });
            session.commit();
            return upgrade;
        });
    }

    /** Makes it, empty, if it is Landfall's and missing. */
    void create() {
        if (own && !exists()) {
            try {
                write("create publication %1$s with (%3$s); comment on publication %1$s is %2$s"
                        .formatted(SQL.quote(name), SQL.literal(OWN), settings(database)));
            } catch (LandfallException e) {
                throw e.kind() != LandfallException.Kind.USAGE
                        ? e
                        : LandfallException.usage(
                                "This login cannot make a publication. %s Have the tables' owner run this, and pass %s landfall:\n  %s"
                                        .formatted(
                                                e.getMessage(),
                                                PostgresCaptureOptions.PUBLICATION,
                                                usersOwn(database)));
            }
        }
    }

    boolean exists() {
        return database.call(
                session -> session.test("select exists (select from pg_publication where pubname = ?::name)", name));
    }

    /** Throws unless it publishes every kind of change. */
    void check() {
        if (!database.call(session -> session.test(
                "select exists (select from pg_publication where pubname = ?::name and pubinsert and pubupdate and pubdelete and pubtruncate)",
                name))) {
            throw LandfallException.usage(
                    exists()
                            ? "The publication %s leaves out some kinds of change. Run on the source: ALTER PUBLICATION %s SET (publish = 'insert, update, delete, truncate');"
                                    .formatted(name, SQL.quote(name))
                            : "The source has no publication %s. Have the tables' owner make it, as in: %s"
                                    .formatted(name, usersOwn(database)));
        }
    }

    void add(TablePath table) {
        String statement = "ALTER PUBLICATION %s ADD TABLE ONLY %s".formatted(SQL.quote(name), SQL.quote(table));
        String refusal = "It is not in the publication. Have its owner run on the source: " + statement + ";";
        if (!own) {
            throw LandfallException.usage(refusal);
        }
        try {
            database.transact(session -> {
                session.execute(READ_WRITE + "; " + statement);
                // No guard watches a table that is altered just before it is published.
                if (refusingWrites(session).contains(table)) {
                    throw LandfallException.retryable(table + " is being altered.");
                }
            });
        } catch (LandfallException e) {
            throw e.kind() == LandfallException.Kind.USAGE ? LandfallException.usage(refusal) : e;
        }
    }

    /** Takes out a table, whose updates and deletes the source refuses if it is published with no usable replica identity. */
    void remove(TablePath table) {
        try {
            if (own) {
                write("alter publication %s drop table only %s".formatted(SQL.quote(name), SQL.quote(table)));
            }
        } catch (LandfallException e) {
            // A watch or a guard may have been quicker.
            if (ownTables().contains(table)) {
                throw e;
            }
        }
    }

    /** A table that is locked is left for the next time. */
    void tryRemove(TablePath table) {
        Catalog.attempt(() -> {
            remove(table);
            return Optional.empty();
        });
    }

    List<TablePath> refusingWrites() {
        return database.call(this::refusingWrites);
    }

    private List<TablePath> refusingWrites(Session session) {
        return session.query(
                KeyGuard.REFUSING + "where pubname = ?::name",
                row -> new TablePath(row.getString(1), row.getString(2)),
                name);
    }

    List<TablePath> ownTables() {
        return !own
                ? List.of()
                : database.call(
                        session -> session.query("""
                select nspname, relname from pg_publication p join pg_publication_rel on prpubid = p.oid
                join pg_class c on c.oid = prrelid join pg_namespace n on n.oid = relnamespace
                where pubname = ?::name and pg_has_role(pubowner, 'usage')""", row -> new TablePath(row.getString(1), row.getString(2)), name));
    }

    /**
     * Throws unless every transaction that wrote to a table before it was published has ended. Until then, one could commit
     * rows that neither a snapshot nor the log has.
     */
    void checkSettled(CatalogState table) {
        earlyWriters
                .computeIfAbsent(
                        table.oid() + " " + table.membership(), unused -> OldWriters.ofTable(database, table.oid()))
                .oneLeft()
                .ifPresent(writer -> {
                    throw LandfallException.retryable(
                            "On the source, %s has written to it and may have begun before it was published. Commit or end that."
                                    .formatted(writer));
                });
    }

    /**
     * Makes the server check again whether a table is published. Before PostgreSQL's fixes of 2025, one transaction
     * from before {@link #add} made the server leave out all later changes too. Creating and dropping a publication in
     * one transaction clears its caches.
     */
    void clearServerCache(TablePath table) {
        if (own) {
            String passing = Slots.PREFIX + Digest.of(name + " in passing").substring(0, 16);
            write("create publication %1$s for table only %2$s with (publish = 'insert'); drop publication %1$s"
                    .formatted(passing, SQL.quote(table)));
        }
    }

    private void write(String statement) {
        database.transact(session -> session.execute(READ_WRITE + "; " + statement));
    }
}
