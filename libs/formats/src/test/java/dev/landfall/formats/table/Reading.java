package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.model.ModelFile;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads texts as the files of one table, and shows the outcome as text. */
final class Reading {

    private static final TablePath TABLE = new TablePath("", "t");

    Character decimalMark;
    ReadSettings.DateOrder dateOrder;
    ReadSettings.Rows rows = new ReadSettings.Rows(null, null, null, List.of());
    ReadSettings.Quoting quoting = new ReadSettings.Quoting('"', false, null);
    ReadSettings.TotalRows totals;
    Charset encoding;
    String records;
    String pattern;
    String sheet;
    Model model;
    int maxColumns = 500;
    InferredSchema shape = InferredSchema.NONE;

    record Table(List<String> columns, List<List<String>> rows, List<Reject> rejects, List<String> notes) {

        List<String> column(int index) {
            return rows.stream().map(row -> row.get(index)).toList();
        }

        /** Whatever the order and the letter case of the columns. */
        Map<String, List<String>> byColumn() {
            Map<String, List<String>> values = new TreeMap<>();
            for (int i = 0; i < columns.size(); i++) {
                values.put(columns.get(i).toLowerCase(Locale.ROOT), column(i));
            }
            return values;
        }
    }

    Reading with(Consumer<Reading> change) {
        change.accept(this);
        return this;
    }

    Reading withModel(Path folder, String yaml) throws IOException {
        model = ModelFile.read(Files.writeString(folder.resolve("model.yaml"), yaml));
        records = model.records();
        pattern = model.pattern();
        return this;
    }

    ReadSettings settings(Format format) {
        return new ReadSettings(
                format,
                encoding,
                null,
                quoting,
                rows,
                totals,
                sheet,
                records,
                pattern,
                List.of(),
                decimalMark,
                dateOrder,
                ColumnFormats.NONE,
                maxColumns,
                model);
    }

    Table csv(String... texts) {
        return read(Format.CSV, texts);
    }

    Table read(Format format, String... texts) {
        return read(Stream.of(texts)
                .map(text -> input(format, text.getBytes(UTF_8)))
                .toList());
    }

    static Input input(Format format, byte[] bytes) {
        return new Input("in", format, () -> new ByteArrayInputStream(bytes));
    }

    /** The next reading starts from the shape of this one. */
    Table read(List<Input> inputs) {
        SchemaInference survey = new SchemaInference(settings(null), TABLE, shape, List.of());
        List<InputProfile> scans = inputs.stream().map(survey::scan).toList();
        InferredTable layout = survey.layout(Map.of());
        shape = InferredSchema.parse(layout.shape().toJson());
        List<RowBatch> batches = new ArrayList<>();
        if (layout.hasColumns()) {
            try (SplitReader reader = layout.open(inputs, scans, List.of())) {
                Stream.generate(reader::next).takeWhile(Objects::nonNull).forEach(batches::add);
            }
        }
        return table(layout.schema(), batches, layout.notes());
    }

    static Table table(TableSchema schema, List<RowBatch> batches, List<String> notes) {
        return new Table(
                schema.columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .toList(),
                batches.stream()
                        .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::texts))
                        .toList(),
                batches.stream().flatMap(batch -> batch.rejects().stream()).toList(),
                notes);
    }
}
