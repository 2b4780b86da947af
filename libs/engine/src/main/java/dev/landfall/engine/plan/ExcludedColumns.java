package dev.landfall.engine.plan;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.row.Reject;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.ColumnPattern;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.transform.RejectRows;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The columns that {@code --exclude-column} keeps from leaving a source. */
public record ExcludedColumns(List<ColumnPattern> patterns) {
    public static ExcludedColumns of(Options options) {
        return new ExcludedColumns(options.all(MappingOptions.EXCLUDE_COLUMN).stream()
                .map(ColumnPattern::of)
                .toList());
    }

    public boolean has(TablePath table, String column) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(table, column));
    }

    /** Whether a table may have any of them. */
    public boolean mayBeIn(TablePath table) {
        return patterns.stream().anyMatch(pattern -> pattern.isFor(table));
    }

    /** A reject without their values. A record that has not been taken apart may hold them anywhere, so it is withheld. */
    public Reject from(Reject reject, TablePath table) {
        if (!mayBeIn(table)) {
            return reject;
        }
        Reject rest = RejectRows.without(
                reject,
                column -> !column.equals(Reject.RECORD)
                        && !column.equals(ControlColumns.DELETE.name())
                        && has(table, column));
        if (RejectRows.isUnparsed(rest)) {
            return RejectRows.withheld(rest, List.of(Reject.RECORD));
        }
        // A reason may quote the value at fault.
        return rest.column() != null && has(table, rest.column())
                ? new Reject(
                        rest.position(),
                        rest.key(),
                        rest.column(),
                        "A value that is left out could not be read.",
                        rest.row())
                : rest;
    }

    /** Fails if a table's new name would let one of them in. */
    public void checkStayOut(TableSchema table, TablePath renamed) {
        for (String column : table.columnNames()) {
            if (has(table.path(), column) && !has(renamed, column)) {
                throw LandfallException.usage(
                        "%s, whose column %s is left out, has been renamed to %s. Leave the column out under that name too, with %s."
                                .formatted(table.path(), column, renamed, MappingOptions.EXCLUDE_COLUMN));
            }
        }
    }

    /** The heading without them. */
    public Heading from(Heading heading) {
        TableSchema schema = heading.schema();
        Captured step = heading.captured();
        if (step != null
                && step.step() == Captured.Step.RENAME_COLUMN
                && has(schema.path(), step.names().get(0))
                && !has(schema.path(), step.names().get(1))) {
            throw LandfallException.usage(
                    "The column %s of %s, which is left out, has been renamed to %s. Leave that out too, with %s."
                            .formatted(
                                    step.names().get(0),
                                    heading.source(),
                                    step.names().get(1),
                                    MappingOptions.EXCLUDE_COLUMN));
        }
        checkKeepsKey(schema);
        checkKeeps(
                schema.path(), Stream.of(heading.cursor(), heading.operation()).filter(Objects::nonNull));
        List<Column> kept = schema.columns().stream()
                .filter(column -> column.equals(ControlColumns.DELETE) || !has(schema.path(), column.name()))
                .toList();
        if (kept.isEmpty()) {
            throw LandfallException.usage("%s leaves %s with no columns. Leave the table out with %s."
                    .formatted(MappingOptions.EXCLUDE_COLUMN, heading.source(), SyncOptions.EXCLUDE_TABLE));
        }
        return new Heading(
                heading.source(),
                heading.origin(),
                schema.withColumns(kept),
                heading.effect(),
                heading.cursor(),
                heading.operation(),
                heading.partial(),
                heading.captured(),
                heading.superseded());
    }

    void checkKeepsKey(TableSchema table) {
        checkKeeps(table.path(), table.key().stream());
    }

    private void checkKeeps(TablePath table, Stream<String> needed) {
        needed.filter(column -> !column.equals(ControlColumns.DELETE.name()) && has(table, column))
                .findFirst()
                .ifPresent(column -> {
                    throw LandfallException.usage("%s is the key, cursor or operation of %s, so %s cannot leave it out."
                            .formatted(column, table, MappingOptions.EXCLUDE_COLUMN));
                });
    }
}
