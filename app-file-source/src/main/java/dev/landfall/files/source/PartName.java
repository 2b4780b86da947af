package dev.landfall.files.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What a file's name says beside its date, which may tell it from the other files of its day.
 *
 * @param words its runs of digits and of letters, in order, without its date and extensions, and without what follows
 * @param stamp its time of day or its version, where the spelling leaves no doubt, as a key that sorts; or empty
 * @param bareTime a number of 2, 4 or 6 digits just after the date, which is a time or a part's number; or empty
 * @param total the 3 of "1 of 3"; or 0
 */
record PartName(String name, List<String> words, String stamp, String bareTime, int total) {

    private static final String DATE = "\0";
    private static final Pattern EXTENSIONS = Pattern.compile("(\\.[a-z]+)?(\\.(gz|gzip|bz2|zip))?$");
    private static final Pattern SAVED_AGAIN = Pattern.compile(" ?\\(\\d{1,4}\\)$");
    private static final Pattern STAMP = Pattern.compile(
            "(?<=\0)(t\\d\\d([-_.:]?\\d\\d){0,2}|[-_ ]?([01]\\d|2[0-3])([-:.h][0-5]\\d|([-_.:][0-5]\\d){2}))(\\.?\\d{3})?z?(?!\\d)"
                    + "|(?<![a-z])(v|ver|version|rev)[-_ ]?\\d+|(?<![\\da-z])[1-9]\\d{8,}(?![\\da-z])");
    private static final Pattern BARE_TIME =
            Pattern.compile("(?<=\0)[-_ ]?(([01]\\d|2[0-3])([0-5]\\d){0,2})(?!\\d|[-_ ]?of[-_ ]?\\d)");
    private static final Pattern OF_TOTAL = Pattern.compile("(?<=\\d)[-_ ]?of[-_ ]?(\\d{1,6})(?!\\d)");

    /** Spark names the parts of one job alike, with the job's identifier after the part's number. */
    private static final Pattern JOB =
            Pattern.compile("(?<=part-\\d{5})-(tid-\\d+-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private static final Pattern WORD = Pattern.compile("\\d+|\\p{L}+|=");

    static PartName of(String name) {
        String date = FileName.of(name).spelledDate();
        String rest =
                (date.isEmpty() ? YearLast.replacedIn(name, DATE) : name.replace(date, DATE)).toLowerCase(Locale.ROOT);
        rest = SAVED_AGAIN.matcher(EXTENSIONS.matcher(rest).replaceFirst("")).replaceFirst("");
        rest = JOB.matcher(rest).replaceAll("");
        int total = Integer.parseInt(first(OF_TOTAL, rest, "0"));
        String stamp = String.join(
                "",
                STAMP.matcher(rest)
                        .results()
                        .map(found -> FileName.counted(found.group()))
                        .toList());
        rest = STAMP.matcher(rest).replaceAll("");
        return new PartName(
                name,
                WORD.matcher(OF_TOTAL.matcher(rest).replaceAll(""))
                        .results()
                        .map(MatchResult::group)
                        .toList(),
                stamp,
                stamp.isEmpty() ? first(BARE_TIME, rest, "") : "",
                total);
    }

    private static String first(Pattern pattern, String text, String otherwise) {
        return pattern.matcher(text)
                .results()
                .findFirst()
                .map(found -> found.group(1))
                .orElse(otherwise);
    }

    /** The same name, with its bare number taken for a time. */
    PartName timed() {
        List<String> rest = new ArrayList<>(words);
        rest.remove(bareTime);
        return new PartName(name, rest, stamp + bareTime, "", total);
    }

    /** Whether the name itself says that the file is a part, even where it has no date. */
    boolean isCalledAPart() {
        return total > 0
                || name.matches("(?is)(.*[^a-z])?(part|chunk|shard)[-_ .]?([mr]-)?\\d.*|(.*/)?\\d{6}_\\d(\\..*)?");
    }

    /** Spark and Hive write no file for a part that has no rows. */
    boolean maySkipNumbers() {
        return name.matches("(?s)(.*/)?(part-([mr]-)?\\d{5}.*|\\d{6}_\\d(\\..*)?)");
    }
}
