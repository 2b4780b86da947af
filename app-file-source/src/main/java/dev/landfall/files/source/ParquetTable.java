package dev.landfall.files.source;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Limits;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.table.InferredSchema;
import dev.landfall.formats.table.SchemaInference;
import dev.landfall.parquet.ParquetFile;
import dev.landfall.parquet.Projection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one table of some Parquet files. It has the columns of earlier loads, of the files, and of their partition
 * folders, each in a type that holds all of its values. A model, if there is one, chooses the columns and their types.
 */
final class ParquetTable {
    private static final DataType TEXT = DataType.of(TypeKind.TEXT);

    /**
     * What one file gives the table.
     *
     * @param values by the index of the table's column; a column that the file lacks has none
     */
    private record Part(
            ParquetSource source,
            List<ParquetFile.RowGroupSize> rowGroups,
            Map<Integer, Projection.Value> values,
            List<@Nullable String> origin) {}

    private final ReadSettings settings;
    private final TablePath table;
    private final InferredSchema known;
    private final List<Column> origin;
    private final Predicate<String> asText;
    private final Names names;
    private final Map<String, DataType> types = new HashMap<>();
    private final List<Part> parts = new ArrayList<>();
    private boolean apart;

    /** @param asText tells the columns that land as text or not at all */
    ParquetTable(
            ReadSettings settings,
            TablePath table,
            InferredSchema known,
            List<Column> origin,
            Predicate<String> asText) {
        this.settings = settings;
        this.table = table;
        this.known = known;
        this.origin = origin;
        this.asText = asText;
        this.names = SchemaInference.names(settings, known, origin, Names.Room.upTo(Limits.FIELDS));
        for (InferredSchema.Known column : known.columns()) {
            column.typeOfValues().ifPresent(type -> types.put(column.name(), type));
        }
        if (settings.declared().stream().anyMatch(field -> field.path() != null)) {
            throw LandfallException.usage(
                    "The model of %s has a column with a path, which is for JSON and XML. Name a Parquet file's column with from."
                            .formatted(table));
        }
    }

    /** Reads a file's footer, and returns whether the file has rows. */
    boolean add(ParquetSource source, List<@Nullable String> itsOrigin) {
        if (source.file().entry().size() == 0) {
            // Hive writes such a file for a bucket that has no rows.
            parts.add(new Part(source, List.of(), Map.of(), itsOrigin));
            apart = false;
            return false;
        }
        ParquetFile file = source.open();
        List<ParquetFile.Field> fields = file.fields();
        List<HivePartition> partitions = HivePartition.of(source.file()).stream()
                .filter(partition -> fields.stream()
                        .noneMatch(field -> Names.fold(field.name()).equals(Names.fold(partition.name()))))
                .toList();
        int columnsBefore = names.all().size();
        Arrangement arrangement = names.arrange(Stream.concat(
                        fields.stream().map(ParquetFile.Field::name),
                        partitions.stream().map(HivePartition::name))
                .toList());
        List<String> columns = columnNames();
        Map<Integer, Projection.Value> values = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            String name = columns.get(column);
            Model.Field declared = declared(column);
            int slot = arrangement.slot(column);
            if (slot < 0 && declared != null && !declared.optional()) {
                throw new BadInput(
                                "it has no column %s, which the model names. If it may be missing, mark it as optional"
                                        .formatted(declared.from()))
                        .in(source.file().name());
            } else if (slot == fields.size() + partitions.size()) {
                throw new BadInput("the name of one of its columns is too long")
                        .in(source.file().name());
            } else if (slot >= fields.size()) {
                HivePartition partition = partitions.get(slot - fields.size());
                values.put(column, new Projection.Constant(partition.value()));
                addPartitionType(name, partition.type());
            } else if (slot >= 0) {
                values.put(column, new Projection.Field(slot));
                if (toldType(column) == null) {
                    addFieldType(name, fields.get(slot), source.file());
                }
            }
        }
        apart = file.rows() > 0
                && settings.model() == null
                && values.entrySet().stream()
                        .noneMatch(value ->
                                value.getKey() < columnsBefore && value.getValue() instanceof Projection.Field);
        parts.add(new Part(source, file.rowGroups(), values, itsOrigin));
        return file.rows() > 0;
    }

    /** Whether the file that was added last has only columns that are new. */
    boolean lastIsApart() {
        return apart;
    }

    private void addPartitionType(String name, @Nullable DataType type) {
        if (type != null) {
            types.merge(
                    name,
                    asText.test(name) ? TEXT : type,
                    (one, other) -> Widening.common(one, other).orElse(TEXT));
        }
    }

    private void addFieldType(String name, ParquetFile.Field field, ListedFile file) {
        DataType type = field.nanoseconds() && asText.test(name) ? TEXT : field.type();
        if (type != null) {
            types.merge(
                    name,
                    type,
                    (current, incoming) -> common(current, incoming)
                            .or(() -> Optional.of(TEXT).filter(text -> asText.test(name)))
                            .orElseThrow(() -> LandfallException.failed(
                                    "%s has the column %s as %s, but the table's other files have it as %s. Mend the file, give the column a type in a model, or add --type-map %2$s=text."
                                            .formatted(file.name(), name, incoming, current))));
        }
    }

    /** pandas writes whole numbers as doubles in any file in which one of them is missing, so the two have to mix. */
    private static Optional<DataType> common(DataType current, DataType incoming) {
        Optional<DataType> wider = Widening.common(current, incoming);
        if (wider.isPresent() || !isNumber(current) || !isNumber(incoming)) {
            return wider;
        }
        boolean exact = current.kind() != TypeKind.FLOAT32 && current.kind() != TypeKind.FLOAT64;
        return Optional.of(DataType.of(exact ? TypeKind.DECIMAL : TypeKind.FLOAT64));
    }

    private static boolean isNumber(DataType type) {
        return type.kind().family() == TypeKind.Family.LONG || type.kind().family() == TypeKind.Family.DOUBLE;
    }

    private List<String> columnNames() {
        return settings.model() == null
                ? names.all()
                : settings.declared().stream().map(Model.Field::name).toList();
    }

    private Model.@Nullable Field declared(int column) {
        return settings.model() == null ? null : settings.declared().get(column);
    }

    private @Nullable DatePattern datePattern(int column, String name) {
        DatePattern told = settings.formats().datePattern(table, name);
        Model.Field declared = declared(column);
        return told == null && declared != null ? declared.format() : told;
    }

    private @Nullable DataType toldType(int column) {
        Model.Field declared = declared(column);
        return declared == null ? null : declared.type();
    }

    /** The type of a column, or null if it has had no value and need not be in the table yet. */
    private @Nullable DataType type(int column, String name) {
        DataType type = toldType(column);
        if (type != null) {
            return type;
        }
        type = types.get(name);
        DatePattern pattern = datePattern(column, name);
        if (pattern != null && (type == null || Projection.spellsDates(type))) {
            return pattern.type();
        }
        boolean landed = known.columns().stream().anyMatch(old -> old.name().equals(name) && old.kind() != null);
        return type == null && (landed || declared(column) != null) ? TEXT : type;
    }

    /** What the next load of the table starts from. */
    InferredSchema shape() {
        Map<String, InferredSchema.Known> shape = new LinkedHashMap<>();
        known.columns().forEach(column -> shape.put(column.name(), column));
        for (String name : columnNames()) {
            DataType type = types.get(name);
            if (type != null) {
                shape.put(name, InferredSchema.Known.typed(name, type));
            }
        }
        return new InferredSchema(List.copyOf(shape.values()));
    }

    /** Settles the table's columns, and divides the files into splits. */
    ParquetScan.Plan plan() {
        List<String> all = columnNames();
        List<Integer> kept = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        List<String> untyped = new ArrayList<>();
        Map<String, DatePattern> patterns = new HashMap<>();
        for (int column = 0; column < all.size(); column++) {
            String name = all.get(column);
            DataType type = type(column, name);
            if (type == null) {
                untyped.add(name);
                continue;
            }
            Model.Field declared = declared(column);
            kept.add(column);
            columns.add(
                    new Column(name, type, type.toString(), true, null, declared == null ? null : declared.comment()));
            Optional.ofNullable(datePattern(column, name)).ifPresent(pattern -> patterns.put(name, pattern));
        }
        columns.addAll(origin);
        Model model = settings.model();
        TableSchema schema = new TableSchema(
                table, columns, model == null ? List.of() : model.key(), model == null ? null : model.comment());
        ColumnFormats formats = ColumnFormats.ofDates(patterns);
        List<ParquetScan.Range> ranges = new ArrayList<>();
        for (Part part : parts) {
            List<Projection.Value> values = new ArrayList<>();
            kept.forEach(column -> values.add(part.values().getOrDefault(column, Projection.NULL)));
            part.origin().forEach(text -> values.add(new Projection.Constant(text)));
            ranges.addAll(ParquetScan.ranges(part.source(), part.rowGroups(), new Projection(schema, values, formats)));
        }
        return new ParquetScan.Plan(schema, !kept.isEmpty(), ranges, notes(untyped));
    }

    private List<String> notes(List<String> untyped) {
        List<String> notes = new ArrayList<>();
        if (!names.leftOut().isEmpty()) {
            notes.add("The model leaves out: " + String.join(", ", names.leftOut()) + ".");
        }
        if (!untyped.isEmpty()) {
            notes.add("These columns have only NULLs and no type, and will be added once they have one: "
                    + IncrementBuilder.some(untyped) + ".");
        }
        return notes;
    }
}
