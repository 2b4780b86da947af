package dev.landfall.formats.read;

import static java.util.stream.Collectors.joining;

import dev.landfall.formats.record.BadInput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what separates a file's fields: whatever gives the most of its first rows one and the same number of them. */
final class Separators {

    private static final List<String> USUAL = List.of("\t", ";", ",", "|", "\u0001");

    /** These count only where every row agrees, since they are more often part of a value. */
    private static final List<String> UNUSUAL = List.of("^", "~", "¦", "\u001f");

    private static final Pattern TOLD = Pattern.compile("(?i)\"?sep=(.)\"?(\\R|$)");
    private static final int ROWS = 200;

    /**
     * The rows that a separator gives one number of fields.
     *
     * @param unbroken the most of them that have no line without the separator among them
     * @param lines the line on which each of them ends
     * @param everyRow whether they are all the rows that there are
     * @param prose whether each of their separators has a space after it
     */
    private record Fit(
            String separator,
            int fields,
            int unbroken,
            List<Long> lines,
            boolean everyRow,
            boolean fromTheTop,
            boolean prose) {}

    private record Row(long line, int fields, boolean prose) {}

    private static final Comparator<Fit> BEST = Comparator.comparing(Fit::everyRow)
            .thenComparingInt(Fit::unbroken)
            .thenComparingInt(fit -> fit.lines().size())
            .thenComparing(Fit::fromTheTop)
            .thenComparingInt(Fit::fields);

    private Separators() {}

    /** The separator that a first line such as {@code sep=;} names. */
    static Optional<String> told(String start) {
        Matcher told = TOLD.matcher(start);
        return told.lookingAt() ? Optional.of(told.group(1)) : Optional.empty();
    }

    /** @param usual what the file's format suggests */
    static String of(String start, char quote, String usual) {
        if (usual.equals("\t") && start.contains("\t")) {
            return usual;
        }
        String table = withoutComments(start);
        List<Fit> fits = Stream.concat(USUAL.stream(), UNUSUAL.stream())
                .filter(separator -> table.contains(separator) && separator.charAt(0) != quote)
                // A quote that is never closed hides the rows after it, and would leave the choice to a value's commas.
                .flatMap(separator -> Stream.concat(
                        fits(table, separator, quote),
                        fits(table, separator, '\0').filter(fit -> fit.everyRow() && !startsQuoted(table, quote))))
                .filter(fit -> fit.everyRow() || (usual.equals(",") && USUAL.contains(fit.separator())))
                .toList();
        return fits.stream()
                .max(BEST)
                .map(best -> belowTitles(best, fits).separator())
                .orElse(usual);
    }

    private static boolean startsQuoted(String table, char quote) {
        return table.lines().limit(1).anyMatch(line -> line.indexOf(quote) >= 0);
    }

    /** Titles with commas in them can outnumber the rows of a short table that has another separator. */
    private static Fit belowTitles(Fit best, List<Fit> fits) {
        long last = best.lines().get(best.lines().size() - 1);
        Optional<Fit> below = fits.stream()
                .filter(fit -> !fit.separator().equals(best.separator())
                        && fit.lines().get(0) > last
                        && fit.unbroken() > 1
                        && !fit.prose()
                        && (best.prose() || fit.fields() >= best.fields()))
                .max(BEST);
        // The best separator may split the lines below its titles too, and into more fields than their decimal commas
        // do.
        if (below.isPresent()
                && fits.stream()
                        .anyMatch(fit -> fit.separator().equals(best.separator())
                                && fit.fields() > below.get().fields()
                                && fit.lines().containsAll(below.get().lines()))) {
            return best;
        } else if (below.isPresent() && !best.prose()) {
            throw new BadInput(
                    "its first lines are separated by %s and later ones by %s. Give the table's separator with --separator"
                            .formatted(
                                    shown(best.separator()), shown(below.get().separator())));
        }
        return below.orElse(best);
    }

    private static String shown(String separator) {
        return separator.equals("\t") ? "tab" : "'" + separator + "'";
    }

    /** Where all lines look like comments, they are the table. */
    private static String withoutComments(String start) {
        List<String> lines = start.lines().filter(line -> !line.isBlank()).toList();
        List<String> plain =
                lines.stream().filter(line -> !RowPatterns.isMarked(line)).toList();
        boolean mayLackHeader =
                plain.size() < 2 || Character.isDigit(plain.get(0).charAt(0));
        // The last comment above the data may be the header.
        int first = plain.isEmpty() ? 0 : lines.indexOf(plain.get(0));
        return (plain.isEmpty()
                        ? lines.stream()
                        : Stream.concat(
                                lines.subList(mayLackHeader ? Math.max(0, first - 1) : first, first).stream(),
                                plain.stream()))
                .limit(ROWS)
                .collect(joining("\n"));
    }

    /** Whether the lines have a space after each of their separators, but perhaps for those before a quote. */
    static boolean padded(String start, String separator, char quote) {
        String mark = Pattern.quote(String.valueOf(quote));
        Pattern quoted = Pattern.compile(mark + ".*?" + mark);
        Pattern tight = Pattern.compile(Pattern.quote(separator) + "(?! |$|" + mark + ")");
        List<Boolean> spaced = withoutComments(start)
                .lines()
                .filter(line -> line.contains(separator))
                .map(line -> quoted.matcher(line).replaceAll(Matcher.quoteReplacement(String.valueOf(quote))))
                .map(line -> !tight.matcher(line).find() && line.contains(separator + " "))
                .toList();
        // Titles have such spaces too, so the first lines do not decide it alone.
        return !spaced.isEmpty()
                && spaced.stream().limit(3).allMatch(line -> line)
                && spaced.stream().filter(line -> line).count() * 4 >= spaced.size() * 3L;
    }

    /** Counts fields without the parser, since a fault of quoting that ended the count would let a wrong separator win. */
    private static List<Row> rows(String table, String separator, char quote) {
        List<Row> rows = new ArrayList<>();
        long line = 0;
        int fields = 1;
        boolean prose = true;
        boolean quoted = false;
        boolean mayOpen = true;
        for (int at = 0; at <= table.length(); at++) {
            char next = at < table.length() ? table.charAt(at) : '\n';
            if (next == '\n' && (!quoted || at == table.length())) {
                rows.add(new Row(line, fields, prose));
                fields = 1;
                prose = true;
                mayOpen = true;
            } else if (quote != 0 && next == quote && (quoted || mayOpen)) {
                // A doubled quote closes the field and opens it again.
                quoted = !quoted;
            } else if (!quoted && next == separator.charAt(0)) {
                fields++;
                prose &= table.startsWith(" ", at + 1);
                mayOpen = true;
            } else if (!quoted && next != ' ') {
                mayOpen = false;
            }
            line += next == '\n' ? 1 : 0;
        }
        return rows;
    }

    private static Stream<Fit> fits(String table, String separator, char quote) {
        List<Row> rows = rows(table, separator, quote);
        return rows.stream()
                .map(Row::fields)
                .distinct()
                .filter(fields -> fields > 1)
                .flatMap(fields -> fit(rows, separator, fields).stream());
    }

    private static Optional<Fit> fit(List<Row> rows, String separator, int fields) {
        List<Row> alike = rows.stream().filter(row -> row.fields() == fields).toList();
        int unbroken = 0;
        int run = 0;
        int lacking = 0;
        for (Row row : rows.subList(rows.indexOf(alike.get(0)), rows.size())) {
            run = row.fields() == 1 ? 0 : row.fields() == fields ? run + 1 : run;
            lacking += row.fields() == 1 ? 1 : 0;
            unbroken = Math.max(unbroken, run);
        }
        int top = rows.get(0).fields();
        // A separator in a few values of a single column is none. Three rows of three fields are a table, even above a
        // long footer.
        if ((top != fields && alike.size() < 2)
                || (top == 1 && lacking * 3 > alike.size() && (fields < 3 || unbroken < 3))) {
            return Optional.empty();
        }
        return Optional.of(new Fit(
                separator,
                fields,
                unbroken,
                alike.stream().map(Row::line).toList(),
                alike.size() > 1 && alike.size() == rows.size(),
                top == fields,
                alike.stream().allMatch(Row::prose)));
    }
}
