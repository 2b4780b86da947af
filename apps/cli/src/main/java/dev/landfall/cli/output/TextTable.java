package dev.landfall.cli.output;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Rows under a header, in aligned columns, with numbers to the right. */
public final class TextTable {
    public static final String NULL = "NULL";
    private static final Pattern NUMBER = Pattern.compile("-?[0-9][0-9,]*(\\.[0-9]+)?");
    private static final Pattern WIDE = Pattern.compile(
            "[\\p{IsHan}\\p{IsHangul}\\p{InHiragana}\\p{InKatakana}\\u3000-\\u303F\\uFF01-\\uFF60\\x{1F300}-\\x{1FAFF}]");

    /** One long value does not push every other row out this far. */
    private static final int MAX_PADDING = 70;

    private final List<List<String>> waiting = new ArrayList<>();
    private final int[] widths;
    private final BitSet textual = new BitSet();

    public TextTable(List<String> header) {
        this.widths = new int[header.size()];
        add(header);
        textual.clear();
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public void add(List<String> cells) {
        List<String> shown = cells.stream().map(Terminal::printable).toList();
        for (int i = 0; i < widths.length; i++) {
            String cell = shown.get(i);
            widths[i] = Math.max(widths[i], Math.min(width(cell), MAX_PADDING));
            if (!cell.equals(NULL) && !NUMBER.matcher(cell).matches()) {
                textual.set(i);
            }
        }
        waiting.add(shown);
    }

    /** Prints the rows added since the last call, so that a long result need not be held. */
    public void print(Terminal terminal) {
        for (List<String> row : waiting) {
            StringJoiner line = new StringJoiner("  ");
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
                line.add(!textual.get(i) ? padding + row.get(i) : row.get(i) + (i < widths.length - 1 ? padding : ""));
            }
            terminal.print(line.toString());
        }
        waiting.clear();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length())
                + (int) WIDE.matcher(text).results().count();
    }
}
