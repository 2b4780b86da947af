package dev.landfall.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Converts the rows and rejects of one part to the merged table's schema. Not thread-safe. */
final class PartRows {
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    private final String label;
    private final long before;
    private final byte[] packedLabel;
    private final TableSchema merged;
    private final Map<String, String> names;
    private final RowConverter converter;

    /** For each merged column except {@code _shard}, its place among the part's columns, or -1 if the part lacks it. */
    private final int[] places;

    private int zeroDates;

    /** @param before how many rows of other parts the same read has had */
    PartRows(Part part, TableSchema merged, long before) {
        this.before = before;
        this.label = part.label();
        this.packedLabel = label.getBytes(UTF_8);
        this.merged = merged;
        this.names = MergedModel.names(part.read().schema(), merged);
        List<String> own = List.copyOf(names.values());
        this.converter = RowConverter.between(
                part.read().schema(),
                own.stream()
                        .map(name -> merged.column(name).orElseThrow().type())
                        .toList(),
                ColumnFormats.NONE);
        this.places = merged.columnNames().stream()
                .limit(merged.columns().size() - 1L)
                .mapToInt(own::indexOf)
                .toArray();
    }

    void add(RowBatch batch, RowBatchBuilder out) {
        RowBatch converted = converter.convert(batch);
        zeroDates = batch.zeroDates();
        for (RowCursor row = converted.cursor(); row.next(); ) {
            out.beginRow(before + converted.position(row.row()));
            addRow(row, out);
        }
        Stream.concat(batch.rejects().stream(), converter.isIdentity() ? Stream.empty() : converted.rejects().stream())
                .forEach(reject -> out.rejectRow(marked(reject)));
    }

    private void addRow(RowCursor row, RowBatchBuilder out) {
        for (int place : places) {
            if (place >= 0 && !row.isNull(place)) {
                out.putValue(row, place);
            } else if (zeroDates > 0) {
                // Only their number is kept, so any NULL can carry one.
                zeroDates--;
                out.putZeroDate();
            } else {
                out.putNull();
            }
        }
        out.putBytes(packedLabel);
        out.endRow();
    }

    private Reject marked(Reject reject) {
        JsonNode own = JSON.readTree(reject.row());
        ObjectNode row = JSON.createObjectNode();
        merged.columnNames().forEach(row::putNull);
        names.forEach((name, mergedName) -> row.set(mergedName, own.get(name)));
        row.put(MergedModel.SHARD, label);
        String key =
                reject.key() + (merged.key().contains(MergedModel.SHARD) ? ", " + MergedModel.SHARD + "=" + label : "");
        String column = reject.column();
        return new Reject(
                before + reject.position(),
                key,
                column == null ? null : names.get(column),
                reject.reason(),
                JSON.writeValueAsString(row));
    }
}
