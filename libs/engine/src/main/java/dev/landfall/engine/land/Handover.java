package dev.landfall.engine.land;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Move;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.plan.Renaming;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Hands a table from the lane of its old name to that of its new one. Both have a message for it, and perhaps in different
 * processes, so they meet at a note in the ledger: the new lane writes it when all that came before has landed there, and the old
 * lane then renames the table and marks the note as done.
 */
record Handover(Berth berth, Heading heading, Receipt receipt) {

    private static final JsonMapper JSON = JsonMapper.shared();

    /**
     * @param job the table's under its new name
     * @param moves what the old lane has set out to do
     */
    private record Note(String token, Job job, List<Move> moves, boolean done) {}

    /** For the new lane. Tells whether the table has come. */
    boolean receive() {
        Optional<Note> note = note(heading.source());
        if (note.isEmpty()) {
            write(new Note(token(heading), berth.planner().job(heading), List.of(), false));
        } else if (note.get().done()) {
            berth.inbox().discard(receipt);
            return true;
        }
        return false;
    }

    /** For the old lane, which has claimed the table. Gives the statements that were run, or nothing until the new lane is ready. */
    Optional<List<String>> give(TablePath table) {
        return note(other(heading)).map(note -> berth.naming(() -> move(table, note)));
    }

    private List<String> move(TablePath table, Note note) {
        Renaming renaming = berth.planner().renaming();
        Optional<List<String>> rest = renaming.rest(note.moves());
        List<Move> moves = rest.isPresent()
                ? note.moves()
                : renaming.plan(
                        table,
                        berth.planner().job(heading),
                        note.job(),
                        ddl -> berth.run().propose(table, ddl));
        List<String> statements =
                moves.stream().flatMap(move -> Stream.ofNullable(move.ddl())).toList();
        Set<TablePath> tables = moves.stream()
                .flatMap(move -> Stream.of(move.from(), move.to()))
                .collect(Collectors.toSet());
        berth.run().claim(tables, Map.of());
        try {
            write(new Note(token(heading), note.job(), moves, false));
            berth.inbox()
                    .move(
                            with(new Note(token(heading), note.job(), List.of(), true), receipt.unparked()),
                            moves,
                            rest.orElse(statements));
        } finally {
            // The caller may have a failure to record on its own.
            tables.remove(table);
            berth.inbox().release(tables);
        }
        return statements;
    }

    /** The table's name in the other lane. */
    static SourceName other(Heading heading) {
        List<String> names = requireNonNull(heading.captured()).names();
        return new SourceName(heading.source().source(), new TablePath(names.get(1), names.get(2)));
    }

    /** What the two messages of one rename share. */
    static String token(Heading heading) {
        return requireNonNull(heading.captured()).names().get(0);
    }

    private Optional<Note> note(SourceName newName) {
        return berth.inbox()
                .checkpoint(name(newName))
                .map(json -> JSON.readValue(json, Note.class))
                .filter(note -> note.token().equals(token(heading)));
    }

    private void write(Note note) {
        berth.inbox().discard(with(note, List.of()));
    }

    private Receipt with(Note note, List<Long> unparked) {
        return new Receipt(
                receipt.stream(),
                receipt.lane(),
                List.of(),
                unparked,
                new Receipt.Checkpoint(name(note.job().source()), JSON.writeValueAsString(note)));
    }

    private static String name(SourceName newName) {
        return "rename to " + Lane.of(newName);
    }
}
