package dev.landfall.dataflow.access;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a password in a definition, in arguments or in properties, all of which Data Flow stores and shows. */
final class TypedPasswords {
    static final String REFUSAL = "A password cannot be typed here, because Data Flow stores and shows this text."
            + " Use --source-password-file or --source-password-env (likewise --target-password-file or"
            + " --target-password-env, and --webhook-env), or name a connection made with: landfall connection add.";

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

    private TypedPasswords() {}

    static boolean isIn(String text) {
        return Stream.of(IN_USER_INFO, IN_ORACLE_URL, AS_A_SETTING)
                .anyMatch(pattern -> pattern.matcher(text).find());
    }
}
