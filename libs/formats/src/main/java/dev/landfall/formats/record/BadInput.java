package dev.landfall.formats.record;

import dev.landfall.connector.error.LandfallException;

/** What is wrong with an input as a whole, and the remedy. Whoever knows the input's name puts that before it. */
public final class BadInput extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public BadInput(String what) {
        super(what, null, false, false);
    }

    public BadInput(long line, String what) {
        this("line " + line + ": " + what);
    }

    /** As a sentence's end. */
    public String what() {
        String what = String.valueOf(getMessage());
        return what.endsWith(".") || what.endsWith("?") ? what : what + ".";
    }

    public LandfallException in(String input) {
        return LandfallException.failed(input + " cannot be read: " + what());
    }
}
