package dev.landfall.connector.option;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.schema.TablePath;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads options' values. Each parser throws {@link IllegalArgumentException} with what it expected. */
public final class Parsers {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms", ChronoUnit.MILLIS,
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);

    private Parsers() {}

    /** An empty value is most often a shell variable that was not set, so it never means "none". */
    public static String text(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("a value");
        }
        return text;
    }

    public static boolean truth(String text) {
        if (!text.matches("(?i)true|false")) {
            throw new IllegalArgumentException("true or false");
        }
        return Boolean.parseBoolean(text);
    }

    public static Function<String, Integer> between(int least, int most) {
        return text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
                throw new IllegalArgumentException("a whole number from " + least + " to " + most);
            }
            return Integer.valueOf(text);
        };
    }

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("a time such as 30s, 15m, 26h or 7d");
        }
        return Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
    }

    public static Charset charset(String text) {
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("an encoding such as UTF-8, GBK or windows-1252", e);
        }
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("a zone such as Asia/Shanghai, UTC or +08:00", e);
        }
    }

    /** A tab and other control characters are hard to type, so they can be spelt. */
    public static String unspelt(String text) {
        return text.matches("(?i)tab|\\\\t")
                ? "\t"
                : text.matches("\\\\u\\p{XDigit}{4}")
                        ? Character.toString(Integer.parseInt(text.substring(2), 16))
                        : text;
    }

    /** What stands between fields. */
    public static String separator(String text) {
        String separator = unspelt(text);
        if (!separator.matches("[^\\r\\n\"]+")) {
            throw new IllegalArgumentException("a text such as ; or tab or \\u0001");
        }
        return separator;
    }

    /** A number of bytes, in which a kB has 1024. */
    public static Function<String, Integer> size(int mostMegabytes) {
        return text -> {
            Matcher parts = Pattern.compile("(?i)(\\d{1,9}) ?([kmg])b").matcher(text);
            long bytes = parts.matches()
                    ? Long.parseLong(parts.group(1))
                            << (10 + 10 * "kmg".indexOf(parts.group(2).toLowerCase(Locale.ROOT)))
                    : 0;
            if (bytes == 0 || bytes > (long) mostMegabytes << 20) {
                throw new IllegalArgumentException("a size from 1kB to " + mostMegabytes + "MB");
            }
            return (int) bytes;
        };
    }

    /** Where to listen: a port on loopback, or an address and a port. */
    public static InetSocketAddress listener(String text) {
        Matcher parts = Pattern.compile("(?:(.+):)?(\\d{1,5})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) == 0 || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new IllegalArgumentException("a port such as 9464, or an address and a port such as 0.0.0.0:9464");
        }
        return InetSocketAddress.createUnresolved(
                requireNonNullElse(parts.group(1), "127.0.0.1"), Integer.parseInt(parts.group(2)));
    }

    public static <E extends Enum<E>> Function<String, E> choice(Class<E> type) {
        return new Choice<>(List.of(type.getEnumConstants()));
    }

    /** The words that a parser takes, if it is a choice. */
    public static List<String> choicesOf(Function<String, ?> parser) {
        return parser instanceof Choice<?> choice ? choice.words() : List.of();
    }

    private record Choice<E extends Enum<E>>(List<E> choices) implements Function<String, E> {
        List<String> words() {
            return choices.stream().map(Parsers::word).toList();
        }

        @Override
        public E apply(String text) {
            return choices.stream()
                    .filter(choice -> word(choice).equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("one of: " + String.join(", ", words())));
        }
    }

    /** A choice as users type it. */
    public static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Reads {@code schema.table} as SQL does: folded to lower case unless it is in double quotes. */
    public static TablePath tablePath(String text) {
        String part = "(\"(?:[^\"]|\"\")+\"|[^.\"]+)";
        Matcher parts = Pattern.compile("(?:" + part + "\\.)?" + part).matcher(text);
        if (parts.matches()) {
            TablePath path =
                    new TablePath(parts.group(1) == null ? "" : unquote(parts.group(1)), unquote(parts.group(2)));
            if (OdsNames.fits(path.schema()) && OdsNames.fits(path.name())) {
                return path;
            }
        }
        throw new IllegalArgumentException("schema.table, each of at most " + OdsNames.MAX_BYTES + " bytes");
    }

    /** Reads one name in the same way. */
    public static String identifier(String text) {
        TablePath path = tablePath(text);
        if (!path.schema().isEmpty()) {
            throw new IllegalArgumentException("a name with no dot");
        }
        return path.name();
    }

    private static String unquote(String identifier) {
        return identifier.startsWith("\"")
                ? identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"")
                : identifier.toLowerCase(Locale.ROOT);
    }
}
