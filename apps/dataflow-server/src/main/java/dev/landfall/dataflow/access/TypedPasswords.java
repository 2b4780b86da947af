package dev.landfall.dataflow.access;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a password in a definition, in arguments or in properties, all of which Data Flow stores and shows. */
public final class TypedPasswords {
    private static final String REFUSAL =
            "A password cannot be typed here, because Data Flow stores and shows this text."
                    + " Use --source-password-file or --source-password-env (likewise --target-password-file or"
                    + " --target-password-env, --ledger-password-env, --header-env and --webhook-env), or name a connection made with: landfall connection add.";

    /** A reference to the environment, which the app resolves, is no password. */
    private static final String NOT_A_REFERENCE = "(?!['\"]?\\$\\{[\\w.-]+})";

    /** As in {@code mysql://me:secret@host}. A port, then a path or query that holds an @, is let through. */
    private static final Pattern IN_USER_INFO =
            Pattern.compile("://[^\\s/:\\[]*:" + NOT_A_REFERENCE + "(?!\\d+(?:[/?;,'\"\\s]|$))\\S+@");

    /** As in {@code jdbc:oracle:thin:me/secret@host}. */
    private static final Pattern IN_ORACLE_URL = Pattern.compile("(?i)jdbc:oracle:\\w+:[^\\s/@]+/[^\\s@]+@");

    /** An option, a property or a URL's parameter. The same word inside a filter's SQL follows a space or a quote. */
    private static final Pattern AS_A_SETTING =
            Pattern.compile("(?im)(?:^\\s*|--|[?&;,(]\\s?|(?<![\\w.-])(?:app|deployer|scheduler)\\.)[\\w.*-]*"
                    + "(?:password\\d?|passwd|pwd|secret|webhook|jaas\\.config)['\"]?\\s*[=:]\\s*" + NOT_A_REFERENCE
                    + "[^\\s&;,]");

    /** The names by which the apps know a key. This module cannot share their code. */
    private static final String KEY_NAME =
            "(?:key|pass|sig|sign|auth|jwt|ak|sk|appid|cookie|user-?key|x-?auth|[\\w.-]{0,40}(?:"
                    + "(?:api|app|access|secret|private|subscription|auth|consumer|licen[sc]e|client|functions|application|master|admin|service|pass)[-_.]?key"
                    + "|session[-_.]?id|token|secret|password|passwd|pwd|passphrase|signature|authorization|credentials?))";

    /** As in {@code https://host/orders?api_key=secret}, or {@code --header='Authorization: Bearer secret'}. */
    private static final Pattern AS_A_KEY =
            Pattern.compile("(?i)(?:[?&]" + KEY_NAME + "=|(?:--|\\.)(?:header|variable)(?:-\\d+)?=['\"]?" + KEY_NAME
                    + "\\s*[=:]\\s*+(?:Bearer\\s+)?+)" + NOT_A_REFERENCE + "[^\\s&;,]");

    private TypedPasswords() {}

    public static void refuseIn(String text) {
        if (isIn(text)) {
            throw new Refusal(REFUSAL);
        }
    }

    static boolean isIn(String text) {
        return Stream.of(IN_USER_INFO, IN_ORACLE_URL, AS_A_SETTING, AS_A_KEY)
                .anyMatch(pattern -> pattern.matcher(text).find());
    }
}
