package dev.landfall.formats.read;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds what separates a file's fields: whatever gives the most of its first rows one and the same number of them. */
final class Separators {

    private static final List<String> USUAL = List.of("\t", ";", ",", "|", "\u0001");
    private static final Pattern TOLD = Pattern.compile("(?i)\"?sep=(.)\"?\\R");
    private static final int ROWS = 200;

    private record Fit(String separator, long rows, int fields, boolean fromTheTop) {}

    private Separators() {}

    static String of(String start, char quote) {
        Matcher told = TOLD.matcher(start);
        if (told.lookingAt()) {
            return told.group(1);
        }
        return USUAL.stream()
                .map(separator -> fit(start, separator, quote))
                .filter(fit -> fit.fields() > 1)
                .max(Comparator.comparingLong(Fit::rows)
                        .thenComparing(Fit::fromTheTop)
                        .thenComparingInt(Fit::fields))
                .map(Fit::separator)
                .orElse(",");
    }

    /** Whether the first lines have a space after each of their separators, but perhaps for those before a quote. */
    static boolean padded(String start, String separator, char quote) {
        String mark = Pattern.quote(String.valueOf(quote));
        Pattern quoted = Pattern.compile(mark + ".*?" + mark);
        Pattern tight = Pattern.compile(Pattern.quote(separator) + "(?! |$|" + mark + ")");
        return start.lines()
                .filter(line -> line.contains(separator))
                .limit(3)
                .map(line -> quoted.matcher(line).replaceAll(Matcher.quoteReplacement(String.valueOf(quote))))
                .map(line -> !tight.matcher(line).find() && line.contains(separator + " "))
                .reduce(Boolean::logicalAnd)
                .orElse(false);
    }

    private static Fit fit(String start, String separator, char quote) {
        List<Integer> widths = new ArrayList<>();
        try {
            Iterator<CsvRecord> rows = CsvRow.parser(separator, quote)
                    .trimWhitespacesAroundQuotes(padded(start, separator, quote))
                    .ofCsvRecord(start)
                    .iterator();
            while (widths.size() < ROWS && rows.hasNext()) {
                widths.add(rows.next().getFieldCount());
            }
        } catch (CsvParseException e) {
            // The sample ends in a quoted field, or the quotes belong to another separator. The rows so far count.
            widths.add(1);
        }
        int top = widths.isEmpty() ? 0 : widths.get(0);
        return widths.stream().collect(Collectors.groupingBy(width -> width, Collectors.counting())).entrySet().stream()
                // A separator in a few values of a single column is none.
                .filter(alike -> alike.getKey() > 1 && (alike.getKey() == top || alike.getValue() >= 2))
                .filter(alike -> top > 1
                        || widths.subList(widths.indexOf(alike.getKey()), widths.size()).stream()
                                                .filter(width -> width == 1)
                                                .count()
                                        * 3
                                <= alike.getValue())
                .map(alike -> new Fit(separator, alike.getValue(), alike.getKey(), alike.getKey() == top))
                .max(Comparator.comparingLong(Fit::rows).thenComparing(Fit::fromTheTop))
                .orElse(new Fit(separator, 0, 1, false));
    }
}
