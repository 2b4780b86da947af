package dev.landfall.cdc.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.EventCounter;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decodes pgoutput's messages and applies them to the captured tables. It skips the changes that a table's copy already
 * includes, and calls the {@link Reconciler} when a table's name, columns or partitions differ from what is known.
 */
final class WalReader {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    private final Tables<PostgresLogSchema> tables;
    private final Reconciler reconciler;
    private final EventCounter steps;
    private final Map<Integer, Relation> relations = new HashMap<>();
    private final Map<Integer, CapturedTable<PostgresLogSchema>> byOid = new HashMap<>();

    private long indexedVersion = -1;
    private long lsn;
    private boolean open;
    private int transaction;
    private long commitLsn;
    private Instant committedAt = EPOCH;
    private long rereadUntil;

    /** What the message before this one has described, or 0. Ahead of a partition's first row, that is the partition. */
    private int announced;

    WalReader(Tables<PostgresLogSchema> tables, WalPosition position, Reconciler reconciler) {
        this.tables = tables;

        this.reconciler = reconciler;
        this.lsn = position.lsn();
        this.steps = new EventCounter(position.steps());
    }

    long lsn() {
        return lsn;
    }

    long steps() {
        return steps.count();
    }

    boolean betweenTransactions() {
        return !open && steps.count() == 0;
    }

    /** Up to this position the target may lack a row that an update leaves values of out. */
    void rereadUntil(long position) {
        rereadUntil = position;
    }

    void handle(ByteBuffer message) {
        byte kind = message.get();
        int justAnnounced = announced;
        announced = kind == WalStream.PROGRESS ? announced : 0;
        switch (kind) {
            case 'B' -> {
                open = true;
                commitLsn = message.getLong();
                committedAt = EPOCH.plus(message.getLong(), ChronoUnit.MICROS);
                transaction = message.getInt();
                reconciler.unseen().add(transaction, commitLsn);
            }
            case 'C' -> {
                open = false;
                lsn = message.getLong(2 + Long.BYTES);
                steps.endTransaction();
            }
            case WalStream.PROGRESS -> lsn = betweenTransactions() ? Math.max(lsn, message.getLong()) : lsn;
            case 'R' -> {
                announced = message.getInt();
                relations.put(announced, new Relation(message));
            }
            case 'I', 'U', 'D' -> {
                if (steps.next()) {
                    row(kind, message.getInt(), justAnnounced, message);
                }
            }
            case 'T' -> {
                if (steps.next()) {
                    truncate(message);
                }
            }
            case 'O', 'Y' -> {}
            default ->
                throw LandfallException.failed(
                        "The source's log has a message of the unknown kind " + (char) kind + ".");
        }
    }

    private void row(byte kind, int oid, int partition, ByteBuffer message) {
        CapturedTable<PostgresLogSchema> table = table(oid);
        Relation relation = requireNonNull(relations.get(oid));
        if (table != null && needsChange(table) && !relation.path().equals(table.path())) {
            reconciler.name(table, relation.path());
            table = table(oid);
        }
        if (table == null || !(needsChange(table) || tables.history().isKept())) {
            return;
        }

        if (needsChange(table)
                && (relation.takeFirstUse()
                        || !relation.layout(logSchema(table)).fits())) {
            reconciler.columns(table, relation);
        }
        if (partition != 0
                && partition != oid
                && needsChange(table)
                && !logSchema(table).catalogState().files().containsKey(Integer.toUnsignedLong(partition))) {
            reconciler.partition(table, Integer.toUnsignedLong(partition), transaction);
        }
        Relation.Layout layout = relation.layout(logSchema(table));
        byte part = message.get();
        RowImage first = relation.read(message, layout, part == 'K');
        RowImage before = part == 'N' ? null : first;
        RowImage after = part == 'N'
                ? first
                : kind == 'D' ? null : relation.read(message.position(message.position() + 1), layout, false);
        tables.history()
                .change(
                        layout.schema(),
                        committedAt,
                        kind == 'I' ? "insert" : kind == 'U' ? "update" : "delete",
                        before,
                        after);
        if (needsChange(table)) {
            apply(table, layout, before, after);
        }
    }

    private void apply(
            CapturedTable<PostgresLogSchema> table,
            Relation.Layout layout,
            @Nullable RowImage before,
            @Nullable RowImage after) {
        PostgresLogSchema logSchema = logSchema(table);
        if (before != null
                && logSchema.catalogState().partitionKeys() != null
                && !knowsKey(before, logSchema.schema())) {
            table.copyAgain("a partition has had another replica identity");
        } else if (logSchema.mayRepeatKeys()) {
            // Only the source can tell whether another partition has a row with the same key.
            if (before != null) {
                table.changes().confirm(null, before);
            }
            if (after != null) {
                table.changes().confirm(before, after);
            }
        } else {
            boolean lacksGenerated = layout.places().length < layout.decoders().length;
            table.changes()
                    .add(
                            before,
                            after,
                            table.copy().isUnderWay()
                                    || logSchema.lacksRows()
                                    || commitLsn < rereadUntil
                                    || lacksGenerated);
            if (after != null && commitLsn < logSchema.partitions().unsureUntil()) {
                table.changes().confirm(before, after);
            }
        }
    }

    private static boolean knowsKey(RowImage row, TableSchema table) {
        return table.key().stream()
                .map(table.columnNames()::indexOf)
                .allMatch(column -> row.knows(column) && !row.isNull(column));
    }

    private void truncate(ByteBuffer message) {
        int count = message.getInt();
        message.get();
        for (int i = 0; i < count; i++) {
            CapturedTable<PostgresLogSchema> table = table(message.getInt());
            if (table != null) {
                tables.history().event(table.path(), committedAt, "truncate");
                if (needsChange(table)) {
                    table.truncate();
                }
            }
        }
    }

    private boolean needsChange(CapturedTable<PostgresLogSchema> table) {
        return table.acceptsChanges() && !logSchema(table).copied().sees(transaction, commitLsn);
    }

    private static PostgresLogSchema logSchema(CapturedTable<PostgresLogSchema> table) {
        return table.logSchema().orElseThrow();
    }

    /** A table that has been copied under a new name is known under both until the old one is found to be gone. */
    private @Nullable CapturedTable<PostgresLogSchema> table(int oid) {
        if (indexedVersion != tables.version()) {
            indexedVersion = tables.version();
            byOid.clear();
            tables.all()
                    .forEach(table -> table.logSchema()
                            .ifPresent(logSchema ->
                                    byOid.merge((int) logSchema.catalogState().oid(), table, WalReader::later)));
        }
        return byOid.get(oid);
    }

    private static CapturedTable<PostgresLogSchema> later(
            CapturedTable<PostgresLogSchema> one, CapturedTable<PostgresLogSchema> other) {
        return logSchema(one).copied().lsn() > logSchema(other).copied().lsn() ? one : other;
    }
}
