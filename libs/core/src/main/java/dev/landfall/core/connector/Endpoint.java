package dev.landfall.core.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.core.error.LandfallException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A source or target as the user named it, with its password set apart so that it is never shown.
 *
 * @param url the URL without its password
 */
public record Endpoint(
        Role role, String scheme, String url, @Nullable String password) {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):");
    private static final Pattern PASSWORD_PARAMETER = Pattern.compile("(?i)([?&;])(?:password|pwd)=([^&;]*)([&;]?)");

    /** People paste passwords without escaping them, so the login runs to the last @ that is not in a parameter. */
    private static final Pattern LOGIN = Pattern.compile(
            "([^/]*://[^:/]*):(?![0-9]+/[^@?]*\\?\\w+=)((?:(?!@[^@/]+/[^@?]*\\?\\w+=).)*)(@[^@]*|@[^@/]+/[^@?]*\\?.*)",
            Pattern.DOTALL);

    /** Which end of a job this is. */
    public enum Role {
        SOURCE,
        TARGET;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Endpoint parse(Role role, String typed) {
        Matcher scheme = SCHEME.matcher(typed);
        if (!scheme.lookingAt() || !(typed.startsWith("//", scheme.end()) || typed.startsWith("jdbc:"))) {
            throw LandfallException.usage(
                    "The %s is not a URL. Write it like postgresql://user@host:5432/database.".formatted(role));
        }
        String url = typed;
        String password = null;
        Matcher login = LOGIN.matcher(url);
        if (login.matches()) {
            password = decode(login.group(2));
            url = login.group(1) + login.group(3);
        }
        Matcher parameter = PASSWORD_PARAMETER.matcher(url);
        while (parameter.reset(url).find()) {
            password = decode(parameter.group(2));
            String separator = parameter.group(3).isEmpty() ? "" : parameter.group(1);
            url = url.substring(0, parameter.start()) + separator + url.substring(parameter.end());
        }
        return new Endpoint(role, scheme.group(1).toLowerCase(Locale.ROOT), url, password);
    }

    /** Undoes a URL's %-escapes. A % that starts none stands for itself, and so does +. */
    public static String decode(String part) {
        return URLDecoder.decode(part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    public Endpoint withPassword(String newPassword) {
        return new Endpoint(role, scheme, url, newPassword);
    }

    @Override
    public String toString() {
        return url;
    }
}
