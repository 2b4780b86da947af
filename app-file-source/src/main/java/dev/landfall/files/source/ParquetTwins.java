package dev.landfall.files.source;

import static java.util.Objects.requireNonNull;

import dev.landfall.formats.record.ReadSettings;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Keeps rows from being doubled where a folder has them both as Parquet and in another format, such as a CSV file and its
 * conversion. The format that a day has been loaded in counts, and for a new day the one that is not Parquet.
 */
final class ParquetTwins {
    private ParquetTwins() {}

    /** A table's files without the twins, which the notes are told of. */
    static List<ListedFile> without(List<ListedFile> files, ReadSettings settings, IncrementBuilder draft) {
        Set<String> loaded = draft.before().files().keySet();
        Set<Optional<LocalDate>> parquetDays = new HashSet<>();
        Set<Optional<LocalDate>> otherDays = new HashSet<>();
        for (String name : loaded) {
            FileName parts = FileName.of(name);
            (parts.isParquet(settings) ? parquetDays : otherDays).add(Optional.ofNullable(parts.date()));
        }
        Set<String> twins = new TreeSet<>();
        Map<Boolean, List<ListedFile>> fresh = files.stream()
                .filter(file -> !loaded.contains(file.name()))
                .collect(Collectors.partitioningBy(file -> file.isParquet(settings)));
        for (ListedFile file : requireNonNull(fresh.get(false))) {
            Optional<LocalDate> day = Optional.ofNullable(file.parts().date());
            if (parquetDays.contains(day)) {
                twins.add(file.name());
            } else {
                otherDays.add(day);
            }
        }
        for (ListedFile file : requireNonNull(fresh.get(true))) {
            Optional<LocalDate> day = Optional.ofNullable(file.parts().date());
            if (day.isEmpty() ? !otherDays.isEmpty() && !parquetDays.contains(day) : otherDays.contains(day)) {
                twins.add(file.name());
            }
        }
        if (!twins.isEmpty()) {
            draft.note(
                    "Left out, since the table is there in another format too: %s. To load them, end the source with their extension."
                            .formatted(IncrementBuilder.some(List.copyOf(twins))));
        }
        return files.stream().filter(file -> !twins.contains(file.name())).toList();
    }
}
