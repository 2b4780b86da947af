package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Image;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.core.error.LandfallException;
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
 * Follows the cascades that the target cannot apply by itself. A snapshot from a moment before tells which rows they may have
 * changed, and those are read again. A table for which that cannot be told is copied again.
 */
final class Cascades implements AutoCloseable {

    private static final Duration RENEWAL = Duration.ofSeconds(1);

    private final Server server;
    private final MySqlSource source;
    private final Tables<MySqlShape> tables;
    private final Captives captives;
    private final Progress progress;

    /** The tables that the waiting cascades may have changed, each with a parent to name. */
    private final Map<CapturedTable<MySqlShape>, Name> owed = new LinkedHashMap<>();

    private @Nullable Fallout waiting;
    private @Nullable Past past;

    /** It takes over once the log has reached its snapshot. */
    private @Nullable Past next;

    private long version = -1;

    Cascades(Server server, MySqlSource source, Tables<MySqlShape> tables, Captives captives, Progress progress) {
        this.server = server;
        this.source = source;
        this.tables = tables;
        this.captives = captives;
        this.progress = progress;
    }

    /** Hears of a row that has been written to a table which cascades reach. */
    void written(Name table, Image row) {
        if (past != null) {
            past.add(table, row);
        }
        if (next != null) {
            next.add(table, row);
        }
    }

    /** Hears that a parent's row has been deleted or given another key, which may have gone on into this table. */
    void reach(CapturedTable<MySqlShape> table, MySqlShape.Cascade cascade, Image before, @Nullable Image after) {
        takeOver();
        if (waiting == null && past != null) {
            waiting = new Fallout(past);
        }
        if (waiting == null || !waiting.add(cascade, before, after)) {
            giveUp(table, cascade.parent());
            return;
        }
        owed.putIfAbsent(table, cascade.parent());
        tables.expectRows();
        if (waiting.isFull()) {
            settle();
        }
    }

    static void giveUp(CapturedTable<MySqlShape> table, Name parent) {
        table.refresh("a change to " + parent.table()
                + " may have cascaded into it, and its rows cannot be told from the others");
    }

    /** Reads the rows that the waiting cascades may have changed. */
    void settle() {
        Fallout fallout = waiting;
        waiting = null;
        if (fallout != null && !owed.isEmpty()) {
            try (Snapshot now = snapshot()) {
                fallout.trace(now);
                // Before any is mended, since the rows that this brings can be too many for a trail.
                List<CapturedTable<MySqlShape>> traced = owed.keySet().stream()
                        .filter(table -> fallout.isTraced(server.name(table.path())))
                        .toList();
                for (CapturedTable<MySqlShape> table : traced) {
                    if (fallout.mend(server.name(table.path()), now, this::written)) {
                        owed.remove(table);
                    }
                }
            } catch (LandfallException e) {
                // Whatever is still owed is copied.
            }
        }
        owed.forEach(Cascades::giveUp);
        owed.clear();
    }

    /** Settles, and keeps the snapshot young. */
    void flush() {
        settle();
        takeOver();
        if (past != null && past.age().compareTo(Snapshot.LIFE) > 0) {
            past.close();
            past = null;
            version = -1;
        }
        if (next == null
                && (version != tables.version() || (past != null && past.age().compareTo(RENEWAL) >= 0))) {
            version = tables.version();
            renew();
            takeOver();
        }
    }

    private void renew() {
        List<MySqlShape.Cascade> own = new ArrayList<>();
        boolean needed = false;
        for (CapturedTable<MySqlShape> table : tables.all()) {
            MySqlShape shape = table.shape().orElse(null);
            for (MySqlShape.Cascade cascade : shape == null ? List.<MySqlShape.Cascade>of() : shape.cascades()) {
                needed |= cascade.onUpdate()
                        || !TableMap.deletesInTarget(
                                cascade, requireNonNull(shape).schema());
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
            next = new Past(captives, own, this::snapshot);
        } catch (LandfallException e) {
            version = -1;
        }
    }

    private void takeOver() {
        if (next != null && progress.order() >= next.snapshot().end()) {
            settle();
            Optional.ofNullable(past).ifPresent(Past::close);
            past = next;
            next = null;
        }
    }

    private Snapshot snapshot() {
        return new Snapshot(server, source, progress);
    }

    @Override
    public void close() {
        Stream.of(past, next).filter(Objects::nonNull).forEach(Past::close);
        past = null;
        next = null;
    }
}
