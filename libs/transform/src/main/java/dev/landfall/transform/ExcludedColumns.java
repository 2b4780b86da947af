package dev.landfall.transform;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.CaptureEvent;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.ColumnPattern;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The columns that {@code --exclude-column} keeps from leaving a source. */
public record ExcludedColumns(List<ColumnPattern> patterns, boolean dryRun) {
    public static ExcludedColumns of(Options options) {
        return new ExcludedColumns(
                options.all(MappingOptions.EXCLUDE_COLUMN).stream()
                        .map(ColumnPattern::of)
                        .toList(),
                options.isOn(SyncOptions.DRY_RUN));
    }

    public boolean has(TablePath table, String column) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(table, column));
    }

    /** Whether a table may have any of them. */
    public boolean mayBeIn(TablePath table) {
        return patterns.stream().anyMatch(pattern -> pattern.isFor(table));
    }

    /** Rejects without their values. A record that has not been taken apart may hold them anywhere, so it is withheld. */
    public List<Reject> from(List<Reject> rejects, TablePath table) {
        if (rejects.isEmpty() || !mayBeIn(table)) {
            return rejects;
        }
        WithheldRecords kept = new WithheldRecords(dryRun);
        List<Reject> without =
                rejects.stream().map(reject -> from(reject, table, kept)).toList();
        kept.flush();
        return without;
    }

    private Reject from(Reject reject, TablePath table, WithheldRecords kept) {
        Reject rest = RejectRows.without(
                reject,
                column -> !column.equals(Reject.RECORD)
                        && !column.equals(ControlColumns.DELETE.name())
                        && has(table, column));
        if (RejectRows.isUnparsed(rest)) {
            return RejectRows.withheld(rest, List.of(Reject.RECORD), kept);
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

    /**
     * For a table that shows its columns only as its rows come: fails if a name seems to have missed its column.
     *
     * @param valueless the columns that the table is known to have, beside those of the schema
     */
    public void checkNoneIsMissed(TableSchema table, Set<String> valueless) {
        checkNoFieldIsMissed(table);
        for (ColumnPattern pattern : patterns) {
            boolean found = Stream.concat(table.columnNames().stream(), valueless.stream())
                    .anyMatch(name -> pattern.matches(table.path(), name));
            table.columns().stream()
                    .filter(column -> !found && !ControlColumns.isOrigin(column) && !has(table.path(), column.name()))
                    .flatMap(column -> miss(pattern, table.path(), column).stream())
                    .findFirst()
                    .ifPresent(why -> {
                        throw LandfallException.usage(
                                "%s leaves nothing out of %s. %s".formatted(typed(pattern), table.path(), why));
                    });
        }
    }

    /** Fails if a wildcard matches a field of a struct that is not left out. */
    void checkNoFieldIsMissed(TableSchema table) {
        for (ColumnPattern pattern : patterns) {
            if (Glob.hasWildcard(pattern.column()) && pattern.isFor(table.path())) {
                NestedFields.checkNoneMatches(typed(pattern), Glob.of(pattern.column())::matches, table, this);
            }
        }
    }

    /**
     * Fails for a rule such as {@code home.*}, where {@code home} is a column with fields.
     *
     * @param isForAnyTable tells whether a rule is for one of the source's tables
     */
    void checkNoneNamesFields(TableSchema table, Predicate<ColumnPattern> isForAnyTable) {
        for (ColumnPattern pattern : patterns) {
            List<String> outer = pattern.table() == null
                    ? List.of()
                    : List.of(pattern.table().split("\\.", -1));
            for (Column column : table.columns()) {
                if (column.type().kind().isJsonOrNested()
                        && outer.stream().anyMatch(column.name()::equalsIgnoreCase)
                        && !has(table.path(), column.name())
                        && !pattern.isFor(table.path())
                        && !isForAnyTable.test(pattern)) {
                    throw LandfallException.usage(
                            "%s leaves nothing out of %s. Only a whole column can be left out, such as %s."
                                    .formatted(typed(pattern), table.path(), column.name()));
                }
            }
        }
    }

    private static String typed(ColumnPattern pattern) {
        return MappingOptions.EXCLUDE_COLUMN + " " + (pattern.table() == null ? "" : pattern.table() + ".")
                + pattern.column();
    }

    /** Why a pattern may have been meant for a column that it does not match. */
    private static Optional<String> miss(ColumnPattern pattern, TablePath table, Column column) {
        String prefix = pattern.table();
        if (pattern.isFor(table)) {
            return Spelling.isTypo(pattern.column(), column.name()) && !Glob.hasWildcard(pattern.column())
                    ? Optional.of("Did you mean %s? If the column may come later, write %s*."
                            .formatted(column.name(), pattern.column()))
                    : Optional.empty();
        } else if (prefix == null || Glob.hasWildcard(prefix)) {
            return Optional.empty();
        }
        String why = null;
        if (Glob.of(pattern.column()).matches(column.name())) {
            why = "That is the table's name here, and it has the column " + column.name() + ".";
        } else if (column.name().equalsIgnoreCase(prefix + "." + pattern.column())) {
            why = "For a dot in a column's name, write ?.";
        } else if (column.name().equalsIgnoreCase(prefix.replaceFirst("\\..*", ""))
                && column.type().kind().isJsonOrNested()) {
            why = "Only a whole column can be left out, such as " + column.name() + ".";
        }
        return Optional.ofNullable(why)
                .map(text -> text + " If the rule is for another table, write that as " + prefix + "*.");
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

    /** Returns the header without the excluded columns. */
    public BatchHeader from(BatchHeader header) {
        TableSchema schema = header.schema();
        CaptureEvent step = header.captured();
        if (step != null
                && step.step() == CaptureEvent.Step.RENAME_COLUMN
                && has(schema.path(), step.names().get(0))
                && !has(schema.path(), step.names().get(1))) {
            throw LandfallException.usage(
                    "The column %s of %s, which is left out, has been renamed to %s. Leave that out too, with %s."
                            .formatted(
                                    step.names().get(0),
                                    header.source(),
                                    step.names().get(1),
                                    MappingOptions.EXCLUDE_COLUMN));
        }
        checkKeepsKey(schema);
        checkKeeps(schema.path(), Stream.of(header.cursor(), header.operation()).filter(Objects::nonNull));
        List<Column> kept = schema.columns().stream()
                .filter(column -> column.equals(ControlColumns.DELETE) || !has(schema.path(), column.name()))
                .toList();
        if (kept.isEmpty()) {
            throw LandfallException.usage("%s leaves %s with no columns. Leave the table out with %s."
                    .formatted(MappingOptions.EXCLUDE_COLUMN, header.source(), SyncOptions.EXCLUDE_TABLE));
        }
        return new BatchHeader(
                header.source(),
                header.origin(),
                schema.withColumns(kept),
                header.effect(),
                header.cursor(),
                header.operation(),
                header.partial(),
                header.captured(),
                header.superseded(),
                header.range());
    }

    public void checkKeepsKey(TableSchema table) {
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
