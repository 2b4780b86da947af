package dev.landfall.filetarget;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** One JSON object a line. Numbers keep all their digits, and JSON columns stay JSON. */
final class JsonLines implements Lines {
    private final List<String> keys;
    private final List<TypeKind> kinds;

    JsonLines(TableSchema table) {
        this.keys = table.columnNames().stream()
                .map(name -> quote(name, new StringBuilder()).append(':').toString())
                .toList();
        this.kinds =
                table.columns().stream().map(column -> column.type().kind()).toList();
    }

    @Override
    public String head() {
        return "";
    }

    @Override
    public void append(@Nullable String[] values, StringBuilder out) {
        for (int i = 0; i < values.length; i++) {
            out.append(i == 0 ? '{' : ',').append(keys.get(i));
            String value = values[i];
            if (value == null) {
                out.append("null");
                continue;
            }
            switch (kinds.get(i)) {
                case BOOLEAN, INT16, INT32, INT64 -> out.append(value);
                case DECIMAL, FLOAT32, FLOAT64 -> {
                    // JSON has no number for NaN or infinity.
                    if (Character.isDigit(value.charAt(value.length() - 1))) {
                        out.append(value);
                    } else {
                        quote(value, out);
                    }
                }
                // In JSON, a raw line break can only be spacing.
                case JSON, JSONB -> out.append(value.replace('\n', ' ').replace('\r', ' '));
                default -> quote(value, out);
            }
        }
        out.append("}\n");
    }

    private static StringBuilder quote(String text, StringBuilder out) {
        JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
        return out.append('"');
    }

    @Override
    public List<String> notes() {
        return List.of();
    }
}
