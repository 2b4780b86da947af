package dev.landfall.verify;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.row.Reject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts findings, and keeps as examples the few rows of each finding that have the smallest keys. Thread-safe. */
final class FindingCounter {
    /** More are kept than are shown, because the second read may turn some into other findings. */
    private static final int KEPT = 10 * Findings.EXAMPLES;

    private record Sample(String order, String key, SuspectKey suspect) {}

    private static final Comparator<Sample> ORDER =
            Comparator.comparing(Sample::order).thenComparing(Sample::key);

    private final ComparedColumns comparedColumns;
    private final Map<Finding, Long> counts = new EnumMap<>(Finding.class);
    private final Map<Finding, TreeSet<Sample>> samples = new EnumMap<>(Finding.class);
    private final Map<SuspectKey, long[]> sourceColumns = new HashMap<>();
    private final Map<SuspectKey, List<String>> differingColumns = new HashMap<>();
    private final List<Findings.Example> rejected = new ArrayList<>();

    FindingCounter(ComparedColumns comparedColumns) {
        this.comparedColumns = comparedColumns;
    }

    synchronized void count(Finding finding, long rows) {
        counts.merge(finding, rows, Long::sum);
    }

    synchronized void rejectedNow(Reject reject) {
        count(Finding.REJECTED, 1);
        if (rejected.size() < Findings.EXAMPLES) {
            rejected.add(new Findings.Example(
                    Finding.REJECTED,
                    reject.key().isEmpty() ? "(no key)" : reject.key(),
                    Stream.ofNullable(reject.column()).toList()));
        }
    }

    synchronized void inSource(SuspectKey suspect, HashedRow row) {
        if (offer(suspect, row) && suspect.difference(comparedColumns.keyed()) == Finding.DIFFERENT) {
            sourceColumns.put(suspect, row.columnHashes());
        }
    }

    /** Comes after the source's rows. */
    synchronized void inTarget(SuspectKey suspect, HashedRow row) {
        long[] source = sourceColumns.get(suspect);
        if (source != null) {
            long[] target = row.columnHashes();
            differingColumns.put(
                    suspect,
                    IntStream.range(0, source.length)
                            .filter(column -> source[column] != target[column])
                            .mapToObj(comparedColumns.schema().columnNames()::get)
                            .toList());
        } else if (!suspect.isInSource()) {
            offer(suspect, row);
        }
    }

    private boolean offer(SuspectKey suspect, HashedRow row) {
        TreeSet<Sample> least =
                samples.computeIfAbsent(suspect.explained(comparedColumns.keyed()), finding -> new TreeSet<>(ORDER));
        String order = row.order();
        if (least.size() == KEPT && order.compareTo(least.last().order()) >= 0) {
            return false;
        }
        Sample sample = new Sample(order, row.keyText(), suspect);
        boolean added = least.add(sample);
        if (least.size() > KEPT) {
            SuspectKey dropped = requireNonNull(least.pollLast()).suspect();
            sourceColumns.remove(dropped);
            differingColumns.remove(dropped);
        }
        return added;
    }

    synchronized Findings findings(long sourceRows, long targetRows) {
        List<Findings.Example> all = Stream.concat(
                        samples.values().stream()
                                .flatMap(Set::stream)
                                .sorted(ORDER)
                                .map(sample -> new Findings.Example(
                                        sample.suspect().verdict(comparedColumns.keyed()),
                                        sample.key(),
                                        differingColumns.getOrDefault(sample.suspect(), List.of()))),
                        rejected.stream())
                .toList();
        List<Findings.Example> first = Stream.of(Finding.values())
                .flatMap(finding -> all.stream()
                        .filter(example -> example.finding() == finding)
                        .limit(Findings.EXAMPLES))
                .toList();
        return new Findings(sourceRows, targetRows, Map.copyOf(counts), first);
    }
}
