package dev.landfall.files.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a file's name says beside its date, which may tell it from the other files of its day.
 *
 * @param words its runs of digits and of letters, in order, without its date, extensions, stamp, total and job
 * @param stamp its time of day or its version, where the spelling leaves no doubt, as a key that sorts; or empty
 * @param bareTime a number of 2, 4 or 6 digits just after the date, which is a time or a part's number; or empty
 * @param total the 3 of "1 of 3"; or 0
 * @param job the identifier that Spark puts after a part's number; or empty
 */
record PartName(String name, List<String> words, String stamp, String bareTime, int total, String job) {

    private static final String DATE = "\0";
    private static final Pattern EXTENSIONS = Pattern.compile("(\\.[a-z]+)?(\\.(gz|gzip|bz2|zip))?$");
    private static final Pattern SAVED_AGAIN = Pattern.compile(" ?\\(\\d{1,4}\\)$");
    private static final Pattern STAMP = Pattern.compile(
            "(?<=\0)(t\\d\\d([-_.:]?\\d\\d){0,2}|[-_ ]?([01]\\d|2[0-3])([-:.h][0-5]\\d|([-_.:][0-5]\\d){2}))(\\.?\\d{3})?z?(?!\\d)"
                    + "|(?<![a-z])(v|ver|version|rev|run|attempt)[-_ ]?\\d+|(?<![\\da-z])[1-9]\\d{8,}(?![\\da-z])");
    private static final Pattern BARE_TIME =
            Pattern.compile("(?<=\0)[-_ ]?(([01]\\d|2[0-3])([0-5]\\d){0,2})(?!\\d|[-_ ]?of[-_ ]?\\d)");
    private static final Pattern OF_TOTAL = Pattern.compile("(?<=\\d)[-_ ]?of[-_ ]?(\\d{1,6})(?!\\d)");

    private static final Pattern JOB = Pattern.compile("(?<=part-\\d{5})-((tid-\\d+-)?[0-9a-f-]{4,}?)(?=(-c\\d{3})?$)");
    private static final Pattern CALLED_A_PART = Pattern.compile(
            "(?is)(?<![a-z])(part|chunk|shard)[-_ .]?([mr]-)?\\d[^/]*$|\\d+[-_ ]?of[-_ ]?\\d[^/]*$|(?<![^/])\\d{6}_\\d(\\.[^/]*)?$");
    private static final Pattern WORD = Pattern.compile("\\d+|\\p{L}+|=");

    static PartName of(String name) {
        String date = FileName.of(name).spelledDate();
        String rest =
                (date.isEmpty() ? YearLast.replacedIn(name, DATE) : name.replace(date, DATE)).toLowerCase(Locale.ROOT);
        rest = SAVED_AGAIN.matcher(EXTENSIONS.matcher(rest).replaceFirst("")).replaceFirst("");
        String job = rest.matches(".*part-\\d{5}-c\\d{3}") ? "" : first(JOB, rest, "");
        rest = job.isEmpty() ? rest : JOB.matcher(rest).replaceAll("");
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
                total,
                job);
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
        return new PartName(name, rest, stamp + bareTime, "", total, job);
    }

    /** What a name that calls its file a part has in common with the other parts' names; empty for any other name. */
    static Optional<String> whole(String name) {
        Matcher part = CALLED_A_PART.matcher(name);
        return part.find()
                ? Optional.of(name.substring(0, part.start()).replaceAll("=[^/]*/", "=/"))
                : Optional.empty();
    }

    /** Spark and Hive write no file for a part that has no rows. */
    boolean maySkipNumbers() {
        return name.matches("(?s)(.*/)?(part-([mr]-)?\\d{5}.*|\\d{6}_\\d(\\..*)?)");
    }
}
