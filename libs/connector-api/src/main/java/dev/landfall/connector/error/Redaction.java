package dev.landfall.connector.error;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Takes secrets out of text that Landfall did not write: a server's words, or what a user typed in the wrong place. */
public final class Redaction {
    private static final String HIDDEN = "***";

    /** What follows a name and its colon is a password, unless it is a port or a variable. */
    private static final String NO_PORT = "(?!\\d+(?![^/?;,:.)'\"\\s])|\\$\\{[\\w.-]+}|(?:port|PORT)\\b)";

    /** A path has lost one of its URL's slashes. A password may have spaces, if it was pasted unescaped. */
    private static final Pattern LOGIN = Pattern.compile(
            "(\\w:/{1,2}[^\\s/:\\[]{0,200}:)(?![/\\s])" + NO_PORT + "(?:.{0,100}?(?=@))?\\S{0,2000}(?=@)");

    private static final Pattern LOGIN_WITHOUT_END =
            Pattern.compile("(://[^\\s/:@\\[]{0,200}:)" + NO_PORT + "[^\\s/@]++(?!@)");

    private static final Pattern PARAMETER = Pattern.compile(
            "(?i)([?&;][\\w.-]{0,40}(?:password|passwd|passphrase|pwd|secret|token)=)(?!\\$\\{[\\w.-]+})[^\\s&\"]+");

    private Redaction() {}

    /** The text without whatever looks like a secret within a URL. */
    public static String ofUrls(String text) {
        String safe = text;
        for (Pattern form : List.of(LOGIN, LOGIN_WITHOUT_END, PARAMETER)) {
            safe = form.matcher(safe).replaceAll("$1" + HIDDEN);
        }
        return safe;
    }

    /** The text without a known secret, also where that is escaped as in a URL, JSON or HTML. */
    public static String of(String text, String secret) {
        String spellings = secret.codePoints().mapToObj(Redaction::spellings).collect(joining());
        return secret.isBlank() ? text : text.replaceAll(spellings, HIDDEN);
    }

    private static String spellings(int codePoint) {
        String character = Character.toString(codePoint);
        if (character.matches("\\p{Alnum}")) {
            return character;
        }
        String percent = HexFormat.of().withPrefix("%(?:25)?").formatHex(character.getBytes(UTF_8));
        String unicode = character.chars().mapToObj("\\\\{1,2}u%04x"::formatted).collect(joining());
        return "(?i:%s|%s|&#?\\w{2,7};|\\\\{0,3}%s%s)"
                .formatted(percent, unicode, Pattern.quote(character), codePoint == ' ' ? "|\\+" : "");
    }
}
