package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.reader.postgres.PostgresSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps the captured tables' log schemas in step with PostgreSQL's catalog, and prepares their copies. The
 * {@link Reconciler} calls it, once the catalog is as far as the log.
 */
record Catalog(Database database, Publication publication, Tables<PostgresLogSchema> tables) {

    /**
     * Finds what has been done to the tables. The result is run once the log has delivered the rows from before those
     * changes.
     */
    Runnable checkCatalog() {
        publication.check();
        List<CapturedTable<PostgresLogSchema>> all = tables.all();
        List<TablePath> paths = all.stream().map(CapturedTable::path).toList();
        Set<TablePath> captured = Set.copyOf(paths);
        publication.ownTables().stream()
                .filter(path -> !captured.contains(path))
                .forEach(publication::tryRemove);
        Map<TablePath, CatalogState> catalogState =
                database.call(session -> CatalogState.of(session, paths, publication.name()));
        List<Runnable> findings = new ArrayList<>();
        for (CapturedTable<PostgresLogSchema> table : all) {
            Optional<PostgresLogSchema> before = table.logSchema();
            Consumer<Runnable> found = finding -> findings.add(() -> {
                if (table.logSchema().equals(before)) {
                    finding.run();
                }
            });
            renames().checkStaysConcealed(table, catalogState.get(table.path()));
            if (!catalogState.containsKey(table.path())) {
                found.accept(renames().find(table));
            } else if (table.acceptsChanges()
                    && uncapturedChild(catalogState.get(table.path())).isPresent()) {
                found.accept(() -> table.copyAgain("a table that is not captured inherits from it"));
            } else if (table.acceptsChanges()
                    && !before.orElseThrow().catalogState().equals(catalogState.get(table.path()))) {
                try {
                    describe(table.path()).ifPresent(now -> found.accept(() -> follow(table, now)));
                } catch (LandfallException e) {
                    if (e.kind() != LandfallException.Kind.TRANSIENT) {
                        found.accept(() -> table.copyAgain("it has been altered, and cannot be read"));
                    }
                }
            }
        }
        return () -> findings.forEach(Runnable::run);
    }

    Renames renames() {
        return new Renames(database, tables);
    }

    private void follow(CapturedTable<PostgresLogSchema> table, PostgresLogSchema now) {
        if (table.acceptsChanges()) {
            new CatalogDiff(database, table.logSchema().orElseThrow(), now).apply(table);
        }
    }

    /** Gives a table the columns with which its rows now come, or else has it copied. */
    void reconcile(CapturedTable<PostgresLogSchema> table, Relation relation) {
        CatalogState before = table.logSchema().orElseThrow().catalogState();
        if (relation.layout(table.logSchema().orElseThrow()).fits()) {
            CatalogState now = database.call(
                            session -> CatalogState.of(session, List.of(table.path()), publication.name()))
                    .get(table.path());
            if (now != null && now.hasReplacedColumnOf(before)) {
                table.copyAgain("a column was dropped and added again, and the log does not say when");
            }
            return;
        }
        attempt(() -> describe(table.path()))
                .map(now -> {
                    // The log has yet to tell of a newer partition's rows.
                    Map<Long, String> files = new HashMap<>(now.catalogState().files());
                    files.keySet().retainAll(before.files().keySet());
                    return now.withFiles(files);
                })
                .map(now -> {
                    // The catalog can be ahead of the log by columns that have only been added since.
                    List<CatalogState.Attribute> columns = now.catalogState().attributes();
                    boolean ahead = relation.width() > 0
                            && relation.width() < columns.size()
                            && columns.get(relation.width()).number() > before.numbered()
                            && now.catalogState().numbered() - columns.size()
                                    == before.numbered() - before.attributes().size()
                            && now.catalogState().files().equals(before.files())
                            && !now.hasGenerated();
                    return ahead ? now.firstColumns(relation.width()) : now;
                })
                .filter(now -> relation.layout(now).fits())
                .ifPresentOrElse(
                        now -> follow(table, now),
                        () -> table.copyAgain("it has been altered more than the log can show"));
    }

    /** Adds a partition that the log has shown before a check of the catalog has. */
    void addPartition(CapturedTable<PostgresLogSchema> table, long partition, int transaction) {
        PostgresLogSchema logSchema = table.logSchema().orElseThrow();
        CatalogState now = database.call(session -> CatalogState.of(session, List.of(table.path()), publication.name()))
                .get(table.path());
        String file = now == null ? null : now.files().get(partition);
        NewPartitions partitions =
                database.call(session -> logSchema.partitions().writtenUnseen(session, partition, file, transaction));
        Map<Long, String> files = new HashMap<>(logSchema.catalogState().files());
        if (file != null) {
            files.put(partition, file);
        }
        table.alter(logSchema.withFiles(files).with(partitions), logSchema.sameColumns(logSchema));
    }

    Optional<SourceLog.CopyPlan<PostgresLogSchema>> planCopy(CapturedTable<PostgresLogSchema> table) {
        TablePath path = table.path();
        Optional<PostgresLogSchema> found = describe(path).map(this::admit);
        if (found.isPresent() && found.get().catalogState().membership() == null) {
            publication.add(path);
            found = describe(path);
        }
        if (found.isEmpty()) {
            return Optional.empty();
        }
        PostgresLogSchema logSchema = found.get();
        renames().checkStaysConcealed(table, logSchema.catalogState());
        PostgresLogSchema earlier = table.logSchema().orElse(null);
        if (earlier == null
                || earlier.copied().equals(Visibility.NONE)
                || !Objects.equals(
                        earlier.catalogState().membership(),
                        logSchema.catalogState().membership())) {
            publication.checkSettled(logSchema.catalogState());
            publication.clearServerCache(path);
        }
        if (earlier == null || (!table.copy().isUnderWay() && table.copy().isDue())) {
            return Optional.of(planCopy(table, logSchema, NewPartitions.NONE));
        } else if (table.copy().isUnderWay()) {
            return Optional.of(planCopy(table, logSchema, earlier.partitions()));
        }
        // Whatever else has been done to the table is followed first.
        return earlier.catalogState().equals(logSchema.catalogState())
                ? Optional.of(planCopy(table, logSchema, earlier.partitions().beginCopy()))
                : Optional.empty();
    }

    private SourceLog.CopyPlan<PostgresLogSchema> planCopy(
            CapturedTable<PostgresLogSchema> table, PostgresLogSchema logSchema, NewPartitions partitions) {
        TablePath path = table.path();
        boolean part = !partitions.copied().isEmpty();
        PostgresSource source = new PostgresSource(database);
        try {
            String snapshot = source.visibleTransactions();
            Scan read = source.scan(
                    new SourceTable(path, SourceTable.Kind.TABLE),
                    partitions.rows(database, logSchema.schema().key()));
            if (!describe(path).equals(Optional.of(logSchema)) || !read.schema().equals(logSchema.schema())) {
                throw LandfallException.retryable(path + " is being altered.");
            }
            // The other partitions need the changes that this snapshot sees.
            Visibility copied = part
                    ? table.logSchema().orElseThrow().copied()
                    : database.call(session -> Visibility.of(session, snapshot));
            return new SourceLog.CopyPlan<>(
                    logSchema.asOf(copied).with(partitions),
                    table.logSchema().map(logSchema::sameColumns).orElse(Map.of()),
                    hints -> {
                        if (logSchema.mayRepeatKeys()) {
                            PartitionKeys.checkUnique(database, logSchema.schema());
                        }
                        return read.split(hints);
                    },
                    read::open,
                    () -> true,
                    source::release,
                    part);
        } catch (RuntimeException e) {
            source.release();
            throw e;
        }
    }

    PostgresLogSchema adopt(TablePath path) {
        PostgresLogSchema logSchema =
                describe(path).orElseThrow(() -> LandfallException.retryable(path + " has just been dropped."));
        refusal(logSchema)
                .or(() -> Optional.of("It is not in the publication.")
                        .filter(unused -> logSchema.catalogState().membership() == null))
                .ifPresent(why -> {
                    throw LandfallException.usage(
                            "%s cannot be followed from %s. %s".formatted(path, CursorOptions.START_FROM, why));
                });
        return logSchema;
    }

    private PostgresLogSchema admit(PostgresLogSchema logSchema) {
        refusal(logSchema).ifPresent(why -> {
            if (logSchema.catalogState().membership() != null) {
                publication.remove(logSchema.schema().path());
            }
            throw LandfallException.usage(why);
        });
        return logSchema;
    }

    private Optional<String> refusal(PostgresLogSchema logSchema) {
        return logSchema
                .refusal()
                .or(() -> uncapturedChild(logSchema.catalogState())
                        .map(
                                "%s inherits from it and is not captured, so its rows would be missing. Capture that too, so that each table lands with its own rows, or do without its rows by naming it in --exclude-table."
                                        ::formatted));
    }

    /** The log has an inheriting table's rows under that table's name alone. */
    private Optional<TablePath> uncapturedChild(CatalogState table) {
        return table.children().stream()
                .filter(child -> !tables.standsAlone(child))
                .findFirst();
    }

    /** Lets the publication have generated columns, with no new copy of its tables. */
    void upgradePublication() {
        publication
                .upgrade()
                .ifPresent(upgrade -> tables.all()
                        .forEach(table -> table.logSchema()
                                .ifPresent(logSchema ->
                                        table.alter(logSchema.after(upgrade), logSchema.sameColumns(logSchema)))));
    }

    private Optional<PostgresLogSchema> describe(TablePath path) {
        return PostgresLogSchema.of(database, path, publication.name());
    }

    /** A table that is locked or barred stops no other. If the source is down, the next commit finds out. */
    static <T> Optional<T> attempt(Supplier<Optional<T>> work) {
        try {
            return work.get();
        } catch (LandfallException e) {
            return Optional.empty();
        }
    }
}
