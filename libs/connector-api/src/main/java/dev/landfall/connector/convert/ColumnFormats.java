package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The date formats and charsets that a user gave for columns. Other columns use ISO 8601 and UTF-8. */
public final class ColumnFormats {
    public static final ColumnFormats NONE = new ColumnFormats(List.of(), List.of(), null, false);

    private final List<Rule<DatePattern>> datePatterns;
    private final List<Rule<Charset>> charsets;
    private final @Nullable ZoneId zone;
    private final boolean loose;

    private ColumnFormats(
            List<Rule<DatePattern>> datePatterns, List<Rule<Charset>> charsets, @Nullable ZoneId zone, boolean loose) {
        this.zone = zone;
        this.loose = loose;
        this.datePatterns = datePatterns;
        this.charsets = charsets;
    }

    /**
     * Reads entries of the form {@code column=value} or {@code table.column=value}. Names match in any case, and {@code *}
     * stands for any characters. Where several match, a name without {@code *} wins, then one with a table, then the last.
     *
     * @throws LandfallException if an entry is malformed
     */
    public static ColumnFormats parse(List<String> dateFormats, List<String> charsets) {
        return new ColumnFormats(
                rules(dateFormats, "date format", "shipped=dd/MM/yyyy HH:mm", DatePattern::new),
                rules(charsets, "charset", "notes=ISO-8859-1", ColumnFormats::charsetNamed),
                null,
                false);
    }

    /** Date formats for the columns of these names. */
    public static ColumnFormats ofDates(Map<String, DatePattern> patterns) {
        List<Rule<DatePattern>> rules = patterns.entrySet().stream()
                .map(column -> new Rule<>(column.getKey(), column.getValue()))
                .toList();
        return new ColumnFormats(rules, List.of(), null, false);
    }

    /** These formats, where a time without a zone counts as in this one, and an instant's text is such a time. */
    public ColumnFormats inZone(@Nullable ZoneId local) {
        return new ColumnFormats(datePatterns, charsets, local, loose);
    }

    /** These formats, where text such as 20260131, 2026-1-31 and 1.0 may be a date or a whole number. */
    public ColumnFormats loose(boolean allowed) {
        return new ColumnFormats(datePatterns, charsets, zone, allowed);
    }

    boolean hasZone() {
        return zone != null;
    }

    WallClock clock() {
        return zone == null ? WallClock.UTC : new WallClock(zone);
    }

    boolean isLoose() {
        return loose;
    }

    public @Nullable DatePattern datePattern(TablePath table, String column) {
        return find(datePatterns, table, column).orElse(null);
    }

    Charset charset(TablePath table, String column) {
        return find(charsets, table, column).orElse(UTF_8);
    }

    private static Charset charsetNamed(String name) {
        Charset charset;
        try {
            charset = Charset.forName(name.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("no charset has that name", e);
        }
        if (!charset.canEncode()) {
            throw new IllegalArgumentException("it guesses among several charsets");
        }
        return charset;
    }

    private static <T> List<Rule<T>> rules(
            List<String> entries, String what, String example, Function<String, T> reader) {
        List<Rule<T>> rules = new ArrayList<>();
        for (String entry : entries) {
            String[] sides = entry.split("=", 2);
            try {
                if (sides.length < 2 || sides[0].isBlank() || sides[1].isBlank()) {
                    throw new IllegalArgumentException("it needs a column, = and a value");
                }
                rules.add(new Rule<>(sides[0].strip(), reader.apply(sides[1])));
            } catch (IllegalArgumentException e) {
                throw LandfallException.usage("The %s \"%s\" cannot be used: %s. Write it like %s."
                        .formatted(what, entry, e.getMessage(), example));
            }
        }
        rules.sort(Comparator.comparingInt(Rule::rank));
        return List.copyOf(rules);
    }

    private static <T> Optional<T> find(List<Rule<T>> rules, TablePath table, String column) {
        return rules.stream()
                .filter(rule -> rule.matches(table, column))
                .reduce((weaker, stronger) -> stronger)
                .map(Rule::value);
    }

    private record Rule<T>(String name, T value) {
        int rank() {
            return (name.contains("*") ? 0 : 2) + (name.contains(".") ? 1 : 0);
        }

        boolean matches(TablePath table, String column) {
            Predicate<String> glob = Pattern.compile(
                            Stream.of(name.split("\\*+", -1))
                                    .map(Pattern::quote)
                                    .collect(joining(".*")),
                            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                    .asMatchPredicate();
            long dots = name.chars().filter(letter -> letter == '.').count();
            return glob.test(column)
                    || (dots > 0 && glob.test(table.name() + "." + column))
                    || (dots > 1 && glob.test(table + "." + column));
        }
    }
}
