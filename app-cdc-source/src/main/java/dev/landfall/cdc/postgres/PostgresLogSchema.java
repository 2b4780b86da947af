package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.LogSchema;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A PostgreSQL table, whose schema has a column for each of its facts' attributes.
 *
 * @param copied the transactions whose changes its last copy has already
 */
public record PostgresLogSchema(TableSchema schema, CatalogState facts, Visibility copied, NewPartitions partitions)
        implements LogSchema {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** Describes a table as it is now, or gives nothing if there is none. */
    static Optional<PostgresLogSchema> of(Database database, TablePath path, String publication) {
        return database.call(session -> {
            session.begin();
            if (!session.test("select to_regclass(?) is not null", SQL.quote(path))) {
                return Optional.empty();
            }
            TableSchema schema = new PostgresCatalog(session).describe(path).schema();
            return Optional.ofNullable(
                            CatalogState.of(session, List.of(path), publication).get(path))
                    .map(facts -> new PostgresLogSchema(
                            schema.withKey(facts.key(schema.key())), facts, Visibility.NONE, NewPartitions.NONE));
        });
    }

    PostgresLogSchema asOf(Visibility snapshot) {
        return new PostgresLogSchema(schema, facts, snapshot, partitions);
    }

    PostgresLogSchema with(NewPartitions others) {
        return new PostgresLogSchema(schema, facts, copied, others);
    }

    PostgresLogSchema withPath(TablePath renamed) {
        return new PostgresLogSchema(schema.withPath(renamed), facts.withPath(renamed), copied, partitions);
    }

    PostgresLogSchema withFiles(Map<Long, String> files) {
        return new PostgresLogSchema(schema, facts.withFiles(files), copied, partitions);
    }

    PostgresLogSchema after(Publication.Upgrade upgrade) {
        return new PostgresLogSchema(schema, facts.after(upgrade), copied, partitions);
    }

    /** Whether its key is only that of each partition, so that two partitions may have a row with the same. */
    boolean mayRepeatKeys() {
        PartitionKeys keys = facts.partitionKeys();
        return keys != null && !schema.key().containsAll(keys.routing());
    }

    @Override
    public boolean lacksRows() {
        return !partitions.unread().isEmpty();
    }

    /** Why it cannot be captured, apart from not being published. */
    Optional<String> refusal() {
        String table = SQL.quote(schema.path());
        if (facts.obstacle() != null) {
            return Optional.of(facts.obstacle());
        } else if (schema.columns().isEmpty()) {
            return Optional.of("It has no columns.");
        } else if (schema.key().isEmpty()
                && (facts.partitioned() || !facts.unpublished().isEmpty())) {
            return Optional.of("With partitions or generated columns it needs a key"
                    + (facts.partitioned() ? ", or the same primary key in every partition" : "")
                    + ". Run on the source: ALTER TABLE "
                    + table + " ADD PRIMARY KEY (...);");
        } else if (!facts.fullIdentity() && schema.key().isEmpty()) {
            return Optional.of(
                    "The log cannot tell which of its rows is updated or deleted. Give it a primary key, or run on the source: ALTER TABLE "
                            + table + " REPLICA IDENTITY FULL;");
        } else if (schema.key().stream().anyMatch(facts.unpublished()::contains)) {
            return Optional.of("Its key has a generated column, which the log leaves out before PostgreSQL 18.");
        }
        return Optional.empty();
    }

    boolean hasGenerated() {
        return facts.attributes().stream().anyMatch(CatalogState.Attribute::generated);
    }

    /** For each of an earlier shape's columns that is still there, its name now. Empty for another table. */
    Map<String, String> sameColumns(PostgresLogSchema earlier) {
        Map<String, String> same = new HashMap<>();
        if (earlier.facts.oid() == facts.oid()) {
            earlier.facts
                    .attributes()
                    .forEach(before ->
                            facts.attribute(before.number()).ifPresent(now -> same.put(before.name(), now.name())));
        }
        return same;
    }

    PostgresLogSchema firstColumns(int count) {
        return new PostgresLogSchema(
                schema.withColumns(schema.columns().subList(0, count)), facts.firstColumns(count), copied, partitions);
    }
}
