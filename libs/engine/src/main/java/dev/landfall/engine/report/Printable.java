package dev.landfall.engine.report;

/** Makes other people's text fit to show: it can then neither steer a terminal nor pass for another line. */
public final class Printable {
    private Printable() {}

    /** Spells out control characters, and those that break a line or turn its direction. */
    public static String escaped(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            switch (character) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default ->
                    shown.append(
                            Character.isISOControl(character)
                                    ? "\\x%02x".formatted((int) character)
                                    : changesLayout(character) ? "\\u%04x".formatted((int) character) : character);
            }
        }
        return shown.toString();
    }

    private static boolean changesLayout(char character) {
        return (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    }

    /** Likewise, for no more than so many of the text's characters. */
    public static String cut(String text, int characters) {
        return text.codePointCount(0, text.length()) <= characters
                ? escaped(text)
                : escaped(text.substring(0, text.offsetByCodePoints(0, characters))) + "...";
    }
}
