package dev.landfall.ledger.mysql;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.jdbc.LoadEntries;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.json.JsonMapper;

/** The ledger's open intents, of which a load has at most one. */
record DdlIntentLog(Session session, MySqlLedger ledger) {
    /** The caller must be in a transaction. Fails unless the intent's run holds the table. */
    void add(DdlIntent intent) {
        entries(intent, intent.runId()).fence(session);
        session.execute(
                "insert into " + table() + " (load_id, intent) values (?, ?)",
                intent.loadId(),
                JsonMapper.shared().writeValueAsString(intent));
    }

    List<DdlIntent> all() {
        return select("true");
    }

    Optional<DdlIntent> of(long loadId) {
        return select("load_id = " + loadId).stream().findFirst();
    }

    private List<DdlIntent> select(String condition) {
        return session.query(
                "select intent from " + table() + " where " + condition,
                row -> JsonMapper.shared().readValue(row.getString(1), DdlIntent.class));
    }

    void forget(long loadId) {
        session.execute("delete from " + table() + " where load_id = ?", loadId);
    }

    NamedLock lock(long loadId) {
        return new NamedLock(session, "load " + loadId);
    }

    /** Returns the entries of the intent's load, written on behalf of the run that now holds its table. */
    LoadEntries entries(DdlIntent intent, long holder) {
        DdlIntent.Swap swap = intent.swap();
        // Only publishing asks for the purpose.
        Purpose purpose = swap != null
                ? swap.outcome().purpose()
                : new Purpose.Correction(new Job(new SourceName("", intent.target()), Map.of(), Map.of()), List.of());
        return LoadEntries.of(ledger, new Load(intent.loadId(), "", holder, intent.target(), 0, purpose));
    }

    private String table() {
        return ledger.prefix() + "intents";
    }
}
