package dev.landfall.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.Redaction;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A source or target as the user named it, with its password set apart so that it is never shown.
 *
 * @param url the URL without its password
 * @param user who logs in if the URL does not say
 * @param driverUrl what a user's driver is given: a {@code jdbc:} URL as it was typed, secrets and all; or an API's
 */
public record Endpoint(
        Role role,
        String scheme,
        String url,
        @Nullable String password,
        @Nullable String user,
        String driverUrl) {
    /** The scheme of the URLs that only a user's driver can open. */
    public static final String JDBC = "jdbc";

    /** The scheme of a path on this machine, whose {@link #url} is the path as it was typed. */
    public static final String FILE = "file";

    /** Without a leading /, ./ or ~/, what could be a login or a connection string is no path: paths are shown. */
    private static final Pattern PATH = Pattern.compile("(?is)(?:\\.{0,2}|~)/.*|(?!.*(?:password|pwd)\\s*=)[^:@]+");

    private static final Pattern BUILT_IN = Pattern.compile("jdbc:(postgresql|mysql|mariadb):");
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):");

    /** People paste passwords without escaping them, so one runs to the next parameter, and a login to the last @. */
    private static final Pattern PASSWORD_PARAMETER = Pattern.compile(
            "(?is)(?:([?&])(?:password|pwd)=(.*?)(&(?=\\w+=)|\\z)|(;)(?:password|pwd)=(.*?)(;(?=\\w+=|\\z)|\\z))");

    private static final Pattern LOGIN = Pattern.compile("(?s)([^/]*://[^:/]*):(.*)(@.*)");
    private static final Pattern LOGIN_PARAMETER = Pattern.compile("(?i)[?&;](?:(?:password|pwd)=|user=[^&;]*@)");
    private static final Pattern AT_IN_PARAMETER = Pattern.compile("(?s)[^/]*://[^/]*/[^?]*\\?\\w+=.*@.*");

    /** Which end of a job this is. */
    public enum Role {
        SOURCE,
        TARGET,
        /** The database that keeps the ledger of a target which cannot. */
        LEDGER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Endpoint(Role role, String scheme, String url, @Nullable String password) {
        this(role, scheme, url, password, null, url);
    }

    public static Endpoint parse(Role role, String typed) {
        if (typed.regionMatches(true, 0, JDBC + ":", 0, JDBC.length() + 1)) {
            return parseJdbc(role, JDBC + typed.substring(JDBC.length()));
        }
        if (HttpUrl.is(typed)) {
            HttpUrl http = HttpUrl.parse(typed);
            return new Endpoint(
                    role, http.scheme(), http.withoutSecrets().whole(), http.password(), null, http.whole());
        }
        if (PATH.matcher(typed).matches() || typed.regionMatches(true, 0, FILE + "://", 0, FILE.length() + 3)) {
            return new Endpoint(role, FILE, typed, null);
        }
        Matcher scheme = SCHEME.matcher(typed);
        if (!scheme.lookingAt() || !(typed.startsWith("//", scheme.end()) || isPluginAddress(scheme, typed))) {
            throw LandfallException.usage(
                    ("The %s is not a URL. Write it like postgresql://user@host:5432/database. If it is a path, start it"
                                    + " with ./")
                            .formatted(role));
        }
        String url = typed;
        String password = null;
        Matcher named = LOGIN_PARAMETER.matcher(typed);
        int end = named.find() ? named.start() : typed.length();
        Matcher login = LOGIN.matcher(typed).region(0, end);
        if (login.matches()) {
            if (AT_IN_PARAMETER.matcher(login.group()).matches()) {
                // Either reading could be meant, and the wrong one would show a part of the password.
                throw LandfallException.usage(
                        "The %s's URL is ambiguous. Write ? as %%3F in a password, and @ as %%40 in a parameter."
                                .formatted(role));
            }
            password = decode(login.group(2));
            url = login.group(1) + login.group(3) + typed.substring(end);
        }
        Matcher parameter = PASSWORD_PARAMETER.matcher(url);
        while (parameter.reset(url).find()) {
            int first = parameter.group(1) == null ? 4 : 1;
            password = decode(parameter.group(first + 1));
            String separator = parameter.group(first + 2).isEmpty() ? "" : parameter.group(first);
            url = url.substring(0, parameter.start()) + separator + url.substring(parameter.end());
        }
        return new Endpoint(role, scheme.group(1).toLowerCase(Locale.ROOT), url, password);
    }

    /** A plugin's scheme may also be followed by a path or by another URL, as in {@code lake:./tables}. */
    private static boolean isPluginAddress(Matcher scheme, String typed) {
        String rest = typed.substring(scheme.end());
        Matcher inner = SCHEME.matcher(rest);
        return (PATH.matcher(rest).matches() || (inner.lookingAt() && rest.startsWith("//", inner.end())))
                && Connectors.isPluginScheme(scheme.group(1).toLowerCase(Locale.ROOT));
    }

    private static Endpoint parseJdbc(Role role, String typed) {
        String whole = typed.replaceFirst("^jdbc:postgresql:(?!/)", "jdbc:postgresql://localhost/");
        JdbcUrl url = JdbcUrl.parse(whole);
        Matcher builtIn = BUILT_IN.matcher(whole);
        String password = url.password();
        return builtIn.lookingAt()
                ? new Endpoint(
                        role, builtIn.group(1), url.shown(), password == null ? null : decode(password), null, whole)
                : new Endpoint(role, JDBC, url.shown(), password, null, whole);
    }

    /** Undoes a URL's %-escapes. A % that starts none stands for itself, and so does +. */
    public static String decode(String part) {
        return URLDecoder.decode(part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    public Endpoint withPassword(String newPassword) {
        boolean replaced = isJdbc() && JdbcUrl.parse(driverUrl).password() != null;
        return new Endpoint(role, scheme, url, newPassword, user, replaced ? url : driverUrl);
    }

    public Endpoint withUser(String newUser) {
        return new Endpoint(role, scheme, url, password, newUser, driverUrl);
    }

    /** What follows the scheme and any {@code //}, without the password: a host and a path, a path, or another URL. */
    public String address() {
        return url.replaceFirst("(?i)^" + Pattern.quote(scheme) + ":(//)?", "");
    }

    public boolean isJdbc() {
        return url.startsWith(JDBC + ":");
    }

    /** A {@code jdbc:} URL for a user's driver to open, even where Landfall has its own. Any other stays as it is. */
    public Endpoint throughDriver() {
        return isJdbc() ? new Endpoint(role, JDBC, url, password, user, driverUrl) : this;
    }

    /** The URL for the ledger. An API's goes without its query, where a key may have any name. */
    public String recorded() {
        return HttpUrl.is(url) ? HttpUrl.parse(url).bare() : url;
    }

    /** Whether it was typed with a password or another secret. */
    public boolean hasSecret() {
        return password != null || !driverUrl.equals(url) || hasStraySecret();
    }

    /** Whether {@link #url} still has what looks like a secret, where no connector would take one. */
    public boolean hasStraySecret() {
        return !isJdbc() && !scheme.equals(FILE) && !Redaction.ofUrls(url).equals(url);
    }

    @Override
    public String toString() {
        return url;
    }
}
