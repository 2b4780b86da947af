package dev.landfall.formats.table;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.read.Payloads;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes rows of a stream's messages, a batch at a time. Columns are added and types widened as they come. Not thread-safe. */
public final class MessageTable {

    private record Waiting(Cells cells, List<@Nullable String> origin) {}

    private final ReadSettings settings;
    private final TablePath table;
    private final List<Column> origin;
    private final List<String> key;
    private final List<Waiting> waiting = new ArrayList<>();
    private final Names names;
    private final Payloads payloads;
    private InferredSchema shape;
    private Predicate<String> asText = name -> false;
    private Predicate<String> rewrittenAsText = name -> false;

    /**
     * Starts on a table.
     *
     * @param key the columns that the user has named as the key, in place of the model's
     * @param excluded tells the fields that the user will leave out
     */
    public MessageTable(
            ReadSettings settings,
            TablePath table,
            InferredSchema known,
            List<Column> origin,
            List<String> key,
            Predicate<String> excluded) {
        this.key = key;
        this.settings = settings;
        this.table = table;
        this.origin = origin;
        this.shape = known;
        this.names = SchemaInference.names(
                settings, known, origin, new MessageColumns(settings.maxColumns(), key, excluded));
        this.payloads = new Payloads(settings, names);
    }

    /** As {@link SchemaInference#keepingAsText}. */
    public MessageTable keepingAsText(Predicate<String> columns) {
        asText = columns;
        return this;
    }

    /** As {@link SchemaInference#allowingText}. */
    public MessageTable allowingText(Predicate<String> columns) {
        rewrittenAsText = columns;
        return this;
    }

    /** Takes a message's records, or all of it as a reject, and returns how many that makes. */
    public int add(byte[] payload, List<@Nullable String> originValues) {
        try {
            List<Cells> records = payloads.read(payload);
            records.forEach(cells -> waiting.add(new Waiting(cells, originValues)));
            return records.size();
        } catch (BadInput e) {
            reject(payload, originValues, "The message cannot be read: " + e.what());
            return 1;
        }
    }

    public void reject(byte[] payload, List<@Nullable String> originValues, String reason) {
        waiting.add(new Waiting(new Cells().fail(reason, payload), originValues));
    }

    /** Hands over what has been added, in batches that have one schema. */
    public void drain(Consumer<RowBatch> each) {
        if (waiting.isEmpty()) {
            return;
        }
        // The key's columns are there from the first message on, be it one that lacks them.
        List<String> own = key.stream()
                .filter(typed ->
                        origin.stream().noneMatch(column -> column.name().equalsIgnoreCase(typed)))
                .toList();
        Model model = settings.model();
        if (model == null) {
            names.arrange(own);
        }
        SchemaInference inference = new SchemaInference(settings, table, shape, origin, names)
                .keepingAsText(asText)
                .allowingText(rewrittenAsText);
        InputProfile scan = inference.begin("");
        waiting.forEach(record -> scan.see(record.cells()));
        InferredTable layout = inference.layout(false, model != null && key.isEmpty() ? model.key() : own, Map.of());
        shape = layout.shape();
        TableSchema schema = layout.schema();
        RowBatchBuilder rows = new RowBatchBuilder(
                key.isEmpty()
                        ? schema
                        : schema.withKey(key.stream()
                                .map(typed -> schema.resolve(typed, "--key").name())
                                .toList()));
        Packer packer = layout.packer(scan, rows);
        try {
            for (Waiting record : waiting) {
                packer.pack(record.cells(), new Packer.Origin(record.origin(), null), null);
                if (rows.isFull()) {
                    each.accept(rows.build());
                }
            }
            if (!rows.isEmpty()) {
                each.accept(rows.build());
            }
        } finally {
            waiting.clear();
        }
    }

    /** Of the messages that have been drained. */
    public InferredSchema shape() {
        return shape;
    }
}
