package dev.landfall.formats.table;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table that some scanned inputs make. Thread-safe. */
public final class InferredTable {

    /** A column, and where its values are among a record's cells. */
    record Source(
            Column column,
            int cell,
            ColumnTyping typing,
            @Nullable DatePattern pattern) {}

    private final ReadSettings settings;
    private final Names names;
    private final List<Source> sources;
    private final TableSchema schema;
    private final InferredSchema shape;
    private final List<String> notes;

    InferredTable(
            ReadSettings settings,
            Names names,
            TablePath table,
            List<Source> sources,
            List<Column> origin,
            InferredSchema shape,
            List<String> notes) {
        Model model = settings.model();
        this.settings = settings;
        this.names = names;
        this.sources = sources;
        this.schema = new TableSchema(
                table,
                Stream.concat(sources.stream().map(Source::column), origin.stream())
                        .toList(),
                model == null ? List.of() : model.key(),
                model == null ? null : model.comment());
        this.shape = shape;
        this.notes = notes;
    }

    /** With the model's key, if there is one. */
    public TableSchema schema() {
        return schema;
    }

    /** False if the inputs, and those before them, had not even a header. */
    public boolean hasColumns() {
        return !sources.isEmpty();
    }

    /** Returns what the next inference of this table starts from. */
    public InferredSchema shape() {
        return shape;
    }

    /** Sentences for the summary. */
    public List<String> notes() {
        return notes;
    }

    /**
     * Reads scanned inputs again, one after another, each with its scan.
     *
     * @param origin the text of each of the origin's columns, but for a last {@link ControlColumns#SOURCE_LINE}
     */
    public SplitReader open(List<Input> inputs, List<InputProfile> scans, List<@Nullable String> origin) {
        RowBatchBuilder rows = new RowBatchBuilder(schema);
        return new SplitReader() {
            private int index;
            private @Nullable InputRecords records;
            private @Nullable Packer packer;

            @Override
            public @Nullable RowBatch next() {
                while (index < inputs.size() && !rows.isFull()) {
                    fill(inputs.get(index));
                }
                return rows.isEmpty() ? null : rows.build();
            }

            private void fill(Input input) {
                if (records == null) {
                    // A scan that reached the input's end would have stopped at any totals.
                    boolean checked = scans.get(index).isWhole() && settings.totals() == null;
                    records = new InputRecords(input, checked ? settings.keepingTotals() : settings, names);
                    packer = packer(scans.get(index), rows);
                }
                if (!requireNonNull(packer).fill(records, input, origin)) {
                    close();
                    index++;
                }
            }

            @Override
            public void close() {
                if (records != null) {
                    records.close();
                    records = null;
                }
            }
        };
    }

    synchronized Packer packer(InputProfile scan, RowBatchBuilder rows) {
        return new Packer(
                schema,
                sources.stream()
                        .map(source -> new CellWriter(
                                source.cell(),
                                source.column().type(),
                                source.typing().spellingIn(scan),
                                source.pattern(),
                                new NullTexts(settings.nullTexts()),
                                source.typing().hasOddValues(),
                                rows))
                        .toList(),
                rows);
    }
}
