package dev.landfall.formats.table;

import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.RecordReader;
import dev.landfall.formats.spelling.Dates;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What going through one input has shown. */
public final class InputProfile {

    private final String name;
    private final boolean declared;
    private final NullTexts nullTexts;
    private final Dates dates = new Dates();
    private ColumnProfile[] columns = {};
    private InferredSchema.@Nullable Spelling shows;
    private long records;
    private long characters;
    private boolean cutShort;
    private boolean hintsAtComma;
    private List<String> notes = List.of();

    InputProfile(String name, boolean declared, NullTexts nullTexts) {
        this.nullTexts = nullTexts;
        this.name = name;
        this.declared = declared;
    }

    void see(Cells cells) {
        records++;
        characters += cells.length() + cells.width();
        if (cells.fault() != null) {
            return;
        }
        int width = cells.width();
        grow(width);
        for (int column = 0; column < width; column++) {
            int slot = cells.slot(column);
            if (slot >= 0 && !nullTexts.has(cells, slot)) {
                columns[column].see(cells, slot);
            }
        }
    }

    void end(RecordReader reader) {
        hintsAtComma = reader.hintsAtDecimalComma();
        notes = reader.notes();
    }

    private void grow(int width) {
        int had = columns.length;
        if (width > had) {
            columns = Arrays.copyOf(columns, width);
            for (int column = had; column < width; column++) {
                columns[column] = new ColumnProfile(declared, dates);
            }
        }
    }

    ColumnProfile column(int column) {
        grow(column + 1);
        return columns[column];
    }

    /** What its columns show and agree on, once it has been gone through. */
    InferredSchema.Spelling shows() {
        if (shows == null) {
            shows = agreed(Stream.of(columns).map(ColumnProfile::shows).toList());
        }
        return shows;
    }

    static InferredSchema.Spelling agreed(List<InferredSchema.Spelling> spellings) {
        return new InferredSchema.Spelling(
                only(spellings, InferredSchema.Spelling::decimalMark),
                only(spellings, InferredSchema.Spelling::dateOrder));
    }

    private static <T> @Nullable T only(
            List<InferredSchema.Spelling> spellings, Function<InferredSchema.Spelling, @Nullable T> part) {
        List<T> shown = spellings.stream()
                .flatMap(spelling -> Stream.ofNullable(part.apply(spelling)))
                .distinct()
                .toList();
        return shown.size() == 1 ? shown.get(0) : null;
    }

    /** Whether a value has come whose meaning later ones may still settle. */
    boolean isOpen() {
        return Stream.of(columns)
                .anyMatch(column -> (column.openDate() > 0 && column.shows().dateOrder() == null)
                        || (column.openNumber() > 0 && column.shows().decimalMark() == null));
    }

    boolean hasPointColumn() {
        return Stream.of(columns)
                .anyMatch(column -> Objects.equals(column.shows().decimalMark(), '.'));
    }

    boolean hintsAtComma() {
        return hintsAtComma;
    }

    String name() {
        return name;
    }

    List<String> notes() {
        return notes;
    }

    /** Bad ones too. Under a model that gives every type, a long input is not counted to its end. */
    public long records() {
        return records;
    }

    /** How many records the input has in all, judging by its size if they were not all counted. */
    public long estimate(long bytes) {
        return cutShort ? Math.max(records, bytes / Math.max(1, characters / records)) : records;
    }

    /** Whether the input was gone through to its end. */
    boolean isWhole() {
        return !cutShort;
    }

    void cutShort() {
        cutShort = true;
    }
}
