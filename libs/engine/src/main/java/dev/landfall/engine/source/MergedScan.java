package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Scans a merged table. Each table that is merged into it is called a part, and each split of this scan is a split of
 * one part.
 */
final class MergedScan implements Scan {
    private final List<Part> parts;
    private final TableSchema schema;
    private final List<String> notes;
    private final String digest;

    MergedScan(List<Part> parts, TableSchema schema, List<String> notes) {
        this.parts = parts;
        this.schema = schema;
        this.notes = notes;
        this.digest = MergedModel.digest(parts);
    }

    @Override
    public TableSchema schema() {
        return schema;
    }

    @Override
    public List<String> notes() {
        return Stream.concat(notes.stream(), parts.stream().flatMap(part -> part.read().notes().stream()))
                .distinct()
                .toList();
    }

    @Override
    public Scan since(Cursor cursor) {
        return MergedCursorScan.of(parts, schema, notes, cursor);
    }

    @Override
    public boolean canResume(boolean apart) {
        return parts.stream().allMatch(part -> part.call(read -> read.canResume(apart)));
    }

    /**
     * The splits of the parts alternate in the plan, so that the channels work on different servers at the same time.
     */
    @Override
    public SplitPlan split(SplitHints hints) {
        Integer wanted = hints.splits();
        SplitHints each = new SplitHints(
                hints.channels(),
                wanted == null ? null : (wanted - 1) / parts.size() + 1,
                hints.splitKey(),
                hints.apart());
        List<SplitPlan> plans =
                parts.stream().map(part -> part.call(read -> read.split(each))).toList();
        int rounds = plans.stream().mapToInt(plan -> plan.splits().size()).max().orElseThrow();
        List<Split> splits = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < parts.size(); i++) {
                if (round < plans.get(i).splits().size()) {
                    Split own = plans.get(i).splits().get(round);
                    splits.add(new Split(
                            splits.size() + 1,
                            digest + " " + i + " " + own.number() + " " + own.bounds(),
                            parts.get(i).label().replaceAll("\\p{C}", "?") + ": " + own.description()));
                }
            }
        }
        return new SplitPlan(
                splits,
                plans.stream().allMatch(SplitPlan::resumable),
                plans.stream().mapToLong(SplitPlan::estimatedRows).sum());
    }

    @Override
    public SplitReader open(Split split) {
        return inTurn(List.of(split.bounds()));
    }

    /** Reads the splits with these bounds one after another, as one. */
    SplitReader inTurn(List<String> bounds) {
        return new PartsReader(schema, bounds.stream().map(this::locate).toList());
    }

    private PartsReader.Piece locate(String bounds) {
        String[] words = bounds.split(" ", 4);
        if (!words[0].equals(digest)) {
            throw LandfallException.failed(
                    "The shards of %s have changed since its splits were planned. Start over with --resume-within 0."
                            .formatted(schema.path()));
        }
        return new PartsReader.Piece(
                parts.get(Integer.parseInt(words[1])), new Split(Integer.parseInt(words[2]), words[3], ""));
    }

    @Override
    public ScanState exportState() {
        return new ScanState(
                Map.of("shards", List.of(digest)),
                parts.stream().map(part -> part.call(Scan::exportState)).toList());
    }

    @Override
    public Scan importState(ScanState state) {
        if (!state.fact("shards").contains(digest)) {
            throw LandfallException.retryable(
                    "The shards of " + schema.path() + " have changed since its splits were planned.");
        }
        MergedScan taken = new MergedScan(
                IntStream.range(0, parts.size())
                        .mapToObj(i -> new Part(
                                parts.get(i).label(),
                                parts.get(i).read().importState(state.parts().get(i))))
                        .toList(),
                schema,
                notes);
        return state.facts().containsKey(MergedCursorScan.IN_TURN)
                ? new MergedCursorScan(taken, Map.of(), true)
                : taken;
    }

    @Override
    public RowBatch sample(int rows) {
        RowBatchBuilder out = new RowBatchBuilder(schema);
        int missing = rows;
        for (int i = 0; i < parts.size() && missing > 0; i++) {
            int wanted = missing;
            RowBatch some = parts.get(i).call(read -> read.sample(wanted));
            new PartRows(parts.get(i), schema, rows - missing).add(some, out);
            missing -= some.size() + some.rejects().size();
        }
        return out.build();
    }
}
