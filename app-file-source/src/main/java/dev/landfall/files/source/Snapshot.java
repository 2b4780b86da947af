package dev.landfall.files.source;

import static java.util.stream.Collectors.toMap;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.record.ReadSettings;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the files that replace a table: all parts of its newest snapshot, or none of them. */
final class Snapshot {

    private final Map<String, ListedFile> files;
    private final FileOrder inOrder;
    private final LoadedFiles loaded;
    private final FileSettings job;
    private final ReadSettings settings;
    private final @Nullable String current;

    /** @param current the last of the files that the table has now, if a replace gave it them */
    Snapshot(
            List<ListedFile> files,
            FileOrder inOrder,
            LoadedFiles loaded,
            FileSettings job,
            ReadSettings settings,
            @Nullable String current) {
        this.files = files.stream().collect(toMap(ListedFile::name, file -> file, (one, same) -> one));
        this.inOrder = inOrder;
        this.loaded = loaded;
        this.job = job;
        this.settings = settings;
        this.current = current;
    }

    /**
     * The files to load, in their order; none if the table has them already, or if any of them has to wait.
     *
     * @param single whether the user has named one file, which is then loaded even if it is older
     */
    List<ListedFile> due(boolean single, Readiness readiness, Consumer<String> notes) {
        Optional<ListedFile> newest = files.values().stream()
                .max(Comparator.<ListedFile, LocalDate>comparing(file -> inOrder.date(file.name()))
                        .thenComparing(file -> inOrder.isDated(file.name())
                                ? Instant.MIN
                                : file.entry().modified())
                        .thenComparing(ListedFile::name, inOrder));
        Optional<String> dataSet = newest.filter(file -> !single && job.sameDay() == null && file.isParquet(settings))
                .flatMap(file -> DataSet.of(file.name()));
        if (dataSet.isPresent() && !isOlderFolder(newest.orElseThrow().name(), dataSet)) {
            return dueParts(dataSet, readiness, notes);
        }
        if (newest.isEmpty()
                || (!single
                        && current != null
                        && inOrder.date(newest.get().name()).isBefore(inOrder.date(current)))) {
            return List.of();
        }
        DayParts parts = single
                ? new DayParts(List.of(newest.get().name()), null)
                : partsBeside(newest.get().name());
        List<ListedFile> here = parts.names().stream()
                .filter(files::containsKey)
                .map(files::get)
                .toList();
        boolean anyway = current == null
                || job.reloads()
                || (single && !newest.get().name().equals(current));
        List<ListedFile> news = here.stream()
                .filter(file -> anyway
                        || !loaded.isUnchanged(file)
                        || (loaded.wasPassedOver(file.name())
                                && (inOrder.isDated(file.name())
                                        || parts.names().contains(current))))
                .toList();
        if (news.isEmpty()
                || readiness.ready(here, notes).size() < here.size()
                || (!anyway && news.stream().allMatch(loaded::isOnlyTouched))) {
            return List.of();
        }
        return isWhole(parts, notes) ? here : List.of();
    }

    private boolean isOlderFolder(String newest, Optional<String> dataSet) {
        return current != null
                && !DataSet.of(current).equals(dataSet)
                && inOrder.date(newest).isBefore(inOrder.date(current));
    }

    /** A data set is the files that are there now, in all its partitions, since its writers remove those that they replace. */
    private List<ListedFile> dueParts(Optional<String> dataSet, Readiness readiness, Consumer<String> notes) {
        List<ListedFile> parts = files.values().stream()
                .filter(file -> DataSet.of(file.name()).equals(dataSet))
                .sorted(Comparator.comparing(ListedFile::name, inOrder))
                .toList();
        boolean anyway = current == null
                || job.reloads()
                || loaded.withRows().anyMatch(name -> !files.containsKey(name))
                || parts.stream().anyMatch(file -> loaded.wasPassedOver(file.name()));
        List<ListedFile> news =
                parts.stream().filter(file -> !loaded.isUnchanged(file)).toList();
        boolean due = (anyway || !news.isEmpty())
                && readiness.ready(parts, notes).size() == parts.size()
                && (anyway || !news.stream().allMatch(loaded::isOnlyTouched));
        return due ? parts : List.of();
    }

    /** Parts that have been loaded count even if they have been taken away since, or the table would lose their rows. */
    private DayParts partsBeside(String newest) {
        FileOptions.SameDay told = job.sameDay();
        boolean dated = inOrder.isDated(newest);
        Optional<String> whole = PartName.whole(newest);
        List<String> day = Stream.concat(
                        files.keySet().stream(),
                        dated && current != null
                                ? Stream.concat(loaded.withRows(), Stream.of(current))
                                : Stream.empty())
                .distinct()
                .filter(name -> inOrder.date(name).equals(inOrder.date(newest)))
                .filter(name -> dated
                        || told == FileOptions.SameDay.ALL
                        || (whole.isPresent() && PartName.whole(name).equals(whole)))
                .sorted(inOrder)
                .toList();
        if (!day.contains(newest) || told == FileOptions.SameDay.LAST) {
            return new DayParts(List.of(dated ? day.get(day.size() - 1) : newest), null);
        } else if (told == FileOptions.SameDay.ALL) {
            return new DayParts(
                    day.stream()
                            .filter(name -> FileName.otherPackings(name).stream()
                                    .noneMatch(other -> other.compareTo(name) > 0 && files.containsKey(other)))
                            .toList(),
                    null);
        }
        return DayParts.of(
                day,
                files.values().stream()
                        .collect(toMap(ListedFile::name, file -> file.entry().modified())));
    }

    private boolean isWhole(DayParts parts, Consumer<String> notes) {
        List<String> gone =
                parts.names().stream().filter(name -> !files.containsKey(name)).toList();
        if (!gone.isEmpty()) {
            throw LandfallException.failed(
                    "The snapshot has a new or changed part, but %s is no longer here, so the table would lose its rows. Put it back."
                            .formatted(IncrementBuilder.some(gone)));
        }
        String missing = parts.missing();
        if (missing == null) {
            return true;
        } else if (job.following() || job.timeout() != null) {
            notes.accept(missing + " The other parts wait for it.");
            return false;
        }
        throw LandfallException.failed("%s To load the files that are there, give %s all; for only the last, %s last."
                .formatted(missing, FileOptions.SAME_DAY, FileOptions.SAME_DAY));
    }
}
