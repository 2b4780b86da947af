package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV as in RFC 4180, with any separator. As in PostgreSQL, a value in quotes is never NULL. */
final class SeparatedLines implements Lines {
    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    /**
     * A number, a phone number, a handle, and a dash before plain words. None has the brackets after a name that call a
     * function, or the bar and the exclamation mark that reach another program or file.
     */
    private static final Pattern HARMLESS = Pattern.compile("[+-][\\d.]*+"
            + "|\\+(?=(?:[ ().-]*+\\d){6})\\d[\\d ().-]*+"
            + "|@(?![A-Za-z]{1,2}\\d+$)[\\p{L}_][\\p{L}\\p{M}\\d_.]*+"
            + "|-(?!.*[A-Za-z]\\d) *+\\p{L}[\\p{L}\\p{M}\\d .,]*+");

    private final List<String> names;
    private final Options options;
    private final char separator;
    private final String nullText;
    private final boolean guards;
    private final boolean plain;
    private final boolean[] userText;
    private long guarded;

    SeparatedLines(TableSchema table, FileFormat format) {
        this.names = format.options().has(ExportOptions.HEADER)
                ? format.options().all(ExportOptions.HEADER)
                : table.columnNames();
        this.options = format.options();
        this.separator = format.separator();
        this.nullText = format.nullText();
        this.guards = options.get(ExportOptions.TEXT).orElse(ExportOptions.Text.GUARDED) == ExportOptions.Text.GUARDED;
        this.plain = options.get(ExportOptions.TEXT).equals(Optional.of(ExportOptions.Text.PLAIN));
        this.userText = new boolean[table.columns().size()];
        for (int i = 0; i < userText.length; i++) {
            TypeKind kind = table.columns().get(i).type().kind();
            userText[i] = kind.isPackedAsText();
        }
        for (int i = 0; i < names.size(); i++) {
            if (!options.isOn(ExportOptions.NO_HEADER) && !format.holds(names.get(i))) {
                throw LandfallException.usage("%s cannot hold the name of the column %s. Rename it with %s."
                        .formatted(format.charset(), names.get(i), MappingOptions.MAP_COLUMN));
            }
        }
    }

    @Override
    public String head() {
        StringBuilder out = new StringBuilder(options.isOn(ExportOptions.BOM) ? "\uFEFF" : "");
        if (!options.isOn(ExportOptions.NO_HEADER)) {
            for (int i = 0; i < names.size(); i++) {
                append(guard(names.get(i)), out);
                out.append(i + 1 < names.size() ? separator : '\n');
            }
        }
        return out.toString();
    }

    @Override
    public void append(@Nullable String[] values, StringBuilder out) {
        for (int i = 0; i < values.length; i++) {
            String value = values[i];
            if (value == null) {
                out.append(nullText);
            } else {
                append(userText[i] ? guard(value) : value, out);
            }
            out.append(i + 1 < values.length ? separator : '\n');
        }
    }

    /** Where NULL is written as nothing, the user has given up telling it from the empty string. */
    @Override
    public boolean canHold(String value) {
        return !plain
                || (value.indexOf(separator) < 0
                        && value.indexOf('\n') < 0
                        && value.indexOf('\r') < 0
                        && (value.isEmpty() || !value.equals(nullText)));
    }

    /** Text that only looks guarded is guarded too, so that a program can always undo this. */
    private String guard(String text) {
        int at = 0;
        while (at < text.length() && (text.charAt(at) == '\'' || text.charAt(at) == ' ')) {
            at++;
        }
        if (!guards
                || at == text.length()
                || FORMULA_STARTS.indexOf(text.charAt(at)) < 0
                || HARMLESS.matcher(text).matches()) {
            return text;
        }
        guarded++;
        return "'" + text;
    }

    private void append(String value, StringBuilder out) {
        if (!plain && needsQuotes(value)) {
            out.append('"').append(value.replace("\"", "\"\"")).append('"');
        } else {
            out.append(value);
        }
    }

    /** Beyond what the format demands: whatever some reader would trim, split at, or take for a mark or for the end of the data. */
    private boolean needsQuotes(String value) {
        if (value.isEmpty()
                || value.equals(nullText)
                || value.equals("\\.")
                || value.charAt(0) == ' '
                || value.charAt(0) == '\uFEFF'
                || value.endsWith(" ")) {
            return true;
        }
        for (int i = 0; i < value.length(); i++) {
            char letter = value.charAt(i);
            if (letter == separator || letter == '"' || letter < ' ' || letter == ',' || letter == ';') {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<String> notes() {
        return guarded == 0
                ? List.of()
                : List.of(
                        "A ' was put before %s that a spreadsheet would run as a formula. For a program, use %s exact."
                                .formatted(Plurals.counted(guarded, "value"), ExportOptions.TEXT));
    }
}
