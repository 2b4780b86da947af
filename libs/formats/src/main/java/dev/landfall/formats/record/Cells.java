package dev.landfall.formats.record;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** One record's values as text, in one buffer that its reader fills again and again. */
public final class Cells {

    private char[] chars = new char[256];
    private int end;
    private int size;
    private int[] starts = new int[16];
    private int[] lengths = new int[16];
    private @Nullable Token[] tokens = new Token[16];
    private int @Nullable [] slots;
    private long line;
    private @Nullable Fault fault;

    /** Why a record cannot be taken apart, and its bytes. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Fault(String reason, byte[] bytes) {}

    public Cells begin(long startLine) {
        line = startLine;
        end = 0;
        size = 0;
        slots = null;
        fault = null;
        return this;
    }

    public void add(@Nullable Token token, char[] text, int from, int length) {
        int start = reserve(token, length);
        System.arraycopy(text, from, chars, start, length);
    }

    public void add(Token token, @Nullable String text) {
        if (text == null) {
            addNull();
        } else {
            int start = reserve(token, text.length());
            text.getChars(0, text.length(), chars, start);
        }
    }

    public void addNull() {
        reserve(null, 0);
    }

    private int reserve(@Nullable Token token, int length) {
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, size * 2 + 1);
            lengths = Arrays.copyOf(lengths, size * 2 + 1);
            tokens = Arrays.copyOf(tokens, size * 2 + 1);
        }
        if (length > chars.length - end) {
            chars = Arrays.copyOf(chars, end + length + end / 2);
        }
        starts[size] = end;
        lengths[size] = length;
        tokens[size++] = token;
        end += length;
        return end - length;
    }

    public Cells fail(String reason, byte[] bytes) {
        fault = new Fault(reason, bytes);
        return this;
    }

    /** Drops cells from the end, or adds NULLs there. */
    public void resize(int width) {
        while (size < width) {
            addNull();
        }
        size = width;
    }

    /** From here on cells go by the table's columns: each is the cell that was added at this place, or at -1 is NULL. */
    void arrange(int[] slotOfColumn) {
        slots = slotOfColumn;
    }

    /** Of all values together. */
    public int length() {
        return end;
    }

    public int width() {
        return slots == null ? size : slots.length;
    }

    /** Where a column's value is, for the methods below; -1 if it is NULL. */
    public int slot(int column) {
        int slot = column >= width() ? -1 : slots == null ? column : slots[column];
        return slot < 0 || slot >= size || tokens[slot] == null ? -1 : slot;
    }

    public Token token(int slot) {
        return requireNonNull(tokens[slot]);
    }

    public char[] chars() {
        return chars;
    }

    public int start(int slot) {
        return starts[slot];
    }

    public int end(int slot) {
        return starts[slot] + lengths[slot];
    }

    /** Where the value starts and ends without the spaces around it. */
    public int trimmedStart(int slot) {
        int at = starts[slot];
        while (at < end(slot) && chars[at] <= ' ' && chars[at] >= '\t') {
            at++;
        }
        return at;
    }

    public int trimmedEnd(int slot, int trimmedStart) {
        int at = end(slot);
        while (at > trimmedStart && chars[at - 1] <= ' ' && chars[at - 1] >= '\t') {
            at--;
        }
        return at;
    }

    public String text(int slot) {
        return new String(chars, starts[slot], lengths[slot]);
    }

    /** A column's text without the spaces around it; empty for NULL. */
    public String stripped(int column) {
        int slot = slot(column);
        return slot < 0 ? "" : text(slot).strip();
    }

    public String json(int slot) {
        return switch (token(slot)) {
            case NUMBER, BOOLEAN, JSON -> text(slot);
            case PLAIN, QUOTED, STRING -> quoted(text(slot));
        };
    }

    static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }

    public long line() {
        return line;
    }

    public @Nullable Fault fault() {
        return fault;
    }

    /** Becomes another record with no copying. That one gets these buffers in return, and has to begin anew. */
    public void takeOver(Cells other) {
        char[] spareChars = chars;
        int[] spareStarts = starts;
        int[] spareLengths = lengths;
        @Nullable Token[] spareTokens = tokens;
        chars = other.chars;
        starts = other.starts;
        lengths = other.lengths;
        tokens = other.tokens;
        end = other.end;
        size = other.size;
        slots = other.slots;
        line = other.line;
        fault = other.fault;
        other.chars = spareChars;
        other.starts = spareStarts;
        other.lengths = spareLengths;
        other.tokens = spareTokens;
        other.begin(line);
    }

    /** A copy that outlasts the next record. */
    public Cells copy() {
        Cells copy = new Cells(this);
        copy.slots = slots;
        copy.fault = fault;
        return copy;
    }

    /** Takes another record's cells as they were added, into its own buffers. */
    public void copyFrom(Cells other) {
        if (chars.length < other.end || starts.length < other.size) {
            takeOver(new Cells(other));
        }
        begin(other.line);
        end = other.end;
        size = other.size;
        System.arraycopy(other.chars, 0, chars, 0, end);
        System.arraycopy(other.starts, 0, starts, 0, size);
        System.arraycopy(other.lengths, 0, lengths, 0, size);
        System.arraycopy(other.tokens, 0, tokens, 0, size);
    }

    public Cells() {}

    private Cells(Cells original) {
        chars = Arrays.copyOf(original.chars, original.end);
        starts = Arrays.copyOf(original.starts, original.size);
        lengths = Arrays.copyOf(original.lengths, original.size);
        tokens = Arrays.copyOf(original.tokens, original.size);
        end = original.end;
        size = original.size;
        line = original.line;
    }
}
