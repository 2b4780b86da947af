package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.reader.mysql.MySqlSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the foreign key cascades that the target cannot apply by itself, since MySQL does not log the rows that a
 * cascade changes. A snapshot from a moment earlier shows which rows may have changed, and those rows are read again. A
 * table for which that cannot be determined is copied again.
 */
final class Cascades implements AutoCloseable {

    private static final Duration RENEWAL = Duration.ofSeconds(1);

    private final Server server;
    private final MySqlSource source;
    private final Tables<MySqlLogSchema> tables;
    private final CapturedTables capturedTables;
    private final Progress progress;

    /** The tables that the waiting cascades may have changed, each with a parent to name in a notice. */
    private final Map<CapturedTable<MySqlLogSchema>, Name> pending = new LinkedHashMap<>();

    private @Nullable CascadeEffects waiting;
    private @Nullable RowHistory rowHistory;

    /** The history that replaces the present one once the log has reached its snapshot. */
    private @Nullable RowHistory next;

    private long version = -1;

    Cascades(
            Server server,
            MySqlSource source,
            Tables<MySqlLogSchema> tables,
            CapturedTables capturedTables,
            Progress progress) {
        this.server = server;
        this.source = source;
        this.tables = tables;
        this.capturedTables = capturedTables;
        this.progress = progress;
    }

    /** Records a row that has been written to a table which cascades reach. */
    void written(Name table, RowImage row) {
        if (rowHistory != null) {
            rowHistory.add(table, row);
        }
        if (next != null) {
            next.add(table, row);
        }
    }

    /** Records that a parent's row has been deleted or given another key, which may have cascaded into this table. */
    void reach(
            CapturedTable<MySqlLogSchema> table,
            MySqlLogSchema.Cascade cascade,
            RowImage before,
            @Nullable RowImage after) {
        takeOver();
        if (waiting == null && rowHistory != null) {
            waiting = new CascadeEffects(rowHistory);
        }
        if (waiting == null || !waiting.add(cascade, before, after)) {
            giveUp(table, cascade.parent());
            return;
        }
        pending.putIfAbsent(table, cascade.parent());
        tables.expectRows();
        if (waiting.isFull()) {
            settle();
        }
    }

    static void giveUp(CapturedTable<MySqlLogSchema> table, Name parent) {
        table.refresh("a change to " + parent.table()
                + " may have cascaded into it, and its rows cannot be told from the others");
    }

    /** Reads the rows that the waiting cascades may have changed. */
    void settle() {
        CascadeEffects cascadeEffects = waiting;
        waiting = null;
        if (cascadeEffects != null && !pending.isEmpty()) {
            try (Snapshot now = snapshot()) {
                cascadeEffects.trace(now);
                // This comes before any rows are sent again, because those rows can be too many for the history to
                // track.
                List<CapturedTable<MySqlLogSchema>> traced = pending.keySet().stream()
                        .filter(table -> cascadeEffects.isTraced(server.name(table.path())))
                        .toList();
                for (CapturedTable<MySqlLogSchema> table : traced) {
                    if (cascadeEffects.resend(server.name(table.path()), now, this::written)) {
                        pending.remove(table);
                    }
                }
            } catch (LandfallException e) {
                // The tables that are still pending are copied again.
            }
        }
        pending.forEach(Cascades::giveUp);
        pending.clear();
    }

    /** Reads the rows of the waiting cascades, and renews the snapshot when it is old. */
    void flush() {
        settle();
        takeOver();
        if (rowHistory != null && rowHistory.age().compareTo(Snapshot.LIFE) > 0) {
            rowHistory.close();
            rowHistory = null;
            version = -1;
        }
        if (next == null
                && (version != tables.version()
                        || (rowHistory != null && rowHistory.age().compareTo(RENEWAL) >= 0))) {
            version = tables.version();
            renew();
            takeOver();
        }
    }

    private void renew() {
        List<MySqlLogSchema.Cascade> own = new ArrayList<>();
        boolean needed = false;
        for (CapturedTable<MySqlLogSchema> table : tables.all()) {
            MySqlLogSchema logSchema = table.logSchema().orElse(null);
            for (MySqlLogSchema.Cascade cascade :
                    logSchema == null ? List.<MySqlLogSchema.Cascade>of() : logSchema.cascades()) {
                needed |= cascade.onUpdate()
                        || !TableMap.deletesInTarget(
                                cascade, requireNonNull(logSchema).schema());
                if (cascade.child().equals(server.name(table.path()))) {
                    own.add(cascade);
                }
            }
        }
        if (!needed || !server.numbersTransactions() || progress.begunGtids() == null) {
            close();
            return;
        }
        try {
            next = new RowHistory(capturedTables, own, this::snapshot);
        } catch (LandfallException e) {
            version = -1;
        }
    }

    private void takeOver() {
        if (next != null && progress.order() >= next.snapshot().end()) {
            settle();
            Optional.ofNullable(rowHistory).ifPresent(RowHistory::close);
            rowHistory = next;
            next = null;
        }
    }

    private Snapshot snapshot() {
        return new Snapshot(server, source, progress);
    }

    @Override
    public void close() {
        Stream.of(rowHistory, next).filter(Objects::nonNull).forEach(RowHistory::close);
        rowHistory = null;
        next = null;
    }
}
