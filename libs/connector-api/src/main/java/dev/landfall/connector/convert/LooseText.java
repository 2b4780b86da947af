package dev.landfall.connector.convert;

import dev.landfall.connector.schema.TypeKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Respells numbers and dates that have only one meaning, so that a strict parser takes them. */
final class LooseText {
    private static final Pattern WHOLE = Pattern.compile("([+-]?\\d++)\\.0*+");
    private static final Pattern COMPACT_DAY = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
    private static final Pattern CLOCK_OR_CALENDAR =
            Pattern.compile("(?:\\d{4}-\\d\\d?-\\d\\d? ?)?(?:\\d\\d?:\\d\\d?:\\d\\d?)?");
    private static final Pattern LONE_DIGIT = Pattern.compile("(?<!\\d)\\d(?!\\d)");

    private LooseText() {}

    static String tidy(TypeKind kind, String text) {
        if (kind.family() == TypeKind.Family.LONG) {
            Matcher whole = WHOLE.matcher(text);
            return whole.matches() ? whole.group(1) : text;
        } else if (kind.family() != TypeKind.Family.DATE) {
            return text;
        }
        Matcher compact = COMPACT_DAY.matcher(text);
        if (compact.matches()) {
            return compact.replaceFirst("$1-$2-$3");
        }
        return CLOCK_OR_CALENDAR.matcher(text).matches()
                ? LONE_DIGIT.matcher(text).replaceAll("0$0")
                : text;
    }
}
