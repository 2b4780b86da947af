package dev.landfall.formats.write;

import java.util.regex.Pattern;

/** Puts a {@code '} before text that a spreadsheet would run as a formula, and takes it away again. */
final class FormulaGuard {
    private static final String FORMULA_STARTS = "=+-@\t\r\n";
    private static final String PASSED_OVER = "' ";

    /**
     * A number, a phone number, a handle, and a dash before plain words. None has the brackets after a name that call a
     * function, or the bar and the exclamation mark that reach another program or file.
     */
    private static final Pattern HARMLESS = Pattern.compile("[+-][\\d.]*+"
            + "|\\+(?=(?:[ ().-]*+\\d){6})\\d[\\d ().-]*+"
            + "|@(?![A-Za-z]{1,2}\\d+$)[\\p{L}_][\\p{L}\\p{M}\\d_.]*+"
            + "|-(?!.*[A-Za-z]\\d) *+\\p{L}[\\p{L}\\p{M}\\d .,]*+");

    private FormulaGuard() {}

    /** Whether text that starts with this character can need the guard. */
    static boolean mayStart(int first) {
        return FORMULA_STARTS.indexOf(first) >= 0 || PASSED_OVER.indexOf(first) >= 0;
    }

    /** Text that only looks guarded needs the guard too, so that a program can always undo it. */
    static boolean isNeeded(String text) {
        int at = 0;
        while (at < text.length() && PASSED_OVER.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at < text.length()
                && FORMULA_STARTS.indexOf(text.charAt(at)) >= 0
                && !HARMLESS.matcher(text).matches();
    }

    static String undo(String text) {
        return text.startsWith("'") && isNeeded(text) ? text.substring(1) : text;
    }
}
