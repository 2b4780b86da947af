package dev.landfall.transform;

import dev.landfall.connector.row.Value;
import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** DataX's filter, which drops the rows that match. */
record DataxFilter(StepText text, String operator, String operand, ZoneId zone) {
    static Step of(StepText text) {
        ColumnName column = text.column();
        String operator = text.choice("an operator", "like", "not like", ">", "<", ">=", "<=", "=", "==", "!=")
                .toLowerCase(Locale.ROOT);
        String operand = text.text("a value");
        if (operand.isEmpty()) {
            throw text.wrong("its value cannot be empty");
        } else if (operator.endsWith("like")) {
            Steps.regex(text, operand);
        }
        try {
            ZoneId zone = text.hasMore() ? ZoneId.of(text.text("a zone")) : ZoneOffset.UTC;
            return new Step.Match(text, column, new DataxFilter(text, operator, operand, zone)::test);
        } catch (DateTimeException e) {
            throw text.wrong("its zone must be such as UTC or Asia/Shanghai");
        }
    }

    private Step.Test test(Field field) {
        boolean dropsNull = switch (operator) {
            case "not like" -> true;
            case "=", "==" -> operand.equalsIgnoreCase("null");
            case "!=" -> !operand.equalsIgnoreCase("null");
            default -> false;
        };
        Predicate<Value> drops = operator.endsWith("like") ? like(field) : compares(field);
        return value -> !(value == null ? dropsNull : drops.test(value));
    }

    private Predicate<Value> like(Field field) {
        Function<Value, String> asText = field.text();
        Pattern pattern = Pattern.compile(operand);
        return value -> pattern.matcher(new BoundedText(asText.apply(value))).matches() == operator.equals("like");
    }

    private Predicate<Value> compares(Field field) {
        ToDoubleFunction<Value> order = order(field);
        return value -> {
            double sign = order.applyAsDouble(value);
            return switch (operator) {
                case ">" -> sign > 0;
                case "<" -> sign < 0;
                case ">=" -> sign >= 0;
                case "<=" -> sign <= 0;
                case "!=" -> sign != 0;
                default -> sign == 0;
            };
        };
    }

    /** The sign of a value less the operand; NaN where they have no order. */
    private ToDoubleFunction<Value> order(Field field) {
        DataType type = field.column().type();
        TypeKind kind = type.kind();
        boolean numeric = kind.family() == TypeKind.Family.DOUBLE
                || kind.family() == TypeKind.Family.LONG
                || kind.family() == TypeKind.Family.DATE;
        if (!numeric) {
            Function<Value, String> asText = field.text();
            return value -> asText.apply(value).compareTo(operand);
        } else if (operand.equalsIgnoreCase("null") && operator.matches("[=!]=?")) {
            return value -> Double.NaN;
        }
        try {
            if (kind.family() == TypeKind.Family.DOUBLE) {
                double bound = Double.parseDouble(operand);
                return value -> {
                    double number = Double.parseDouble(value.text(type));
                    return number == bound ? 0 : number - bound;
                };
            }
            long bound = Long.parseLong(operand);
            return value -> Long.compare(
                    kind.family() == TypeKind.Family.LONG ? Long.parseLong(value.text(type)) : millis(value.as(type)),
                    bound);
        } catch (NumberFormatException e) {
            throw text.wrong("%s is compared as a number%s, and %s is not one of its kind"
                    .formatted(
                            field.column().name(),
                            kind.family() == TypeKind.Family.DATE ? " of milliseconds" : "",
                            operand));
        }
    }

    private long millis(ValueGetters value) {
        if (!value.isFinite(0)) {
            return (long) value.getNonFinite(0);
        }
        if (value.type(0).kind() == TypeKind.INSTANT) {
            return value.getInstant(0).toEpochMilli();
        }
        LocalDateTime local = switch (value.type(0).kind()) {
            case DATE -> value.getDate(0).atStartOfDay();
            case TIME -> LocalDate.EPOCH.atStartOfDay().plus(value.getMicrosOfDay(0), ChronoUnit.MICROS);
            default -> value.getDateTime(0);
        };
        return local.atZone(zone).toInstant().toEpochMilli();
    }
}
