package dev.landfall.engine.plan;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions.OnSchemaChange;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.source.TargetType;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.formats.table.InferredColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fits inferred columns to the types that their table has. A source remembers the types that it has inferred, but a job
 * that is new to a table has no such memory, and no source knows of a type that the user has chosen in the target.
 *
 * @param wanted the model that the source's rows would give the table as they are
 */
record InferredTypes(Options options, ManagedTarget target, Ownership table, TableModel wanted) {
    private static final TargetType TEXT = new TargetType(DataType.of(TypeKind.TEXT), false);
    private static final Set<TypeKind> NUMBERS = Set.of(TypeKind.INT64, TypeKind.DECIMAL);
    private static final Set<TypeKind> LOCAL_DATES = Set.of(TypeKind.DATE, TypeKind.LOCAL_DATETIME);

    /** The table without the inferred columns that are text only for want of values, which a source would take for text. */
    static @Nullable TableSchema typedColumns(ManagedTarget target, Ownership table) {
        TableSchema current = table.current();
        TableModel recorded = table.recordedModel();
        return current == null || recorded == null || table.usersOwn()
                ? current
                : current.withColumns(current.columns().stream()
                        .filter(column -> !column.type().kind().isText()
                                || recorded.schema()
                                        .column(column.name())
                                        .filter(InferredColumns::isInferred)
                                        .isEmpty()
                                || target.hasValues(current.path(), column.name()))
                        .toList());
    }

    /** The types that the source must allow for, by its own names for the columns. */
    Map<String, TargetType> of(TableSchema source) {
        Map<String, TargetType> types = new HashMap<>();
        source.columns().stream()
                .filter(InferredColumns::isInferred)
                .forEach(column -> wanted.schema()
                        .column(wanted.columnNames().getOrDefault(column.name(), ""))
                        .flatMap(mapped -> typeOf(column.type().kind(), mapped))
                        .ifPresent(type -> types.put(column.name(), type)));
        return types;
    }

    /** The source's schema with those types, for rows that have been packed already and go through a {@link InferredTypeConverter}. */
    TableSchema retype(TableSchema source) {
        Map<String, TargetType> types = of(source);
        return source.withColumns(source.columns().stream()
                .map(column -> {
                    TargetType type = types.get(column.name());
                    if (type == null || type.declared()) {
                        return column;
                    }
                    return type.equals(TEXT)
                            ? column.withType(type.type())
                            : InferredColumns.as(column, type.type().kind());
                })
                .toList());
    }

    /** The changes that give each column which has only been NULL the type of its first values. */
    List<SchemaChange> firstTypes() {
        return wanted.schema().columns().stream()
                .filter(this::getsFirstType)
                .flatMap(column -> existing(column).map(empty -> target.models().retype(wanted, empty)).stream())
                .toList();
    }

    private Optional<TargetType> typeOf(TypeKind inferred, Column mapped) {
        Column existing = existing(mapped).orElse(null);
        boolean typeMapped = !InferredColumns.isInferred(mapped);
        if (existing == null && !typeMapped) {
            return Optional.empty();
        }
        DataType type = existing != null && (!typeMapped || Widening.holds(existing.type(), mapped.type()))
                ? existing.type()
                : mapped.type();
        if (type.kind().isText()) {
            return InferredColumns.isKept(inferred) && !getsFirstType(mapped) ? Optional.of(TEXT) : Optional.empty();
        } else if (existing == null
                || typeMapped
                || (table.usersOwn() && table.onSchemaChange(options) == OnSchemaChange.KEEP)) {
            return Optional.of(new TargetType(type, true));
        }
        return storedKind(existing, inferred)
                .filter(kind -> kind != inferred
                        && !NUMBERS.containsAll(List.of(kind, inferred))
                        && !LOCAL_DATES.containsAll(List.of(kind, inferred)))
                .map(kind -> new TargetType(DataType.of(kind), false));
    }

    /** MySQL stores a boolean as a TINYINT(1), and an instant as it does a local time. */
    private Optional<TypeKind> storedKind(Column existing, TypeKind inferred) {
        TypeKind kind = existing.type().kind();
        if (existing.declaredType().startsWith("tinyint(1)")) {
            return Optional.of(TypeKind.BOOLEAN);
        } else if (kind == TypeKind.LOCAL_DATETIME) {
            TypeKind last =
                    recorded(existing).map(column -> column.type().kind()).orElse(inferred);
            return Optional.of(last == TypeKind.INSTANT ? last : kind);
        }
        return switch (kind.family()) {
            case LONG -> Optional.of(TypeKind.INT64);
            case DOUBLE -> Optional.of(TypeKind.DECIMAL);
            case DATE, BOOL -> Optional.of(kind);
            case STRING, BYTES -> Optional.empty();
        };
    }

    private boolean getsFirstType(Column column) {
        return InferredColumns.isInferred(column)
                && InferredColumns.isKept(column.type().kind())
                && existing(column).filter(has -> has.type().kind().isText()).isPresent()
                && recorded(column).filter(InferredColumns::isInferred).isPresent()
                && !table.usersOwn()
                && !wanted.schema().key().contains(column.name())
                && Set.of(OnSchemaChange.EVOLVE, OnSchemaChange.APPROVE).contains(table.onSchemaChange(options))
                && !target.hasValues(wanted.schema().path(), column.name());
    }

    private Optional<Column> existing(Column column) {
        return Optional.ofNullable(table.current()).flatMap(current -> current.column(column.name()));
    }

    private Optional<Column> recorded(Column column) {
        return Optional.ofNullable(table.recordedModel())
                .flatMap(model -> model.schema().column(column.name()));
    }
}
