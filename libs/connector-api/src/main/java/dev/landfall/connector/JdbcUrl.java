package dev.landfall.connector;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code jdbc:} URL, taken apart as far as drivers agree on one.
 *
 * @param shown the URL without its secrets
 * @param password the login's password, as it was written
 * @param secrets that password, and whatever else looks like a password, a token or a secret
 */
public record JdbcUrl(String shown, @Nullable String password, List<String> secrets) {
    private static final String SECRET_NAME =
            "[\\w.-]*(?:password|passwd|passphrase|pwd|secret|token|(?:api|access|private|secret)_?key)\\d?";
    private static final Pattern SECRET = Pattern.compile("(?i)([?&;:,/(])\\s*(" + SECRET_NAME + ")\\s*=");
    private static final Pattern BRACED = Pattern.compile("(?s)\\{((?:[^}]|}})*+)}(?=;|\\z)");
    private static final Pattern ORACLE_LOGIN = Pattern.compile("(?is)(jdbc:oracle:\\w+:[^/@]+)/(\"[^\"]*\"|.*)(@.*)");

    /** What looks like a port is one, since an @ is common in the paths and parameters that follow it. */
    private static final Pattern LOGIN = Pattern.compile("(?s)(jdbc:[\\w:-]+://[^:/;?\\[(]*):(?!\\d+[/;?,:])(.*)(@.*)");

    private static final Pattern USER = Pattern.compile("(?i)[?&;:,/(]\\s*(?:user|username|uid)\\s*=");

    public static JdbcUrl parse(String typed) {
        List<String> secrets = new ArrayList<>();
        String password = null;
        String url = typed;
        Matcher secret = SECRET.matcher(url);
        while (secret.reset(url).find()) {
            String opening = secret.group(1);
            Matcher braced = BRACED.matcher(url).region(secret.end(), url.length());
            boolean inBraces = braced.lookingAt();
            int end = inBraces ? braced.end() : endOfValue(url, secret.end(), opening);
            String value = inBraces ? braced.group(1).replace("}}", "}") : url.substring(secret.end(), end);
            secrets.add(value);
            if (secret.group(2).matches("(?i)password|pwd")) {
                password = value;
            }
            String rest = url.substring(end);
            url = url.substring(0, secret.start())
                    + (rest.length() <= 1 ? "" : opening + rest.substring(rest.startsWith(")") ? 0 : 1));
        }
        Matcher user = USER.matcher(url);
        int end = user.find() ? user.start() : url.length();
        for (Pattern form : List.of(ORACLE_LOGIN, LOGIN)) {
            Matcher login = form.matcher(url).region(0, end);
            if (login.matches()) {
                password = login.group(2).replaceFirst("(?s)^\"(.*)\"$", "$1");
                secrets.add(password);
                url = login.group(1) + login.group(3) + url.substring(end);
                break;
            }
        }
        return new JdbcUrl(url, password, List.copyOf(secrets));
    }

    /** People paste passwords without escaping them, so one runs to the next parameter. */
    private static int endOfValue(String url, int from, String opening) {
        String separator = switch (opening) {
            case "?", "&" -> "&";
            case ";", ":" -> ";";
            default -> ",";
        };
        Matcher next = Pattern.compile(separator + "(?=\\s*[\\w.]+\\s*=)|;\\z|\\)(?=[(/])")
                .matcher(url);
        return next.find(from) ? next.start() : url.length();
    }

    /** Whether the URL says who logs in. */
    public boolean namesUser() {
        return USER.matcher(shown).find() || shown.matches("(?is)jdbc:(oracle:\\w+:[^/@]+|[\\w:-]+://[^/;?]+)@.*");
    }

    @Override
    public String toString() {
        return shown;
    }
}
