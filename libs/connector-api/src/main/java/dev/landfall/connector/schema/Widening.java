package dev.landfall.connector.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which types hold which, without changing a value. */
public final class Widening {
    private static final int MAX_PRECISION = 1000;
    private static final int MICROSECOND_DIGITS = 6;
    private static final Set<TypeKind> CLOCKS =
            Set.of(TypeKind.TIME, TypeKind.LOCAL_DATETIME, TypeKind.INSTANT, TypeKind.INTERVAL);

    private Widening() {}

    /** A type that holds every value of both: the current one if it can, else the incoming one, else a wider one. */
    public static Optional<DataType> common(DataType current, DataType incoming) {
        if (holds(current, incoming)) {
            return Optional.of(current);
        }
        // A struct keeps the order of its fields, and gains the new ones at its end.
        if (holds(incoming, current) && !incoming.kind().isNested()) {
            return Optional.of(incoming);
        }
        if (current.kind().isNested() && current.kind() == incoming.kind()) {
            return commonMembers(current, incoming);
        }
        if (isExactNumber(current) && isExactNumber(incoming)) {
            int scale = Math.max(current.scale(), incoming.scale());
            int precision = Math.max(wholeDigits(current), wholeDigits(incoming)) + scale;
            return Optional.of(
                    precision > MAX_PRECISION ? DataType.of(TypeKind.DECIMAL) : DataType.decimal(precision, scale));
        }
        return Stream.of(current, incoming)
                .map(Widening::nextWider)
                .filter(wider -> holds(wider, current) && holds(wider, incoming))
                .findFirst();
    }

    /** Whether a column of the first type can take every value of the second. */
    public static boolean holds(DataType wide, DataType narrow) {
        TypeKind from = narrow.kind();
        if (wide.equals(narrow)) {
            return true;
        }
        if (wide.kind() == from && CLOCKS.contains(from)) {
            return fractionDigits(wide) >= fractionDigits(narrow);
        }
        return switch (wide.kind()) {
            case INT16, INT32, INT64 ->
                from.family() == TypeKind.Family.LONG
                        ? wholeDigits(narrow) <= wholeDigits(wide)
                        : from == TypeKind.DECIMAL && narrow.scale() <= 0 && wholeDigits(narrow) < wholeDigits(wide);
            case DECIMAL ->
                isExactNumber(narrow)
                        && (!wide.bounded()
                                || (wide.scale() >= narrow.scale() && wholeDigits(wide) >= wholeDigits(narrow)));
            case FLOAT32 -> from == TypeKind.INT16;
            case FLOAT64 -> from == TypeKind.INT16 || from == TypeKind.INT32 || from == TypeKind.FLOAT32;
            case CHAR, BYTES -> from == wide.kind() && fitsSize(wide, narrow);
            case VARCHAR, TEXT ->
                from.isText()
                        ? fitsSize(wide, narrow)
                        : from != TypeKind.BYTES && (!wide.bounded() || wide.size() >= textWidth(narrow));
            case JSON -> from == TypeKind.JSONB || from.isNested();
            case ARRAY, STRUCT, MAP ->
                from == wide.kind()
                        && narrow.members().stream()
                                .allMatch(member -> wide.indexOf(member.name()) >= 0
                                        && holds(wide.memberAt(wide.indexOf(member.name())), member.type()));
            case LOCAL_DATETIME -> from == TypeKind.DATE;
            default -> false;
        };
    }

    private static Optional<DataType> commonMembers(DataType current, DataType incoming) {
        List<DataType.Member> members = new ArrayList<>(current.members());
        for (DataType.Member member : incoming.members()) {
            int index = current.indexOf(member.name());
            if (index < 0) {
                members.add(member);
                continue;
            }
            Optional<DataType> type = common(current.memberAt(index), member.type());
            if (type.isEmpty()) {
                return type;
            }
            members.set(index, new DataType.Member(member.name(), type.get()));
        }
        return Optional.of(new DataType(current.kind(), DataType.UNBOUNDED, 0, "", members));
    }

    private static DataType nextWider(DataType type) {
        if (type.kind().isText()) {
            return DataType.of(TypeKind.TEXT);
        }
        return type.kind() == TypeKind.FLOAT32 ? DataType.of(TypeKind.FLOAT64) : type;
    }

    private static boolean fitsSize(DataType wide, DataType narrow) {
        return !wide.bounded() || (narrow.bounded() && narrow.size() <= wide.size());
    }

    private static boolean isExactNumber(DataType type) {
        return type.kind() == TypeKind.DECIMAL || type.kind().family() == TypeKind.Family.LONG;
    }

    private static int wholeDigits(DataType number) {
        return switch (number.kind()) {
            case INT16 -> 5;
            case INT32 -> 10;
            case INT64 -> 19;
            default -> number.bounded() ? number.size() - number.scale() : Short.MAX_VALUE;
        };
    }

    private static int textWidth(DataType type) {
        if (type.kind().family() == TypeKind.Family.LONG) {
            return wholeDigits(type) + 1;
        }
        return type.kind() == TypeKind.UUID ? 36 : Integer.MAX_VALUE;
    }

    private static int fractionDigits(DataType clock) {
        return clock.bounded() ? clock.size() : MICROSECOND_DIGITS;
    }
}
