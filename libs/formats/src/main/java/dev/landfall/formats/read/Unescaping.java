package dev.landfall.formats.read;

import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;

/**
 * Rewrites CSV that has an escape character as RFC 4180 has it, since the parser knows no other way. The character
 * escapes a quote, a separator, a line break and itself. Before anything else it is data, so {@code \N} stays as it is.
 */
final class Unescaping extends Reader {

    private final Reader text;
    private final String separator;
    private final char quote;
    private final char escape;
    private final CharBuffer input = CharBuffer.allocate(1 << 13).flip();
    private final StringBuilder field = new StringBuilder();
    private int taken;

    /** @param quote NUL if the text has none; the result then has double quotes */
    Unescaping(Reader text, String separator, char quote, char escape) {
        this.text = text;
        this.separator = separator;
        this.quote = quote;
        this.escape = escape;
    }

    /** The quote of the rewritten text. */
    static char quoteFor(char quote) {
        return quote == 0 ? '"' : quote;
    }

    @Override
    public int read(char[] buffer, int from, int length) throws IOException {
        int count = 0;
        while (count < length && (taken < field.length() || nextField())) {
            int part = Math.min(length - count, field.length() - taken);
            field.getChars(taken, taken + part, buffer, from + count);
            taken += part;
            count += part;
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    /** Rewrites one field, with whatever ends it. */
    private boolean nextField() throws IOException {
        field.setLength(0);
        taken = 0;
        while (peek() == ' ' && !separator.startsWith(" ")) {
            field.append(input.get());
        }
        if (quote != 0 && peek() == quote) {
            readQuoted();
        } else {
            readPlain();
        }
        return !field.isEmpty();
    }

    /** What follows the closing quote is read as a field of its own, and so passes unchanged. */
    private void readQuoted() throws IOException {
        field.append(input.get());
        while (peek() >= 0) {
            char next = input.get();
            if (next == escape && isEscapable(peek())) {
                next = input.get();
            } else if (next == quote && peek() == quote) {
                input.get();
            } else if (next == quote) {
                field.append(quote);
                return;
            }
            field.append(next);
            if (next == quote) {
                field.append(quote);
            }
        }
    }

    private void readPlain() throws IOException {
        boolean needsQuotes = quote == 0 && peek() == '"';
        int escapedUpTo = 0;
        String end = "";
        while (end.isEmpty() && peek() >= 0) {
            char next = input.get();
            if (next == escape && isEscapable(peek())) {
                needsQuotes |= peek() != escape;
                field.append(input.get());
                escapedUpTo = field.length();
            } else if (next == '\n' || next == '\r') {
                end = String.valueOf(next);
            } else {
                int start = field.append(next).length() - separator.length();
                if (start >= escapedUpTo && field.indexOf(separator, start) == start) {
                    field.setLength(start);
                    end = separator;
                }
            }
        }
        if (needsQuotes) {
            String mark = String.valueOf(quoteFor(quote));
            field.replace(0, field.length(), mark + field.toString().replace(mark, mark + mark) + mark);
        }
        field.append(end);
    }

    private boolean isEscapable(int next) {
        return next == escape || next == quoteFor(quote) || next == separator.charAt(0) || next == '\n' || next == '\r';
    }

    private int peek() throws IOException {
        if (!input.hasRemaining()) {
            text.read(input.clear());
            input.flip();
        }
        return input.hasRemaining() ? input.get(input.position()) : -1;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
