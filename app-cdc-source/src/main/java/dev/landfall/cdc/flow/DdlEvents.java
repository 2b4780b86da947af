package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.Widening;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Sends the steps that take a table from one set of columns to the next. Each step is idempotent. */
final class DdlEvents {
    private final ChangeSender sender;
    private final TableSchema schema;

    /** The columns as the steps so far leave them, by name. */
    private final Map<String, Column> columns = new LinkedHashMap<>();

    private DdlEvents(ChangeSender sender, TableSchema schema) {
        this.sender = sender;
        this.schema = schema;
        schema.columns().forEach(column -> columns.put(column.name(), column));
    }

    /** @param same for each earlier column that is still there, its name now */
    static void send(ChangeSender sender, TableSchema before, TableSchema after, Map<String, String> same) {
        DdlEvents events = new DdlEvents(sender, before);
        Map<String, String> kept = new LinkedHashMap<>();
        for (Column column : before.columns()) {
            // Where neither type holds the other's values, the new ones need a new column.
            Optional.ofNullable(same.get(column.name()))
                    .flatMap(after::column)
                    .filter(now -> Widening.common(column.type(), now.type()).isPresent() || areArrays(column, now))
                    .ifPresentOrElse(
                            now -> kept.put(column.name(), now.name()),
                            () -> events.step(CaptureEvent.Step.DROP_COLUMN, column.name()));
        }
        List<Column> added = after.columns().stream()
                .filter(column -> !kept.containsValue(column.name()))
                .toList();
        events.columns.keySet().retainAll(kept.keySet());
        events.rename(kept);
        for (Column column : added) {
            events.columns.put(column.name(), column);
            events.step(CaptureEvent.Step.ADD_COLUMN, column.name());
        }
    }

    /** Sends a table's rename under both of its names, since each name's messages are in order only among themselves. */
    static void renameTable(ChangeSender sender, BatchHeader from, BatchHeader to) {
        String token = UUID.randomUUID().toString();
        sender.send(
                half(from, CaptureEvent.Step.RENAME_TABLE, token, to.source().table()));
        sender.send(half(to, CaptureEvent.Step.TAKE_NAME, token, from.source().table()));
    }

    private static ChangeBatch half(BatchHeader table, CaptureEvent.Step step, String token, TablePath other) {
        CaptureEvent captured = CaptureEvent.of(step, token, other.schema(), other.name());
        return ChangeBatch.mark(
                new BatchHeader(
                        table.source(),
                        table.origin(),
                        table.schema(),
                        BatchHeader.Effect.ROWS,
                        null,
                        null,
                        false,
                        captured),
                ChangeBatch.Piece.EDIT);
    }

    /** Returns whether both columns are arrays. The target knows how arrays widen. */
    private static boolean areArrays(Column one, Column other) {
        return one.type().nativeName().endsWith("[]")
                && other.type().nativeName().endsWith("[]");
    }

    /**
     * Renames columns. A name is given only once it is free, so columns that swap names go by way of a temporary name.
     */
    private void rename(Map<String, String> waiting) {
        waiting.entrySet().removeIf(pair -> pair.getKey().equals(pair.getValue()));
        while (!waiting.isEmpty()) {
            Optional<String> ready = waiting.keySet().stream()
                    .filter(from -> !waiting.containsKey(waiting.get(from)))
                    .findFirst();
            String from = ready.orElse(waiting.keySet().iterator().next());
            String to = requireNonNull(waiting.remove(from));
            if (ready.isEmpty()) {
                String aside = OdsNames.suffixed("renamed", from);
                waiting.put(aside, to);
                to = aside;
            }
            columns.put(to, requireNonNull(columns.remove(from)).withName(to));
            step(CaptureEvent.Step.RENAME_COLUMN, from, to);
        }
    }

    private void step(CaptureEvent.Step step, String... names) {
        sender.sendEvent(
                schema.withKey(List.of()).withColumns(List.copyOf(columns.values())),
                ChangeBatch.Piece.EDIT,
                step,
                names);
    }
}
