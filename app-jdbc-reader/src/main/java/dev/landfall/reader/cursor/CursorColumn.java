package dev.landfall.reader.cursor;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Rows;
import dev.landfall.reader.split.SplitColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The column that serves as a cursor: its conditions in SQL, and the order of its values. */
record CursorColumn(CursorTable table, Column model, SplitColumn sql) {
    private static final Set<TypeKind> UNORDERED = EnumSet.of(TypeKind.BOOLEAN, TypeKind.JSON, TypeKind.JSONB);
    private static final Set<TypeKind> TIMES = EnumSet.of(TypeKind.DATE, TypeKind.LOCAL_DATETIME, TypeKind.INSTANT);
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    static CursorColumn of(Session session, CursorTable table, String name) {
        Column model = table.schema().resolve(name, "--cursor");
        return table.splitColumn(model.name())
                .map(sql -> new CursorColumn(table, model, sql))
                .filter(column -> !UNORDERED.contains(column.kind())
                        && (column.kind() != TypeKind.NATIVE || column.comparesWith(session, column.expression())))
                .orElseThrow(() -> LandfallException.usage(
                        "%s of %s cannot be a cursor, since values of the type %s have no order to rely on. Choose a time or a number."
                                .formatted(model.name(), table.schema().path(), model.declaredType())));
    }

    TypeKind kind() {
        return model.type().kind();
    }

    String expression() {
        return sql.expression();
    }

    boolean isTime() {
        return TIMES.contains(kind());
    }

    boolean isNumber() {
        return kind().family() == TypeKind.Family.LONG || kind().family() == TypeKind.Family.DOUBLE;
    }

    boolean isUnique() {
        return !table.isView() && table.schema().key().equals(List.of(model.name()));
    }

    /** The cursor, then the table's own key. */
    List<SplitColumn> order() {
        return Stream.concat(Stream.of(model.name()), table.schema().key().stream())
                .distinct()
                .flatMap(name -> table.splitColumn(name).stream())
                .toList();
    }

    String beyond(CursorBound bound) {
        return expression() + (bound.after() ? " > " : " >= ") + sql.literal().apply(bound.value());
    }

    String upTo(CursorBound bound) {
        return expression() + (bound.after() ? " <= " : " < ") + sql.literal().apply(bound.value());
    }

    /** The rows that have a value, from an edge on. */
    Rows valued(Rows rows, @Nullable CursorBound from) {
        Rows present = rows.where(from == null ? expression() + " is not null" : beyond(from));
        return table.noValue(model)
                .map(none -> present.where(expression() + " <> " + none))
                .orElse(present);
    }

    /** The rows from an edge on and those with no value, in a form that an index serves. */
    Rows window(Rows rows, @Nullable CursorBound from) {
        return from == null
                ? rows
                : rows.where("(" + beyond(from) + absent().map(" or "::concat).orElse("") + ")");
    }

    /** The condition that a row has no value, if one can. */
    Optional<String> absent() {
        return Stream.concat(
                        model.nullable() || table.isView() ? Stream.of(table.isNull(expression())) : Stream.empty(),
                        table.noValue(model).map(none -> expression() + " = " + none).stream())
                .reduce((one, other) -> one + " or " + other);
    }

    /** Only the server can order values other than times and numbers: any two that differ count as in order. */
    boolean isPast(CursorBound bound, @Nullable CursorBound other) {
        if (other == null) {
            return true;
        }
        int order = compare(bound.value(), other.value());
        return order == 0 ? bound.after() && !other.after() : order > 0;
    }

    private int compare(String one, String other) {
        if (isNumber() && NUMBER.matcher(one).matches() && NUMBER.matcher(other).matches()) {
            return new BigDecimal(one).compareTo(new BigDecimal(other));
        }
        return CursorTimes.parse(one)
                .filter(time -> isTime())
                .flatMap(time -> CursorTimes.parse(other).map(time::compareTo))
                .orElse(one.equals(other) ? 0 : 1);
    }

    /** The least {@linkplain CursorRange ordinal} beyond an edge, if the values have ordinals. */
    OptionalLong ordinal(@Nullable CursorBound bound) {
        if (bound == null) {
            return OptionalLong.of(CursorRange.FIRST);
        }
        Optional<BigDecimal> value = isTime()
                ? CursorTimes.parse(bound.value()).map(CursorRange::ordinal).map(BigDecimal::valueOf)
                : Optional.of(bound.value()).filter(NUMBER.asMatchPredicate()).map(BigDecimal::new);
        return value.map(number ->
                        bound.after() ? number.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE) : number)
                .map(CursorRange::ordinal)
                .orElse(OptionalLong.empty());
    }

    /** The place of a value that the user typed. */
    CursorBound startingAt(Session session, String typed) {
        return valueOf(typed)
                .filter(value -> accepts(session, value))
                .map(CursorBound::before)
                .orElseThrow(
                        () -> LandfallException.usage("--start-from must be a value of %s in %s, whose type is %s%s."
                                .formatted(
                                        model.name(),
                                        table.schema().path(),
                                        model.declaredType(),
                                        isTime() ? ", such as 2024-05-31 or 2024-05-31T18:00:00+02:00" : "")));
    }

    private Optional<String> valueOf(String typed) {
        if (isTime()) {
            return CursorTimes.parse(typed.strip()).map(time -> CursorTimes.format(time, kind()));
        }
        if (isNumber()) {
            return Optional.of(typed.strip())
                    .filter(NUMBER.asMatchPredicate())
                    .map(number -> new BigDecimal(number).stripTrailingZeros())
                    .filter(number -> !sql.integer() || number.scale() <= 0)
                    .map(BigDecimal::toPlainString);
        }
        return Optional.of(typed)
                .filter(text ->
                        kind() != TypeKind.UUID || UUID_TEXT.matcher(text).matches());
    }

    /** MySQL makes NULL of a constant that it cannot read. */
    private boolean accepts(Session session, String value) {
        return holds(() -> {
            String literal = sql.literal().apply(value);
            return comparesWith(session, literal)
                    && session.number("select case when " + literal + " is null then 0 else 1 end") == 1;
        });
    }

    private boolean comparesWith(Session session, String operand) {
        Rows none = Rows.all(table).where(expression() + " >= " + operand);
        return holds(() -> session.texts(none.orderedBy(List.of(sql)).select("1") + " limit 0")
                .isEmpty());
    }

    private static boolean holds(BooleanSupplier check) {
        try {
            return check.getAsBoolean();
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            return false;
        }
    }
}
