package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code --select}.
 *
 * @param place from 1
 * @param item the entry without its {@code AS name}
 */
record SelectItem(int place, String item, @Nullable String alias) {
    static final String COMPUTED = "landfall_select_";

    private static final String QUOTED = "\"(?:[^\"]|\"\")+\"|`[^`]+`|\\[[^\\]]+]";
    private static final Pattern ALIASED =
            Pattern.compile("(?is)(.*\\S)\\s+as\\s+([\\p{L}_][\\p{L}\\w$]*|" + QUOTED + ")");
    private static final Pattern TEXT = Pattern.compile("'(?:[^']++|'')*+'");

    /** Quoted text and comments; and, since databases read those differently, all from a backslash's or a dollar's quote on. */
    private static final Pattern QUOTES =
            Pattern.compile("(?s)'[^'\\\\]*+(?:'|.*)|\"[^\"]*+\"|`[^`]*+`|\\$\\w*+\\$.*|/\\*.*?\\*/|--[^\\n]*+");

    /** Empty for every column. */
    static List<SelectItem> all(List<String> typed) {
        if (typed.stream().anyMatch(entry -> entry.strip().equals("*"))) {
            if (typed.size() > 1) {
                throw LandfallException.usage("%s * stands alone. To add a column to all the others, use %s compute."
                        .formatted(TransformOptions.SELECT, TransformOptions.TRANSFORM));
            }
            return List.of();
        }
        return IntStream.range(0, typed.size())
                .mapToObj(i -> {
                    String entry = typed.get(i).strip();
                    Matcher aliased = ALIASED.matcher(entry);
                    return aliased.matches()
                            ? new SelectItem(i + 1, aliased.group(1), unquoted(aliased.group(2)))
                            : new SelectItem(i + 1, entry, null);
                })
                .toList();
    }

    private static String unquoted(String name) {
        return name.matches(QUOTED) ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }

    ColumnName column() {
        return new ColumnName(null, unquoted(item), !item.startsWith("#"));
    }

    /** The column in which a database gives this entry, if it has to work it out. */
    String computedAs() {
        return COMPUTED + place;
    }

    /** The entry as the source is asked for it. PostgreSQL would take a list in parentheses for one value. */
    String sql() {
        int depth = 0;
        for (char character : QUOTES.matcher(item).replaceAll("").toCharArray()) {
            depth += "([".indexOf(character) >= 0 ? 1 : ")]".indexOf(character) >= 0 ? -1 : 0;
            if (character == ',' && depth == 0) {
                throw LandfallException.usage("%1$s %2$s has several columns. Give %1$s once for each."
                        .formatted(TransformOptions.SELECT, item));
            }
        }
        return "(" + item + "\n) as " + computedAs();
    }

    String standInName() {
        return "column_" + place;
    }

    /** The type of a constant; null if this is none. */
    @Nullable
    DataType constantType() {
        if (TEXT.matcher(item).matches() || item.equalsIgnoreCase("null")) {
            return Field.TEXT;
        } else if (item.matches("(?i)true|false")) {
            return DataType.of(TypeKind.BOOLEAN);
        }
        return item.matches("-?\\d{1,18}")
                ? DataType.of(TypeKind.INT64)
                : item.matches("-?\\d{1,500}(\\.\\d{1,500})?") ? DataType.of(TypeKind.DECIMAL) : null;
    }

    @Nullable
    String constantText() {
        return item.startsWith("'")
                ? item.substring(1, item.length() - 1).replace("''", "'")
                : item.equalsIgnoreCase("null") ? null : item;
    }

    /** Whether only the source's SQL can make sense of it. What a backslash means in quotes is the database's to say. */
    boolean needsSql(TableSchema table) {
        return constantType() != null
                ? item.contains("\\")
                : column().place() == 0 && table.columnNames().stream().noneMatch(column()::matches);
    }
}
