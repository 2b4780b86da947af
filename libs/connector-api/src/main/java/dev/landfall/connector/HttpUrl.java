package dev.landfall.connector;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code http://} or {@code https://} URL as it was typed, taken apart. Nothing in it is decoded.
 *
 * @param login what stands before the host's {@code @}; empty for none
 * @param parameters the query's, each {@code name=value}
 */
public record HttpUrl(String scheme, String login, String host, String path, List<String> parameters) {
    public static final List<String> SCHEMES = List.of("http", "https");

    private static final Pattern PARTS =
            Pattern.compile("(?s)(\\w+)://(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\\?([^#]*))?(?:#.*)?");
    private static final Pattern HOST = Pattern.compile("(?:\\[[\\p{XDigit}:.]+]|[^:\\[\\]\\s]+)(?::\\d{1,5})?");

    /** Not every name that ends in "key": a projectKey or a sort_key chooses rows, and so belongs to the job. */
    private static final Pattern SECRET_NAME = Pattern.compile("key|pwd|pass|sig|sign|auth|jwt|ak|sk|appid|cookie"
            + "|.*(?:api|app|access|secret|private|subscription|auth|consumer|licen[sc]e|client|functions)key"
            + "|.*(?:application|master|admin|service|pass)key|userkey|xauth|.*sessionid"
            + "|.*(?:token|secret|password|passwd|signature|authorization|credentials?)");

    public static boolean is(String typed) {
        return typed.matches("(?is)https?://.*");
    }

    public static HttpUrl parse(String typed) {
        Matcher parts = PARTS.matcher(typed.strip());
        if (!is(typed) || !parts.matches() || !HOST.matcher(parts.group(3)).matches()) {
            throw LandfallException.usage("An API's URL is written like https://user@host/path?name=value. In a"
                    + " password there, write / as %2F, ? as %3F and # as %23.");
        }
        return new HttpUrl(
                parts.group(1).toLowerCase(Locale.ROOT),
                requireNonNullElse(parts.group(2), ""),
                parts.group(3),
                parts.group(4),
                Stream.of(requireNonNullElse(parts.group(5), "").split("&", -1))
                        .filter(parameter -> !parameter.isEmpty())
                        .toList());
    }

    /** Whether a parameter, header or field of this name usually holds a secret. */
    public static boolean isSecret(String name) {
        return SECRET_NAME
                .matcher(name.toLowerCase(Locale.ROOT).replaceAll("[-_.\\s]", ""))
                .matches();
    }

    public String user() {
        return Endpoint.decode(login.split(":", 2)[0]);
    }

    public @Nullable String password() {
        return login.contains(":") ? Endpoint.decode(login.split(":", 2)[1]) : null;
    }

    public List<String> secretParameters() {
        return parameters.stream()
                .filter(parameter -> isSecret(Endpoint.decode(parameter.split("=", 2)[0])))
                .toList();
    }

    /** A user whose password is empty is a key, and goes too. */
    public HttpUrl withoutSecrets() {
        List<String> open = new ArrayList<>(parameters);
        open.removeAll(secretParameters());
        return new HttpUrl(scheme, "".equals(password()) ? "" : login.split(":", 2)[0], host, path, open);
    }

    /** Without login and query, which leaves out even a key whose parameter has an unusual name. */
    public String bare() {
        return scheme + "://" + host + path;
    }

    public String whole() {
        return scheme + "://" + (login.isEmpty() ? "" : login + "@") + host + path
                + (parameters.isEmpty() ? "" : "?" + String.join("&", parameters));
    }

    @Override
    public String toString() {
        return bare();
    }
}
