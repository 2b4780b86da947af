package dev.landfall.api.reply;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.read.Readers;
import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.RecordReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Goes through the records of a pull's pages, to count them, fingerprint them, and find their keys and cursors. */
final class PageInspector {
    private static final int MOST_COLUMNS = 2000;
    private static final int MOST_KEYS = 100_000;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final Names names = Names.growing(List.of(), Set.of(), MOST_COLUMNS);
    private final List<Integer> keyColumns;
    private final int cursorColumn;
    private final ValuePath withinCursor;
    private final Consumer<String> cursors;

    /**
     * @param keys of no more than the first so many records
     * @param columns those that have a value
     */
    record Count(long records, long digest, Set<Long> keys, List<String> columns) {
        static final Count NONE = new Count(0, 0, Set.of(), List.of());
    }

    PageInspector(ReadSettings settings, Options options, Consumer<String> cursors) {
        this.cursors = cursors;
        keyColumns = options.all(SyncOptions.KEY).stream()
                .map(key -> column(key, settings))
                .toList();
        List<String> cursor = options.get(CursorOptions.CURSOR)
                .map(typed -> typed.matches("\\$[.\\[].+|.+/.+")
                        ? ValuePath.parse(CursorOptions.CURSOR, typed).steps()
                        : List.of(typed))
                .orElse(List.of());
        cursorColumn = cursor.isEmpty() ? -1 : column(cursor.get(0), settings);
        withinCursor = new ValuePath(cursor.stream().skip(1).toList());
    }

    /** Reserves the column of a field, or of what the model calls by this name. */
    private int column(String name, ReadSettings settings) {
        Arrangement only = names.arrange(List.of(settings.declared().stream()
                .filter(declared -> declared.name().equalsIgnoreCase(name))
                .map(Model.Field::field)
                .findFirst()
                .orElse(name)));
        return IntStream.range(0, names.all().size())
                .filter(only::fills)
                .findFirst()
                .orElseThrow();
    }

    Count take(Input input, ReadSettings settings) throws IOException {
        long records = 0;
        long digest = 0;
        Set<Long> keys = new LinkedHashSet<>();
        BitSet filled = new BitSet();
        try (RecordReader reader = Readers.open(input, settings, names)) {
            for (Cells cells = reader.next(); cells != null; cells = reader.next()) {
                records++;
                Cells.Fault fault = cells.fault();
                if (fault != null) {
                    digest += mix(1, Arrays.hashCode(fault.bytes()));
                    continue;
                }
                long whole = 1;
                for (int column = 0; column < cells.width(); column++) {
                    whole = hash(whole, cells, column);
                    if (cells.slot(column) >= 0) {
                        filled.set(column);
                    }
                }
                digest += whole;
                long key = keyColumns.isEmpty() ? whole : 1;
                for (int column : keyColumns) {
                    key = hash(key, cells, column);
                }
                if (key != 1 && keys.size() < MOST_KEYS) {
                    keys.add(key);
                }
                String cursor = cursorColumn < 0 ? "" : cursor(cells);
                if (!cursor.isEmpty()) {
                    cursors.accept(cursor);
                }
            }
        }
        List<String> all = names.all();
        return new Count(
                records,
                digest,
                keys,
                filled.stream()
                        .filter(column -> column < all.size())
                        .mapToObj(column -> Names.fold(all.get(column)))
                        .toList());
    }

    private String cursor(Cells cells) {
        int slot = cells.slot(cursorColumn);
        return slot < 0 || withinCursor.steps().isEmpty()
                ? cells.stripped(cursorColumn)
                : withinCursor
                        .in(JsonMapper.shared()
                                .reader(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                                .readTree(cells.json(slot)))
                        .asString("");
    }

    private static long hash(long before, Cells cells, int column) {
        int slot = cells.slot(column);
        if (slot < 0) {
            return before;
        }
        long hash = mix(before, -1 - column);
        for (int at = cells.start(slot); at < cells.end(slot); at++) {
            hash = mix(hash, cells.chars()[at]);
        }
        return hash;
    }

    private static long mix(long hash, int value) {
        long mixed = (hash + value) * MIXER;
        return mixed ^ (mixed >>> 29);
    }
}
