package dev.landfall.files.source;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.record.ReadSettings.DateOrder;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order of one table's files: by their dates, with those that have none first, and then by their names. Whether
 * 01-02-2026 begins with its day or its month is told by all the names together.
 */
final class FileOrder implements Comparator<String> {
    private static final Pattern EXTENSIONS = Pattern.compile("(?i)(\\.[a-z]+)?(\\.(gz|gzip|bz2|zip))?$");

    private final @Nullable DateOrder reading;
    private final @Nullable String ambiguity;

    // A sort asks for each name's keys many times.
    private final Map<String, LocalDate> dates = new HashMap<>();
    private final Map<String, String> counted = new HashMap<>();

    private final Comparator<String> order = Comparator.comparing(this::date)
            .thenComparing(name -> counted.computeIfAbsent(name, FileOrder::countedKey))
            .thenComparing(Comparator.naturalOrder());

    private FileOrder(@Nullable DateOrder reading, @Nullable String ambiguity) {
        this.reading = reading;
        this.ambiguity = ambiguity;
    }

    /** @param told holds where the names can be read either way */
    static FileOrder of(Stream<String> names, @Nullable DateOrder told) {
        List<String> yearLast = names.filter(name ->
                        YearLast.in(name).isPresent() && FileName.of(name).date() == null)
                .toList();
        List<DateOrder> possible = Stream.of(DateOrder.values())
                .filter(order -> yearLast.stream()
                        .allMatch(name -> yearLastDate(name, order).isPresent()))
                .toList();
        if (possible.size() < 2) {
            return new FileOrder(possible.isEmpty() ? null : possible.get(0), null);
        }
        List<List<String>> orders = possible.stream()
                .map(order ->
                        yearLast.stream().sorted(new FileOrder(order, null)).toList())
                .toList();
        boolean settled = told != null || orders.get(0).equals(orders.get(1));
        return new FileOrder(
                requireNonNullElse(told, DateOrder.DMY),
                settled
                        ? null
                        : IncrementBuilder.some(
                                orders.get(0).stream().distinct().toList()));
    }

    /** For a load in which a later file overwrites an earlier one. */
    void requireCertain() {
        if (ambiguity != null) {
            throw LandfallException.failed(
                    "The dates in the names of %s may begin with the day or with the month, so the newest is not known. Give %s dmy or mdy."
                            .formatted(ambiguity, FormatOptions.DATE_ORDER));
        }
    }

    boolean isDated(String name) {
        return !date(name).equals(LocalDate.MIN);
    }

    /** The earliest of all if it has none. */
    LocalDate date(String name) {
        return dates.computeIfAbsent(
                name,
                unused -> Optional.ofNullable(FileName.of(name).date())
                        .or(() -> Optional.ofNullable(reading).flatMap(order -> yearLastDate(name, order)))
                        .orElse(LocalDate.MIN));
    }

    private static Optional<LocalDate> yearLastDate(String name, DateOrder order) {
        return YearLast.in(name).flatMap(written -> written.date(order));
    }

    /** Without its extensions, a.csv comes before what is sent after it as a (1).csv or a-2.csv. */
    private static String countedKey(String name) {
        return FileName.counted(EXTENSIONS.matcher(name).replaceFirst(""));
    }

    @Override
    public int compare(String one, String other) {
        return order.compare(one, other);
    }
}
