package dev.landfall.writer.mysql;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;

/** Fits columns' types to the limits on the size of a key and of a row. */
final class SizeLimits {
    private static final int KEY_BYTES = 3072;

    /** The server's limit and half of InnoDB's default page, less room for headers and Landfall's own columns. */
    private static final int ROW_BYTES = 65_400;

    private static final int PAGE_BYTES = 7_900;

    /** A column that can be longer than this may move off the page, and then leaves at most so much behind. */
    private static final int ALWAYS_ON_PAGE = 255;

    private static final int LEFT_ON_PAGE = 40;

    private SizeLimits() {}

    /** Bounds a key's strings. The short ones keep their lengths, and the others share what is left. */
    static void fitKey(Map<String, SqlType> types, List<String> key) {
        prefixes(types, key).forEach((column, length) -> {
            SqlType type = requireNonNull(types.get(column));
            types.put(column, SqlType.of(type.isBytes() || type.isGeometry() ? "varbinary" : "varchar", length));
        });
    }

    /** For each of an index's columns that does not fit in it whole, the length that does. */
    static Map<String, Long> prefixes(Map<String, SqlType> types, List<String> key) {
        List<Map.Entry<String, SqlType>> parts = types.entrySet().stream()
                .filter(column -> key.contains(column.getKey()))
                .sorted(Comparator.comparingLong(column -> indexBytes(column.getValue())))
                .toList();
        Map<String, Long> prefixes = new HashMap<>();
        long left = KEY_BYTES;
        for (int i = 0; i < parts.size(); i++) {
            SqlType type = parts.get(i).getValue();
            long share = left / (parts.size() - i);
            if (indexBytes(type) > share) {
                int unit = type.isBytes() || type.isGeometry() ? 1 : SqlType.CHARACTER_BYTES;
                prefixes.put(parts.get(i).getKey(), Math.min(share / unit, type.capacity()));
            }
            left -= Math.min(indexBytes(type), share);
        }
        return prefixes;
    }

    private static long indexBytes(SqlType type) {
        return type.isLarge() ? Long.MAX_VALUE : type.bytes();
    }

    /** Turns the longest strings into large types, which are stored apart, until a row fits. */
    static void fitRow(Map<String, SqlType> types, List<String> key) {
        shrink(types, key, ROW_BYTES, (column, type) -> type.bytes());
        shrink(
                types,
                key,
                PAGE_BYTES,
                (column, type) -> !key.contains(column) && (type.isLarge() || type.bytes() > ALWAYS_ON_PAGE)
                        ? LEFT_ON_PAGE
                        : type.bytes());
    }

    private static void shrink(
            Map<String, SqlType> types, List<String> key, int limit, BiFunction<String, SqlType, Long> cost) {
        ToLongFunction<String> bytes = column -> cost.apply(column, requireNonNull(types.get(column)));
        // Each column also has up to two bytes of length and a bit for NULL.
        long total = types.keySet().stream().mapToLong(bytes).sum() + types.size() * 17L / 8;
        for (String column : types.keySet().stream()
                .sorted(Comparator.comparingLong(bytes).reversed())
                .toList()) {
            SqlType type = requireNonNull(types.get(column));
            SqlType large = type.isText() ? SqlType.LONGTEXT : SqlType.LONGBLOB;
            long saved = cost.apply(column, type) - cost.apply(column, large);
            if (total > limit && saved > 0 && type.isSizedString() && !key.contains(column)) {
                types.put(column, large);
                total -= saved;
            }
        }
    }
}
