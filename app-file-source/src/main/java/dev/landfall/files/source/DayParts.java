package dev.landfall.files.source;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.landfall.connector.error.LandfallException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of one day that together are its latest snapshot. Files that differ in a number are parts. Files that differ
 * in a time or a version are snapshots of their own, of which the last holds.
 *
 * @param missing a sentence that names a part which has not come; null if there is none
 */
record DayParts(List<String> names, @Nullable String missing) {

    /** Parts are written together. Files numbered 01, 02 that come further apart than this may be hourly snapshots. */
    private static final Duration HOURLY = Duration.ofMinutes(30);

    /**
     * @param day the names, in their order
     * @param modified the times of those that are still there
     * @throws LandfallException if the files may be parts as well as versions
     */
    static DayParts of(List<String> day, Map<String, Instant> modified) {
        List<PartName> files = day.stream().map(PartName::of).toList();
        if (files.stream()
                        .map(file -> List.of(file.words(), file.job()))
                        .distinct()
                        .count()
                > lastOfEach(files).size()) {
            // Two jobs have written the same part. The second may have added to the first, or have been its rerun.
            throw ambiguous(day);
        } else if (hasTimes(files, modified)) {
            files = files.stream().map(PartName::timed).toList();
        }
        List<PartName> parts = lastOfEach(latest(files));
        List<String> names = parts.stream().map(PartName::name).toList();
        List<Integer> differing = differingWords(parts);
        if (parts.size() > 1
                && (differing.isEmpty() || !differing.stream().allMatch(place -> isPartKey(parts, place)))) {
            throw ambiguous(names);
        }
        if (differing.size() > 1 && differing.stream().anyMatch(place -> isRunningNumber(parts, place))) {
            throw ambiguous(names);
        }
        return new DayParts(names, missing(parts, differing));
    }

    /** Whether numbers such as 06 and 18 after the date are times. Parts are counted from 0 or 1, in steps of one. */
    private static boolean hasTimes(List<PartName> files, Map<String, Instant> modified) {
        TreeSet<Long> numbers = files.stream()
                .filter(file -> !file.bareTime().isEmpty())
                .map(file -> Long.parseLong(file.bareTime()))
                .collect(toCollection(TreeSet::new));
        if (numbers.isEmpty()) {
            return false;
        }
        boolean hours = files.stream().allMatch(file -> file.bareTime().length() == 2);
        Long second = numbers.higher(numbers.first());
        boolean counts = second == null
                ? numbers.first() <= 1 && files.size() > 1
                : (hours ? numbers.first() <= 1 : numbers.first() < 10) && second - numbers.first() <= 2;
        boolean hourly = hours && cameHourly(files, modified);
        if (second != null && (counts ? hourly : second - numbers.first() == 1 && !hourly && !hasParts(files))) {
            throw ambiguous(files.stream().map(PartName::name).toList());
        }
        // Among parts, a number such as 24 is no time.
        return !counts
                && (second == null
                        || files.stream().noneMatch(file -> file.bareTime().isEmpty() && hasSameWords(file, files)));
    }

    /** Whether any two files have the same number, so that something else tells the parts apart. */
    private static boolean hasParts(List<PartName> files) {
        return files.stream().map(PartName::bareTime).distinct().count()
                < lastOfEach(files).size();
    }

    private static boolean hasSameWords(PartName file, List<PartName> files) {
        return file.stamp().isEmpty()
                && files.stream()
                        .anyMatch(other -> !other.bareTime().isEmpty()
                                && other.words().size() == file.words().size());
    }

    private static boolean cameHourly(List<PartName> files, Map<String, Instant> modified) {
        List<Instant> times = files.stream()
                .map(PartName::name)
                .filter(modified::containsKey)
                .map(modified::get)
                .sorted()
                .toList();
        return times.size() > 1
                && IntStream.range(1, times.size())
                        .allMatch(i ->
                                Duration.between(times.get(i - 1), times.get(i)).compareTo(HOURLY) >= 0);
    }

    /** The files of the last time or version; or all, if each part has the time at which it was written. */
    private static List<PartName> latest(List<PartName> files) {
        String last = files.stream().map(PartName::stamp).max(String::compareTo).orElseThrow();
        List<PartName> latest =
                files.stream().filter(file -> file.stamp().equals(last)).toList();
        List<PartName> all = lastOfEach(files);
        if (latest.size() == files.size() || lastOfEach(latest).size() == all.size()) {
            return latest;
        } else if (all.size() == files.size()) {
            return files;
        }
        // The last snapshot has fewer parts than an earlier one, or only some parts were sent again.
        throw ambiguous(files.stream().map(PartName::name).toList());
    }

    /** A part that is there twice, packed or saved again, counts once. */
    private static List<PartName> lastOfEach(List<PartName> files) {
        Map<List<String>, List<PartName>> byWords =
                files.stream().collect(groupingBy(PartName::words, LinkedHashMap::new, toCollection(ArrayList::new)));
        return byWords.values().stream()
                .map(alike -> alike.get(alike.size() - 1))
                .toList();
    }

    /** The places of the words in which names differ; none if they have not even as many words. */
    private static List<Integer> differingWords(List<PartName> parts) {
        int count = parts.get(0).words().size();
        return parts.stream().anyMatch(part -> part.words().size() != count)
                ? List.of()
                : IntStream.range(0, count)
                        .filter(place -> wordsAt(parts, place).size() > 1)
                        .boxed()
                        .toList();
    }

    private static List<String> wordsAt(List<PartName> parts, int place) {
        return parts.stream().map(part -> part.words().get(place)).distinct().toList();
    }

    /** A number, letters as {@code split} counts them, or the value of a folder such as region=eu. */
    private static boolean isPartKey(List<PartName> parts, int place) {
        List<String> words = wordsAt(parts, place);
        return isNumber(words)
                || (words.stream().anyMatch(word -> word.matches("(part|x)?a{1,3}"))
                        && words.stream().allMatch(word -> word.matches("(part|x)?[a-z]{1,3}")))
                || (place > 0 && wordsAt(parts, place - 1).equals(List.of("=")));
    }

    /** A number that is not counted from the start, such as an export's own, may tell snapshots apart. */
    private static boolean isRunningNumber(List<PartName> parts, int place) {
        List<String> words = wordsAt(parts, place);
        return isNumber(words)
                && !parts.get(0).maySkipNumbers()
                && words.stream().allMatch(word -> Long.parseLong(word) > 1);
    }

    private static boolean isNumber(List<String> words) {
        return words.stream().allMatch(word -> word.matches("\\d{1,18}"));
    }

    private static @Nullable String missing(List<PartName> parts, List<Integer> differing) {
        PartName one = parts.get(0);
        List<Long> numbers;
        if (differing.size() == 1 && isNumber(wordsAt(parts, differing.get(0)))) {
            numbers = wordsAt(parts, differing.get(0)).stream()
                    .map(Long::valueOf)
                    .sorted()
                    .toList();
        } else if (parts.size() == 1 && one.total() > 1) {
            numbers =
                    one.words().stream()
                            .filter(word -> isNumber(List.of(word)))
                            .reduce((a, b) -> b)
                            .map(Long::valueOf)
                            .stream()
                            .toList();
        } else {
            return null;
        }
        if (numbers.isEmpty() || (one.maySkipNumbers() && one.total() == 0)) {
            return null;
        }
        long first = Math.min(1, numbers.get(0));
        long last = Math.max(numbers.get(numbers.size() - 1), first + one.total() - 1);
        return LongStream.rangeClosed(first, last)
                .filter(number -> number - first >= numbers.size() || numbers.get((int) (number - first)) != number)
                .mapToObj(number -> "Part %s is missing beside %s."
                        .formatted(
                                number,
                                IncrementBuilder.some(
                                        parts.stream().map(PartName::name).toList())))
                .findFirst()
                .orElse(null);
    }

    private static LandfallException ambiguous(List<String> names) {
        return LandfallException.failed(
                "%s may be parts of one snapshot, or versions of it. Give %s all to load them together, or %s last to load only the last."
                        .formatted(IncrementBuilder.some(names), FileOptions.SAME_DAY, FileOptions.SAME_DAY));
    }
}
