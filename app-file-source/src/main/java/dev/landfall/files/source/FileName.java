package dev.landfall.files.source;

import dev.landfall.filesystem.StorePath;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file's name says.
 *
 * @param stem without its extensions, its date and its number
 * @param spelledDate its date as it stands there; empty if it has none
 */
record FileName(
        String stem,
        @Nullable Format format,
        Packing packing,
        @Nullable LocalDate date,
        String spelledDate) {

    enum Packing {
        NONE,
        GZIP,
        BZIP2,
        ZIP
    }

    private static final Pattern DATE = Pattern.compile(
            "(?<!\\d)((?:19|20)\\d\\d)([-_./]?)(0[1-9]|1[0-2])\\2([0-3]\\d)(?:[T_ -]?\\d\\d(?:[-_.:]?\\d\\d){0,2}(?:\\.?\\d{3})?Z?)?(?!\\d)");
    private static final Pattern ROTATED = Pattern.compile("(?i)(?<=\\.(?:log|jsonl|ndjson))[-_.][\\d_.-]+$");
    private static final Pattern AGAIN = Pattern.compile("( ?)\\((\\d{1,4})\\)(?=\\.[^/]*$)");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    /** Spark's and Hadoop's parts: part-00000-3f2a9c1e-…-c000, part-r-00000. */
    private static final Pattern PART = Pattern.compile("^part-([mr]-\\d{5}|\\d{5}-.*)$");

    /** A key that sorts as people count: part_2 comes before part_10. */
    static String counted(String name) {
        return DIGITS.matcher(name)
                .replaceAll(number -> "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    }

    /** The path is from the source's folder, since a folder's name may have the date. */
    static FileName of(String path) {
        String name = StorePath.name(path);
        Packing packing = switch (extension(name)) {
            case "gz", "gzip" -> Packing.GZIP;
            case "bz2" -> Packing.BZIP2;
            case "zip" -> Packing.ZIP;
            default -> Packing.NONE;
        };
        name = ROTATED.matcher(packing == Packing.NONE ? name : bare(name)).replaceFirst("");
        Format format = Format.ofExtension(extension(name)).orElse(null);
        String meaning = DataSet.meaningOf(
                extension(name).matches("[a-z][a-z0-9]{0,6}") ? bare(name) : name, format == Format.PARQUET);
        String bare = PART.matcher(meaning).replaceFirst("");
        String stem = YearLast.replacedIn(DATE.matcher(bare).replaceAll("_"), "_")
                .replaceAll("(?i)(?<!\\d)20\\d\\d[-_ ]?(q[1-4]|w\\d\\d?)(?![a-z0-9])", "_")
                .replaceFirst("(?i)(^|[-_. ]+)((part[-_]?)?\\d+([-_ ]?of[-_ ]?\\d+)?[-_. ]*| ?\\(\\d+\\))+$", "")
                .replaceAll("^[-_. ]+|[-_. ]+$", "")
                .replaceAll("[-_. ]*_[-_. ]*", "_");
        // The digits of a name that a program has made up may spell a date by chance.
        MatchResult last = DATE.matcher(meaning.isEmpty() ? path.substring(0, path.lastIndexOf('/') + 1) : path)
                .results()
                .filter(found -> date(found) != null)
                .reduce((earlier, later) -> later)
                .orElse(null);
        return last == null
                ? new FileName(stem, format, packing, null, "")
                : new FileName(stem, format, packing, date(last), path.substring(last.start(), last.end(4)));
    }

    /** The names that a file would have if it were packed in another way, or not at all. */
    static List<String> otherPackings(String path) {
        String plain = path.replaceFirst("\\.(gz|bz2)$", "");
        return Stream.of(plain, plain + ".gz", plain + ".bz2")
                .filter(name -> !name.equals(path))
                .toList();
    }

    /** What a browser or a file manager had saved before it came to a name such as orders (2).csv, the latest first. */
    static List<String> savedBefore(String path) {
        Matcher again = AGAIN.matcher(path);
        return !again.find()
                ? List.of()
                : List.of(
                        again.replaceFirst("$1(" + (Integer.parseInt(again.group(2)) - 1) + ")"),
                        again.replaceFirst(""));
    }

    static String extension(String name) {
        return name.lastIndexOf('.') <= 0
                ? ""
                : name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }

    static String bare(String name) {
        return name.lastIndexOf('.') <= 0 ? name : name.substring(0, name.lastIndexOf('.'));
    }

    private static @Nullable LocalDate date(MatchResult found) {
        YearMonth month = YearMonth.of(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(3)));
        int day = Integer.parseInt(found.group(4));
        return month.isValidDay(day) ? month.atDay(day) : null;
    }

    boolean isParquet(ReadSettings settings) {
        return packing != Packing.ZIP && format(settings).equals(Optional.of(Format.PARQUET));
    }

    /** The format to read it in, if one is known. */
    Optional<Format> format(ReadSettings settings) {
        return Optional.ofNullable(settings.format())
                .or(() -> Optional.ofNullable(settings.pattern()).map(pattern -> Format.LINES))
                .or(() -> Optional.ofNullable(format));
    }
}
