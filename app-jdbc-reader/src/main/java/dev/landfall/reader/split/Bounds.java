package dev.landfall.reader.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.Split;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;

/**
 * Which rows a split has. Bounds are stored as names and values, never as SQL, so that a ledger's content cannot inject
 * SQL into a query.
 */
public sealed interface Bounds {
    record Whole() implements Bounds {}

    /** From one key up to, but not including, another. An empty bound leaves that end open. No NULL is in a range. */
    record Range(List<String> columns, List<String> from, List<String> to) implements Bounds {}

    record Nulls(String column) implements Bounds {}

    /** The split has whichever batches its reader takes from one shared query. */
    record Share(String stream) implements Bounds {}

    default Split toSplit(int number) {
        if (this instanceof Range range) {
            String key = show(range.columns());
            String description = range.from().isEmpty() && range.to().isEmpty()
                    ? key + " is not null"
                    : (range.from().isEmpty() ? "" : show(range.from()) + " <= ")
                            + key
                            + (range.to().isEmpty() ? "" : " < " + show(range.to()));
            return new Split(
                    number,
                    String.join(" ", "range", pack(range.columns()), pack(range.from()), pack(range.to())),
                    description);
        } else if (this instanceof Nulls nulls) {
            List<String> column = List.of(nulls.column());
            return new Split(number, "nulls " + pack(column), show(column) + " is null");
        } else if (this instanceof Share share) {
            return new Split(number, "share " + share.stream(), "a share of one read");
        }
        return new Split(number, "whole", "all rows");
    }

    static Bounds of(Split split) {
        String[] words = split.bounds().split(" ", -1);
        return switch (words[0] + "/" + words.length) {
            case "whole/1" -> new Whole();
            case "range/4" -> new Range(unpack(words[1]), unpack(words[2]), unpack(words[3]));
            case "nulls/2" -> new Nulls(unpack(words[1]).get(0));
            case "share/2" -> new Share(words[1]);
            default -> throw LandfallException.failed("The stored bounds of split " + split.number() + " are damaged.");
        };
    }

    private static String pack(List<String> values) {
        return values.stream().map(value -> URLEncoder.encode(value, UTF_8)).collect(joining(",", "(", ")"))
                + values.size();
    }

    private static List<String> unpack(String packed) {
        int end = packed.lastIndexOf(')');
        return Arrays.stream(packed.substring(1, end).split(",", -1))
                .limit(Integer.parseInt(packed.substring(end + 1)))
                .map(value -> URLDecoder.decode(value, UTF_8))
                .toList();
    }

    /** Short, and with nothing that a terminal would act on. */
    private static String show(List<String> values) {
        String text = values.stream()
                .map(value -> value.replaceAll("\\p{C}", "?").replaceFirst("(?s)^(.{40}).+", "$1..."))
                .collect(joining(", "));
        return values.size() == 1 ? text : "(" + text + ")";
    }
}
