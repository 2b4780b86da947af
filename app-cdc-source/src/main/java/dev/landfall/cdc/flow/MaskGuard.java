package dev.landfall.cdc.flow;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.transform.ExcludedColumns;
import dev.landfall.transform.Transforms;
import dev.landfall.transform.UnmatchedSteps;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps a masked or excluded column from reaching the target because its table or the column itself was renamed.
 * {@link Tables} asks it before each rename and each copy. One instance serves all of a capture's connections.
 */
final class MaskGuard {
    private final UnmatchedSteps masks;
    private final ExcludedColumns excluded;
    private final boolean any;
    private Set<TablePath> listed = Set.of();

    /** The names that the source has had since the start, and has no more. */
    private final Set<TablePath> vanished = new HashSet<>();

    MaskGuard(Options options) {
        Transforms transforms = new Transforms(options);
        this.masks = transforms.unmatchedSteps();
        this.excluded = ExcludedColumns.of(options);
        this.any = transforms.conceals() || !excluded.patterns().isEmpty();
    }

    /** Takes the names that the source has now. */
    void see(Set<TablePath> names) {
        if (any) {
            vanished.addAll(listed);
            vanished.removeAll(names);
            listed = names;
        }
    }

    /** Fails if a rename that is known for certain takes a column out of reach of its rule. */
    void checkRename(TableSchema table, TablePath name) {
        masks.checkStaysMasked(table, name);
        excluded.checkStayOut(table, name);
    }

    /**
     * Returns why a table that is about to be copied may have concealed values under a name that no rule matches.
     *
     * @param known every table of the checkpoint, even if it is gone
     */
    Optional<String> suspicion(
            CapturedTable<?> table, TableSchema found, Collection<? extends CapturedTable<?>> known) {
        if (!any || table.provenance() == TableState.Provenance.VOUCHED) {
            return Optional.empty();
        }
        return ofColumn(table.lastColumns(), found).or(() -> ofTable(table, found, known));
    }

    /** An online schema tool renames a column in a table that is not captured. */
    private Optional<String> ofColumn(List<String> before, TableSchema found) {
        Predicate<String> hidden = column -> hides(found.path(), column);
        return before.stream()
                .filter(column -> found.column(column).isEmpty())
                .filter(hidden)
                .findFirst()
                .flatMap(gone -> found.columnNames().stream()
                        .filter(column -> !before.contains(column))
                        .filter(hidden.negate())
                        .findFirst()
                        .map(come ->
                                "Its column %s, which is masked or left out, is gone, and %s is new. If that is the same one, add the same rule for it."
                                        .formatted(gone, come)));
    }

    private Optional<String> ofTable(
            CapturedTable<?> table, TableSchema found, Collection<? extends CapturedTable<?>> known) {
        boolean newcomer = table.provenance() == TableState.Provenance.NEWCOMER
                || (!table.lastColumns().isEmpty() && !table.lastColumns().containsAll(found.columnNames()));
        Map<TablePath, List<String>> others = new TreeMap<>();
        vanished.forEach(name -> others.put(name, List.of()));
        known.stream()
                .filter(other -> newcomer || !listed.contains(other.path()))
                .forEach(other -> others.put(other.path(), other.lastColumns()));
        return others.entrySet().stream()
                .flatMap(other -> exposedColumn(other.getKey(), other.getValue(), found, newcomer ? 2 : 3).stream()
                        .map(column ->
                                "It may be %s under a new name, or a copy of it, whose column %s is masked or left out. If it is, add the same rule for this name."
                                        .formatted(other.getKey(), column)))
                .findFirst();
    }

    /**
     * Returns the column that would be exposed if the found table were the old one under a new name. There are three
     * signs that it is: the old name is gone, the table has most of the old columns, and it has that very column.
     */
    private Optional<String> exposedColumn(TablePath old, List<String> oldColumns, TableSchema found, int signsNeeded) {
        long shared = oldColumns.stream()
                .filter(column -> found.columnNames().stream().anyMatch(column::equalsIgnoreCase))
                .count();
        int signs = (listed.contains(old) ? 0 : 1) + (2 * shared > oldColumns.size() ? 1 : 0);
        Stream<String> columns = signs >= signsNeeded
                ? Stream.concat(found.columnNames().stream(), oldColumns.stream())
                : signs + 1 == signsNeeded ? found.columnNames().stream() : Stream.empty();
        return columns.filter(column -> hides(old, column) && !hides(found.path(), column))
                .findFirst();
    }

    private boolean hides(TablePath table, String column) {
        return masks.conceals(table, column) || excluded.has(table, column);
    }
}
