package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/** What becomes of the columns by which rows are matched and read. */
final class Keys {
    private Keys() {}

    /** The key of the transformed rows: the one that the user names, or the source's if it still tells rows apart. */
    static List<Slot> of(Pipeline pipeline, TableSchema source, List<String> typed) {
        List<Slot> named = typed.stream()
                .flatMap(name -> pipeline.named(name).stream())
                .distinct()
                .toList();
        if (named.isEmpty()
                || typed.stream().anyMatch(name -> pipeline.named(name).isEmpty())) {
            return carried(pipeline, source.key());
        }
        for (Slot slot : named) {
            if (slot.effects().contains(Step.Effect.MASKS)) {
                throw LandfallException.usage(
                        "%s is in the key of %s, and different rows would get the same mask. Hash it instead, or choose another %s."
                                .formatted(slot.name(), source.path(), SyncOptions.KEY));
            }
        }
        return named;
    }

    /** What stands for these columns of the source; empty unless something does for each. */
    static List<Slot> carried(Pipeline pipeline, List<String> columns) {
        List<Slot> slots = columns.stream()
                .flatMap(column -> pipeline.outputs().stream()
                        .filter(slot -> slot.standsFor(column))
                        .limit(1))
                .toList();
        return slots.size() == columns.size() ? slots : List.of();
    }

    static String lost(TableSchema source) {
        return "The key of %s (%s) is not selected, or a transform may give different rows the same one."
                .formatted(source.path(), String.join(", ", source.key()));
    }

    /** Fails unless a column that the option names comes out as it went in. Its values are kept in checkpoints. */
    static void checkUntouched(Pipeline pipeline, TableSchema source, Options options, Option<String> option) {
        for (String column : source.columnNames()) {
            if (options.get(option).filter(column::equalsIgnoreCase).isPresent()
                    && pipeline.outputs().stream().noneMatch(slot -> slot.is(column))) {
                throw LandfallException.usage(
                        "%s is the %s of %s, so it must be selected as it is, and no transform can change it. Compute another column from it."
                                .formatted(column, option, source.path()));
            }
        }
    }

    /** The columns by which deletes match rows; empty if they match by all. */
    static List<Slot> ofDeletes(Pipeline pipeline, TableSchema source, List<Slot> key, TransformContext context) {
        if (!context.deletesBy().isEmpty()) {
            List<Slot> slots = carried(pipeline, context.deletesBy());
            if (slots.isEmpty()) {
                throw LandfallException.usage(
                        "Rows of %s are deleted with their parent, by %s. Select that, and change it only by hash or cast."
                                .formatted(source.path(), String.join(", ", context.deletesBy())));
            }
            return slots;
        }
        if (ControlColumns.DELETE.name().equals(context.operation())
                && !source.key().isEmpty()
                && !key.stream().allMatch(slot -> source.key().containsAll(slot.inputs()))) {
            throw LandfallException.usage(
                    "A delete from %s tells only %s, so its rows' key can be made of nothing else."
                            .formatted(source.path(), String.join(", ", source.key())));
        }
        return key;
    }
}
