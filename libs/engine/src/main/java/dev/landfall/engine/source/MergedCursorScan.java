package dev.landfall.engine.source;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.ScanState;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Scans what is new in each part of a merged table. Its position is a JSON object that maps each part's label to that
 * part's position.
 */
record MergedCursorScan(MergedScan read, Map<String, Scan> parts, boolean ordered) implements Scan {
    static final String IN_TURN = "in turn";

    /** A part that has no position yet is read from the start. */
    static Scan of(List<Part> whole, TableSchema schema, List<String> notes, Cursor cursor) {
        String stored = cursor.position();
        JsonNode positions = JsonMapper.shared().readTree(stored == null || !stored.startsWith("{") ? "{}" : stored);
        Map<String, Scan> parts = new LinkedHashMap<>();
        List<Part> narrowed = new ArrayList<>();
        for (Part part : whole) {
            JsonNode position = positions.get(part.label());
            Scan since = part.call(read -> read.since(new Cursor(
                    read.schema().resolve(cursor.column(), "--cursor").name(),
                    position == null ? null : position.asString(),
                    cursor.startFrom(),
                    cursor.lookBack(),
                    cursor.ordered())));
            parts.put(part.label(), since);
            narrowed.add(new Part(part.label(), since));
        }
        return new MergedCursorScan(new MergedScan(narrowed, schema, notes), parts, cursor.ordered());
    }

    @Override
    public String position() {
        ObjectNode positions = JsonNodeFactory.instance.objectNode();
        parts.forEach((label, part) -> positions.put(label, part.position()));
        return positions.toString();
    }

    /** Each part stands at a place of its own. */
    @Override
    public CursorRange range() {
        return parts.values().stream()
                .map(Scan::range)
                .filter(CursorRange::restarted)
                .findFirst()
                .orElse(CursorRange.UNORDERED)
                .unordered();
    }

    @Override
    public long purge() {
        return parts.entrySet().stream()
                .mapToLong(part -> Part.naming(part.getKey(), part.getValue()::purge))
                .sum();
    }

    @Override
    public TableSchema schema() {
        return read.schema();
    }

    @Override
    public List<String> notes() {
        return read.notes();
    }

    @Override
    public Scan since(Cursor cursor) {
        throw new IllegalStateException(schema().path() + " is read by a cursor already");
    }

    @Override
    public boolean canResume(boolean apart) {
        return read.canResume(apart);
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        SplitPlan plan = read.split(hints);
        if (!ordered) {
            return plan;
        }
        ArrayNode bounds = JsonNodeFactory.instance.arrayNode();
        plan.splits().forEach(split -> bounds.add(split.bounds()));
        return new SplitPlan(
                List.of(new Split(1, bounds.toString(), "each shard in turn")), false, plan.estimatedRows());
    }

    @Override
    public SplitReader open(Split split) {
        if (!ordered) {
            return read.open(split);
        }
        List<String> bounds = JsonMapper.shared()
                .readTree(split.bounds())
                .valueStream()
                .map(JsonNode::asString)
                .toList();
        return read.inTurn(bounds);
    }

    @Override
    public ScanState exportState() {
        ScanState whole = read.exportState();
        Map<String, List<String>> facts = new HashMap<>(whole.facts());
        if (ordered) {
            facts.put(IN_TURN, List.of());
        }
        return new ScanState(facts, whole.parts());
    }

    @Override
    public RowBatch sample(int rows) {
        return read.sample(rows);
    }
}
