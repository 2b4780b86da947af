package dev.landfall.files.source;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.TargetType;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.table.InferredSchema;
import dev.landfall.formats.table.InferredTable;
import dev.landfall.formats.table.InputProfile;
import dev.landfall.formats.table.SchemaInference;
import dev.landfall.transform.TextColumns;
import dev.landfall.transform.Transforms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An increment in the making: the files that have been gone through, and what the user is to be told. */
final class IncrementBuilder {

    private static final Column FILE_DATE =
            ControlColumns.origin("_file_date", DataType.of(TypeKind.DATE), "the date in the file's name");
    private static final int LISTED = 5;
    private static final Set<Format> HEADED = Set.of(Format.CSV, Format.TSV, Format.XLSX);

    private final ReadSettings settings;
    private final TablePath table;
    private final FilePosition before;
    private final boolean first;
    private final boolean waitsForRecords;

    private final Predicate<String> asText;
    private final Predicate<String> rewrittenAsText;
    private final List<String> notes = new ArrayList<>();
    private final List<FileIncrement.Part> parts = new ArrayList<>();
    private @Nullable SchemaInference inference;
    private @Nullable ParquetTable parquet;
    private List<Column> origin = List.of();
    private boolean dated;
    private boolean apart;

    IncrementBuilder(
            Options options,
            ReadSettings settings,
            TablePath table,
            @Nullable String position,
            @Nullable TableSchema existing) {
        this.settings = settings;
        this.table = table;
        this.before = FilePosition.parse(position);
        this.first = position == null;
        // A table that is made of a header alone would have only text columns, for good.
        this.waitsForRecords = existing == null && settings.model() == null && !options.isOn(WriteOptions.ALLOW_EMPTY);
        this.asText = TextColumns.of(options, table, before.shape(), existing);
        this.rewrittenAsText = new Transforms(options).makesTextOf(table);
    }

    FilePosition before() {
        return before;
    }

    /** Whether nothing is known of what the table has. */
    boolean isFirst() {
        return first;
    }

    void note(String note) {
        if (notes.size() < 2 * LISTED) {
            notes.add(note);
        }
    }

    static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(LISTED, names.size())))
                + (names.size() > LISTED ? " and " + (names.size() - LISTED) + " more" : "");
    }

    /** Comes before the first {@link #add}. */
    void begin(boolean anyDated, boolean numbered) {
        dated = anyDated;
        origin = new ArrayList<>(List.of(ControlColumns.SOURCE_FILE));
        if (dated) {
            origin.add(FILE_DATE);
        }
        if (numbered) {
            origin.add(ControlColumns.SOURCE_LINE);
        }
        inference = new SchemaInference(settings, table, before.shape(), origin)
                .keepingAsText(asText)
                .allowingText(rewrittenAsText);
    }

    /** Goes through a file, and returns whether it has records. */
    boolean add(ListedFile file, long bytes, Contents.Opener opener) {
        List<InputProfile> scans = new ArrayList<>();
        try (Contents contents = opener.open()) {
            SchemaInference all = requireNonNull(inference);
            int known = all.width();
            contents.inputs().forEach(input -> scans.add(all.scan(input)));
            // Records that name their own fields may well differ.
            apart = contents.inputs().stream().allMatch(input -> HEADED.contains(input.format()))
                    && all.width() > known
                    && scans.stream().anyMatch(scan -> scan.records() > 0)
                    && scans.stream().noneMatch(scan -> all.fillsAny(scan, known));
        } catch (IOException | BadInput e) {
            throw FileIncrement.failure(file.name(), e);
        }
        parts.add(new FileIncrement.Part(file.name(), opener, scans, originOf(file), bytes));
        return scans.stream().anyMatch(scan -> scan.records() > 0);
    }

    /**
     * Reads a Parquet file's footer, and returns whether the file has rows. An increment has only such files, or none.
     */
    boolean add(ParquetSource file) {
        if (parquet == null) {
            parquet = new ParquetTable(settings, table, before.shape(), origin, asText);
        }
        boolean hasRows = parquet.add(file, originOf(file.file()));
        apart = parquet.lastIsApart();
        return hasRows;
    }

    private List<@Nullable String> originOf(ListedFile file) {
        List<@Nullable String> texts = new ArrayList<>(List.of(file.name()));
        if (dated) {
            texts.add(Objects.toString(file.parts().date(), null));
        }
        return texts;
    }

    /** Whether the file that was added last has values only in columns that are new. */
    boolean lastIsApart() {
        return apart;
    }

    /** @param after the position once this has landed, from the shape that the table has then */
    Scan finish(Scan.Scope scope, List<String> superseded, Function<InferredSchema, FilePosition> after) {
        if (parquet == null) {
            return finish(scope, superseded, after, Map.of());
        }
        ParquetScan.Plan plan = parquet.plan();
        if (plan.rows() == 0 && (waitsForRecords || !plan.hasColumns())) {
            return Scan.nothing(table, after.apply(before.shape()).toJson(), notes);
        }
        plan.notes().forEach(this::note);
        return new ParquetScan(
                scope, plan, superseded, after.apply(parquet.shape()).toJson(), notes);
    }

    private Scan finish(
            Scan.Scope scope,
            List<String> superseded,
            Function<InferredSchema, FilePosition> after,
            Map<String, TargetType> sink) {

        InferredTable layout = inference == null || parts.isEmpty() ? null : inference.layout(sink);
        if (layout == null
                || !((layout.hasColumns() && !waitsForRecords)
                        || parts.stream().anyMatch(part -> part.records() > 0))) {
            return Scan.nothing(table, after.apply(before.shape()).toJson(), notes);
        }
        List<String> all = Stream.concat(notes.stream(), layout.notes().stream())
                .limit(2 * LISTED)
                .toList();
        return new FileIncrement(
                scope,
                layout,
                parts,
                superseded,
                after.apply(layout.shape()).toJson(),
                all,
                types -> finish(scope, superseded, after, types));
    }
}
