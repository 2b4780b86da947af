package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.EventCounter;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.reader.mysql.MySqlSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Handles the table maps, rows and statements of the transaction that the {@link BinlogReader} is reading. It skips the
 * events that an earlier checkpoint already covers.
 */
final class Transaction {
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final int MOST_MAPS = 10_000;
    private static final String PREPARED =
            "an XA transaction has changed it, whose rows the log has before they are committed";

    private final Server server;
    private final Tables<MySqlLogSchema> tables;
    private final CapturedTables capturedTables;
    private final StatementWrites writes;
    private final Statements statements;
    private final Cascades cascades;
    private final UnloggedDdl unloggedDdl;
    private final EventCounter steps;
    private final Map<Long, ByteBuffer> announced = new HashMap<>();
    private final Map<ByteBuffer, TableMap> maps = new HashMap<>();
    private final Set<Name> touched = new HashSet<>();
    private final Map<String, Set<Name>> prepared = new HashMap<>();
    private long mappedVersion;
    private boolean distributed;

    Transaction(
            Server server,
            MySqlSource source,
            Tables<MySqlLogSchema> tables,
            Progress progress,
            BinlogPosition position) {
        this.server = server;
        this.tables = tables;
        this.capturedTables = new CapturedTables(server, tables);
        this.unloggedDdl = new UnloggedDdl(server, tables, capturedTables);
        this.writes = new StatementWrites(server, tables, progress, position.excusedUntil());
        this.statements = new Statements(server, tables, capturedTables, writes, unloggedDdl);
        this.cascades = new Cascades(server, source, tables, capturedTables, progress);
        this.steps = new EventCounter(position.steps());
    }

    long steps() {
        return steps.count();
    }

    Cascades cascades() {
        return cascades;
    }

    UnloggedDdl unloggedDdl() {
        return unloggedDdl;
    }

    StatementWrites writes() {
        return writes;
    }

    boolean isDistributed() {
        return distributed;
    }

    void map(ByteBuffer event) {
        announced.put(Numbers.take(event.duplicate(), 6), event);
    }

    void rows(RowsType type, ByteBuffer event, Instant at) {
        long number = Numbers.take(event, 6);
        ByteBuffer announcement = announced.get(number);
        boolean checksKeys = (event.getShort() & NO_FOREIGN_KEY_CHECKS) == 0;
        type.skipExtras(event);
        if (announcement == null) {
            // The server can end a statement with an event that has no table and no rows.
            return;
        }
        if (mappedVersion != tables.version() || maps.size() > MOST_MAPS) {
            mappedVersion = tables.version();
            maps.clear();
        }
        TableMap map = maps.get(announcement);
        if (map == null) {
            map = new TableMap(
                    announcement.duplicate().order(ByteOrder.LITTLE_ENDIAN),
                    server,
                    capturedTables,
                    cascades,
                    tables.history());
            maps.put(announcement, map);
            unloggedDdl.beforeRows(map, number);
        }
        touched.add(map.name());
        if (steps.next() && !distributed) {
            map.rows(type, event, checksKeys, at);
        }
    }

    void statement(Statements.Statement statement) {
        SqlTokens tokens = statement.tokens();
        if (tokens.take("XA")) {
            twoPhase(tokens);
        } else if (steps.next()) {
            if (!tokens.ahead().takeAny("SAVEPOINT", "RELEASE")) {
                // Cascades are followed now, while the tables still have their names.
                cascades.settle();
            }
            statements.apply(statement);
        }
    }

    private void twoPhase(SqlTokens tokens) {
        SqlTokens.Token verb = tokens.next();
        StringBuilder id = new StringBuilder();
        while (!tokens.atEnd()) {
            id.append(tokens.next().text()).append(' ');
        }
        if (verb.is("END")) {
            prepared.put(id.toString(), Set.copyOf(touched));
            return;
        }
        Set<Name> changed = prepared.remove(id.toString());
        if (verb.is("COMMIT") && changed == null) {
            capturedTables.invalidateAll("an XA transaction from before this start may have changed it");
        } else if (verb.is("COMMIT") && changed != null) {
            changed.forEach(name -> capturedTables.invalidate(name, PREPARED));
        }
    }

    void distributed(boolean xa) {
        distributed = xa;
    }

    void prepare(boolean commitsToo) {
        if (commitsToo) {
            touched.forEach(name -> capturedTables.invalidate(name, PREPARED));
        }
    }

    /** The log has a rollback only where a table that has no transactions was changed too. */
    void rollBack() {
        touched.forEach(name -> capturedTables.invalidate(name, "changes that the log has were rolled back"));
    }

    void unknown(int type) {
        if (steps.next()) {
            capturedTables.invalidateAll("the log has an event that Landfall cannot read, of the type " + type);
        }
    }

    void end() {
        steps.endTransaction();
        announced.clear();
        touched.clear();
        distributed = false;
    }
}
