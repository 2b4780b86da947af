package dev.landfall.formats.table;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.TargetType;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one table of some inputs. Each is gone through twice: {@link #scan} finds the narrowest types that hold every
 * value, and once all have been scanned the {@link #layout} reads them as rows. Not thread-safe.
 */
public final class SchemaInference {

    /** Under a model that gives every type, so many records show how an input spells its values. */
    private static final int SAMPLE_RECORDS = 10_000;

    private final ReadSettings settings;
    private final TablePath table;
    private final InferredSchema known;
    private final List<Column> origin;
    private final Names names;
    private final List<InputProfile> scans = new ArrayList<>();
    private Predicate<String> asText = name -> false;
    private Predicate<String> rewrittenAsText = name -> false;

    /**
     * Starts on a table.
     *
     * @param known what the last load's layout gave
     * @param origin the columns that say where a row came from, which follow the records' own
     */
    public SchemaInference(ReadSettings settings, TablePath table, InferredSchema known, List<Column> origin) {
        this(settings, table, known, origin, names(settings, known, origin, Names.Room.upTo(settings.maxColumns())));
    }

    SchemaInference(ReadSettings settings, TablePath table, InferredSchema known, List<Column> origin, Names names) {
        this.settings = settings;
        this.table = table;
        this.known = known;
        this.origin = origin;
        this.names = names;
    }

    /** The columns that a table starts from: those of its model, or else those of its earlier loads. */
    public static Names names(ReadSettings settings, InferredSchema known, List<Column> origin, Names.Room room) {
        Set<String> reserved =
                origin.stream().map(column -> Names.fold(column.name())).collect(Collectors.toSet());
        for (Model.Field field : settings.declared()) {
            if (reserved.contains(Names.fold(field.name()))) {
                throw LandfallException.usage(
                        "The model cannot have a column " + field.name() + ", since Landfall adds one of that name.");
            }
        }
        return settings.model() != null
                ? Names.declared(
                        settings.declared().stream().map(Model.Field::field).toList())
                : Names.growing(
                        known.columns().stream().map(InferredSchema.Known::name).toList(), reserved, room);
    }

    /**
     * Goes through an input.
     *
     * @throws LandfallException naming the input, if it cannot be read
     */
    public InputProfile scan(Input input) {
        InputProfile scan = begin(input.name());
        boolean typed = settings.model() != null && settings.model().isTyped();
        try (InputRecords records = new InputRecords(input, settings, names)) {
            for (Cells cells = records.next(); cells != null; cells = records.next()) {
                scan.see(cells);
                if (scan.records() % SAMPLE_RECORDS == 0 && !(typed && scan.isOpen())) {
                    if (typed) {
                        scan.cutShort();
                    } else {
                        scanTheRest(records, scan);
                    }
                    break;
                }
            }
            scan.end(records.reader());
        }
        return scan;
    }

    private static void scanTheRest(InputRecords records, InputProfile scan) {
        try (ProfileThread thread = new ProfileThread(scan)) {
            for (Cells cells = records.next(); cells != null; cells = records.next()) {
                thread.take(cells);
            }
            thread.finish();
        }
    }

    /** Makes text, just as it is written, of these columns, unless they have a declared type or a date format. */
    public SchemaInference keepingAsText(Predicate<String> columns) {
        asText = columns;
        return this;
    }

    /** Lets an odd value make text of these columns, which land as text whatever their type is here. */
    public SchemaInference allowingText(Predicate<String> columns) {
        rewrittenAsText = columns;
        return this;
    }

    /** How many columns are known so far. */
    public int width() {
        return names.all().size();
    }

    /** Whether an input has a value in any of the first columns. */
    public boolean fillsAny(InputProfile scan, int columns) {
        return IntStream.range(0, columns)
                .anyMatch(column -> scan.column(column).kind(false) != null);
    }

    InputProfile begin(String name) {
        InputProfile scan = new InputProfile(
                name, settings.model() != null && settings.model().isTyped(), new NullTexts(settings.nullTexts()));
        scans.add(scan);
        return scan;
    }

    /**
     * Settles the table.
     *
     * @param targetTypes the types that columns have in the target, which go before those of earlier loads
     * @throws LandfallException if a value is ambiguous
     */
    public InferredTable layout(Map<String, TargetType> targetTypes) {
        return layout(true, List.of(), targetTypes);
    }

    /**
     * Settles the table.
     *
     * @param whole whether these are all the records for a while, with someone to ask about them
     * @param key the columns that it has with or without values, and by which earlier rows are found
     */
    InferredTable layout(boolean whole, List<String> key, Map<String, TargetType> targetTypes) {
        List<String> fields = settings.model() == null
                ? names.all()
                : settings.declared().stream().map(Model.Field::name).toList();
        Map<String, InferredSchema.Known> earlier =
                known.columns().stream().collect(Collectors.toMap(InferredSchema.Known::name, column -> column));
        List<InferredSchema.Known> shape = new ArrayList<>();
        List<InferredTable.Source> sources = new ArrayList<>();
        List<String> notes = notes();
        for (int index = 0; index < fields.size(); index++) {
            String name = fields.get(index);
            TargetType target = targetTypes.get(name);
            InferredSchema.Known last =
                    earlier.getOrDefault(name, new InferredSchema.Known(name, null, InferredSchema.Spelling.UNKNOWN));
            InferredSchema.Known before = new InferredSchema.Known(
                    name,
                    target == null || target.declared()
                            ? last.kindOfValues()
                            : target.type().kind(),
                    last.spelling());
            ColumnTyping typing = new ColumnTyping(settings, index, before, scans, whole);
            Model.Field declared =
                    settings.model() == null ? null : settings.declared().get(index);
            DatePattern told = settings.formats().datePattern(table, name);
            DatePattern pattern = told == null && declared != null ? declared.format() : told;
            DataType type = declared == null ? null : declared.type();
            DataType stated = type == null && pattern == null ? last.uninferableType() : null;
            type = stated == null ? type : stated;
            TypeKind inferred = null;
            boolean empty = false;
            if (type == null && pattern == null && asText.test(name)) {
                type = DataType.of(TypeKind.TEXT);
            } else if (type == null && pattern != null) {
                type = pattern.type();
            } else if (type == null && target != null && target.declared() && typing.kind() == TypeKind.TEXT) {
                type = typing.typeBesideOddValues(target.type());
                inferred = before.kind();
            }
            boolean infers = type == null;
            if (type != null && pattern == null && !type.kind().isText()) {
                typing.overlookOddValues();
            } else if (type == null) {
                boolean inKey = key.stream().anyMatch(name::equalsIgnoreCase);
                inferred = infer(before, typing, inKey, notes);
                // A column that has a name but no values yet is text, unless there is time to wait for some.
                if (inferred == null && (declared != null || inKey || (whole && !Names.isUnnamed(name)))) {
                    inferred = TypeKind.TEXT;
                    empty = !inKey;
                }
                type = inferred == null ? null : DataType.of(inferred);
            }
            shape.add(
                    stated != null
                            ? last
                            : new InferredSchema.Known(name, inferred, typing.shown(), empty ? true : null));
            if (type != null) {
                if (pattern == null) {
                    typing.checkClear(type);
                }
                Column named = new Column(
                        name, type, type.toString(), true, null, declared == null ? null : declared.comment());
                Column column = infers ? InferredColumns.as(named, type.kind()) : named;
                sources.add(new InferredTable.Source(
                        column, index, typing, pattern != null && pattern.suits(type) ? pattern : null));
            }
        }
        return new InferredTable(settings, names, table, sources, origin, new InferredSchema(shape), notes);
    }

    /** Only whole numbers have one spelling, so any other key would not find its rows once it had become text. */
    private @Nullable TypeKind infer(
            InferredSchema.Known before, ColumnTyping typing, boolean inKey, List<String> notes) {
        TypeKind storedKind = before.kind();
        boolean mayBecomeText = rewrittenAsText.test(before.name()) && (!inKey || storedKind == TypeKind.INT64);
        if (storedKind != null && InferredColumns.isKept(storedKind) && !mayBecomeText) {
            return typing.keep(storedKind);
        }
        typing.surprise().ifPresent(notes::add);
        return typing.kind();
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        Set<String> said = new HashSet<>();
        scans.forEach(scan ->
                scan.notes().stream().filter(said::add).limit(5).forEach(note -> notes.add(scan.name() + ": " + note)));
        List<String> leftOut = names.leftOut().stream()
                .filter(field -> settings.declared().stream()
                        .noneMatch(
                                column -> column.path() != null && column.path().contains(field)))
                .toList();
        if (!leftOut.isEmpty()) {
            notes.add("The model leaves out: " + String.join(", ", leftOut) + ".");
        }
        if (settings.model() == null && names.all().contains(Names.EXTRA)) {
            notes.add("Fields past the limit of " + settings.maxColumns() + " columns are kept together in "
                    + Names.EXTRA + ".");
        }
        return notes;
    }
}
