package dev.landfall.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.error.LandfallException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A URL that can be requested. It has no login, and is shown without its query. */
public final class Address {
    private static final Pattern UNFIT = Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w\\-.~!$&'()*+,;=:@/?%]");
    private static final Pattern ABSOLUTE = Pattern.compile("(?s)[A-Za-z][A-Za-z0-9+.-]*:.*");

    private final HttpUrl url;
    private final URI uri;

    /** People and servers both leave spaces, brackets and letters of any script unescaped. */
    public Address(HttpUrl typed) {
        url = new HttpUrl(
                typed.scheme(),
                "",
                typed.host()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst(typed.scheme().equals("https") ? ":443$" : ":80$", ""),
                escape(typed.path()),
                typed.parameters().stream().map(Address::escape).toList());
        try {
            uri = HttpRequest.newBuilder(URI.create(url.whole())).build().uri();
        } catch (IllegalArgumentException e) {
            // The cause quotes the query.
            throw LandfallException.usage(
                    url.host() + " is not a host's name. Use one of letters, digits, - and dots.");
        }
        if (uri.getPort() > 65_535) {
            throw LandfallException.usage(uri.getPort() + " is not a port.");
        }
    }

    private static String escape(String part) {
        return UNFIT.matcher(part).replaceAll(unfit -> encode(unfit.group()));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static String nameOf(String parameter) {
        return Endpoint.decode(parameter.split("=", 2)[0]);
    }

    static String valueOf(String parameter) {
        return Endpoint.decode(parameter.substring(parameter.indexOf('=') + 1));
    }

    URI uri() {
        return uri;
    }

    List<String> parameters() {
        return url.parameters();
    }

    Address withParameters(List<String> parameters) {
        return new Address(new HttpUrl(url.scheme(), "", url.host(), url.path(), parameters));
    }

    Optional<String> parameter(String name) {
        return parameters().stream()
                .filter(parameter -> nameOf(parameter).equals(name))
                .map(Address::valueOf)
                .findFirst();
    }

    Address with(String name, String value) {
        return withParameters(with(parameters(), name, value));
    }

    /** The parameters of a query or a form, with one set. */
    static List<String> with(List<String> parameters, String name, String value) {
        return Stream.concat(
                        parameters.stream()
                                .filter(parameter -> !nameOf(parameter).equals(name)),
                        Stream.of(encode(name).replace("%24", "$") + "=" + encode(value)))
                .toList();
    }

    String origin() {
        return url.scheme() + "://" + url.host();
    }

    /** Where a link in this address's reply leads. It is never from https to http. */
    public Address resolve(String link) {
        String path = url.path().isEmpty() ? "/" : url.path();
        String target;
        if (ABSOLUTE.matcher(link).matches()) {
            target = link;
        } else if (link.startsWith("/")) {
            target = (link.startsWith("//") ? url.scheme() + ":" : origin()) + link;
        } else {
            target = origin() + (link.startsWith("?") ? path : path.substring(0, path.lastIndexOf('/') + 1)) + link;
        }
        Address next;
        try {
            next = new Address(HttpUrl.parse(target));
        } catch (LandfallException e) {
            throw LandfallException.failed(this + " points on to something that is not an http:// or https:// URL.");
        }
        if (!ABSOLUTE.matcher(link).matches()) {
            next = new Address(HttpUrl.parse(next.uri.normalize().toString()));
        }
        if (url.scheme().equals("https") && next.url.scheme().equals("http")) {
            if (!next.url.host().equals(url.host())) {
                throw LandfallException.failed("%s points on to %s, which is not encrypted, and is not followed."
                        .formatted(this, next.origin()));
            }
            // A server behind a proxy often takes itself for plain HTTP.
            return new Address(new HttpUrl("https", "", url.host(), next.url.path(), next.parameters()));
        }
        return next;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address address && url.equals(address.url);
    }

    @Override
    public int hashCode() {
        return url.hashCode();
    }

    @Override
    public String toString() {
        return url.bare();
    }
}
