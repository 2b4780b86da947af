package dev.landfall.transform;

/** A value for one use of a regular expression, which can otherwise backtrack for years over a short one. */
final class BoundedText implements CharSequence {

    private static final long READS = 50_000_000;
    private static final long READS_PER_CHARACTER = 100;

    private final String text;
    private long left;

    BoundedText(String text) {
        this.text = text;
        this.left = READS + READS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
        if (left-- == 0) {
            throw new ExactArithmetic.Undefined(
                    "The regular expression takes too long on this value. Give it fewer ways to match the same text.");
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
