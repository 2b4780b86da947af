package dev.landfall.cdc.postgres;

import com.fasterxml.jackson.annotation.JsonProperty;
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
 * The log schema of a PostgreSQL table. Its schema has a column for each attribute of its {@link CatalogState}.
 *
 * @param copied the transactions whose changes the table's last copy already includes
 */
public record PostgresLogSchema(
        TableSchema schema,
        @JsonProperty("facts") CatalogState catalogState,
        Visibility copied,
        NewPartitions partitions)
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
                    .map(catalogState -> new PostgresLogSchema(
                            schema.withKey(catalogState.key(schema.key())),
                            catalogState,
                            Visibility.NONE,
                            NewPartitions.NONE));
        });
    }

    PostgresLogSchema asOf(Visibility snapshot) {
        return new PostgresLogSchema(schema, catalogState, snapshot, partitions);
    }

    PostgresLogSchema with(NewPartitions others) {
        return new PostgresLogSchema(schema, catalogState, copied, others);
    }

    PostgresLogSchema withPath(TablePath renamed) {
        return new PostgresLogSchema(schema.withPath(renamed), catalogState.withPath(renamed), copied, partitions);
    }

    PostgresLogSchema withFiles(Map<Long, String> files) {
        return new PostgresLogSchema(schema, catalogState.withFiles(files), copied, partitions);
    }

    PostgresLogSchema after(Publication.Upgrade upgrade) {
        return new PostgresLogSchema(schema, catalogState.after(upgrade), copied, partitions);
    }

    /** Whether its key is only that of each partition, so that two partitions may have a row with the same. */
    boolean mayRepeatKeys() {
        PartitionKeys keys = catalogState.partitionKeys();
        return keys != null && !schema.key().containsAll(keys.routing());
    }

    @Override
    public boolean lacksRows() {
        return !partitions.unread().isEmpty();
    }

    /** Why it cannot be captured, apart from not being published. */
    Optional<String> refusal() {
        String table = SQL.quote(schema.path());
        if (catalogState.obstacle() != null) {
            return Optional.of(catalogState.obstacle());
        } else if (schema.columns().isEmpty()) {
            return Optional.of("It has no columns.");
        } else if (schema.key().isEmpty()
                && (catalogState.partitioned() || !catalogState.unpublished().isEmpty())) {
            return Optional.of("With partitions or generated columns it needs a key"
                    + (catalogState.partitioned() ? ", or the same primary key in every partition" : "")
                    + ". Run on the source: ALTER TABLE "
                    + table + " ADD PRIMARY KEY (...);");
        } else if (!catalogState.fullIdentity() && schema.key().isEmpty()) {
            return Optional.of(
                    "The log cannot tell which of its rows is updated or deleted. Give it a primary key, or run on the source: ALTER TABLE "
                            + table + " REPLICA IDENTITY FULL;");
        } else if (schema.key().stream().anyMatch(catalogState.unpublished()::contains)) {
            return Optional.of("Its key has a generated column, which the log leaves out before PostgreSQL 18.");
        }
        return Optional.empty();
    }

    boolean hasGenerated() {
        return catalogState.attributes().stream().anyMatch(CatalogState.Attribute::generated);
    }

    /** For each of an earlier log schema's columns that is still there, its name now. Empty for another table. */
    Map<String, String> sameColumns(PostgresLogSchema earlier) {
        Map<String, String> same = new HashMap<>();
        if (earlier.catalogState.oid() == catalogState.oid()) {
            earlier.catalogState
                    .attributes()
                    .forEach(before -> catalogState
                            .attribute(before.number())
                            .ifPresent(now -> same.put(before.name(), now.name())));
        }
        return same;
    }

    PostgresLogSchema firstColumns(int count) {
        return new PostgresLogSchema(
                schema.withColumns(schema.columns().subList(0, count)),
                catalogState.firstColumns(count),
                copied,
                partitions);
    }
}
