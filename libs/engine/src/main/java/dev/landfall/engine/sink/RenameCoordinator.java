package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.RenamePlanner;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.TableRename;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Hands a renamed table from the {@link TableSink} of its old name to that of its new name. Each of the two gets a
 * message for the rename, possibly in different processes, so they coordinate through a note in the ledger. The sink of
 * the new name writes the note once it has loaded all of its earlier messages. The sink of the old name then renames
 * the table, and marks the note as done.
 */
record RenameCoordinator(SinkSession session, BatchHeader header, Offsets offsets) {

    private static final JsonMapper JSON = JsonMapper.shared();

    /**
     * @param job the table's job under its new name
     * @param moves the renames that the sink of the old name has set out to make
     */
    private record Note(String token, Job job, List<TableRename> moves, boolean done) {}

    /** Called by the sink of the new name. Returns whether the table has been renamed. */
    boolean receive() {
        Optional<Note> note = note(header.source());
        if (note.isEmpty()) {
            write(new Note(token(header), session.planner().job(header), List.of(), false));
        } else if (note.get().done()) {
            session.offsetStore().discard(offsets);
            return true;
        }
        return false;
    }

    /**
     * Called by the sink of the old name, which has claimed the table. Returns the statements that were run, or nothing
     * if the sink of the new name is not ready yet.
     */
    Optional<List<String>> give(TablePath table) {
        return note(other(header)).map(note -> session.naming(() -> move(table, note)));
    }

    private List<String> move(TablePath table, Note note) {
        RenamePlanner renaming = session.planner().renaming();
        Optional<List<String>> rest = renaming.rest(note.moves());
        List<TableRename> moves = rest.isPresent()
                ? note.moves()
                : renaming.plan(
                        table,
                        session.planner().job(header),
                        note.job(),
                        ddl -> session.run().propose(table, ddl));
        List<String> statements =
                moves.stream().flatMap(move -> Stream.ofNullable(move.ddl())).toList();
        Set<TablePath> tables = moves.stream()
                .flatMap(move -> Stream.of(move.from(), move.to()))
                .collect(Collectors.toSet());
        session.claim(tables, Map.of());
        try {
            write(new Note(token(header), note.job(), moves, false));
            List<String> due = rest.orElse(statements);
            moves.stream()
                    .filter(move -> move.ddl() != null && due.contains(move.ddl()))
                    .forEach(move -> session.target()
                            .apply(session.run(), move.from(), new SchemaChange.RenameTable(move.to())));
            session.offsetStore()
                    .move(with(new Note(token(header), note.job(), List.of(), true), offsets.unparked()), moves, due);
        } finally {
            // The caller keeps its own table claimed, since it may have to record a failure there.
            tables.remove(table);
            session.offsetStore().release(tables);
        }
        return statements;
    }

    /** Returns the table's other name: the new one in the old name's message, and the old one in the new name's. */
    static SourceName other(BatchHeader header) {
        List<String> names = requireNonNull(header.captured()).names();
        return new SourceName(header.source().source(), new TablePath(names.get(1), names.get(2)));
    }

    /** Returns the token that the two messages of one rename share. */
    static String token(BatchHeader header) {
        return requireNonNull(header.captured()).names().get(0);
    }

    private Optional<Note> note(SourceName newName) {
        return session.offsetStore()
                .checkpoint(name(newName))
                .map(json -> JSON.readValue(json, Note.class))
                .filter(note -> note.token().equals(token(header)));
    }

    private void write(Note note) {
        session.offsetStore().discard(with(note, List.of()));
    }

    private Offsets with(Note note, List<Long> unparked) {
        return new Offsets(
                offsets.stream(),
                offsets.tableKey(),
                List.of(),
                unparked,
                new Offsets.Checkpoint(name(note.job().source()), JSON.writeValueAsString(note)));
    }

    private static String name(SourceName newName) {
        return "rename to " + TableSink.of(newName);
    }
}
