package dev.landfall.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.api.option.ApiOptions.Auth;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who is asking. Only the origin that the user named is ever told. */
final class Login {
    /** A parameter this long may be a key, whatever its name. */
    private static final int KEY_LENGTH = 16;

    private final Address home;
    private final Secrets secrets;
    private final Map<String, String> headers;
    private final List<String> parameters;
    private final @Nullable Tokens tokens;

    Login(Endpoint endpoint, Request first, Options options, Secrets secrets) {
        HttpUrl url = HttpUrl.parse(endpoint.driverUrl());
        this.home = first.address();
        this.secrets = secrets;
        this.headers = Headers.of(options, secrets);
        List<String> keys = url.secretParameters();
        String user = url.user().isEmpty() ? options.get(SourceOptions.USER).orElse("") : url.user();
        String password = endpoint.password();
        Auth auth = choose(options, user, password);
        if (auth != null && password == null) {
            throw LandfallException.usage(
                    "The API's password, key or token is missing. Give it with %s or %s, or in a named connection."
                            .formatted(
                                    EndpointOptions.SOURCE.passwordVariable(), EndpointOptions.SOURCE.passwordFile()));
        }
        String secret = secrets.add(requireNonNullElse(password, ""));
        if (auth == Auth.BASIC) {
            // With no user or no password, the other is a key, and APIs take that as the user.
            headers.put("Authorization", user.isEmpty() ? basic(secret, "", secrets) : basic(user, secret, secrets));
            secrets.add(secret.isEmpty() ? user : "");
        } else if (auth == Auth.BEARER) {
            headers.put("Authorization", Headers.checked("Authorization", "Bearer " + secret.strip()));
        } else if (auth == Auth.API_KEY && options.has(ApiOptions.API_KEY_PARAM)) {
            keys = Address.with(keys, options.get(ApiOptions.API_KEY_PARAM).orElseThrow(), secret);
        } else if (auth == Auth.API_KEY) {
            String name = options.value(ApiOptions.API_KEY_HEADER);
            headers.put(name, Headers.checked(name, secret.strip()));
        }
        this.parameters = home.withParameters(keys).parameters();
        this.tokens = auth == Auth.OAUTH2 ? new Tokens(options, user, secret, secrets) : null;
        parameters.stream().map(Address::valueOf).forEach(secrets::add);
        home.parameters().stream()
                .map(Address::valueOf)
                .filter(value ->
                        value.length() >= KEY_LENGTH && value.matches("(?=.*\\d)(?=.*[a-zA-Y&&[^T]])[\\w+/=.~-]+"))
                .forEach(secrets::add);
        ApiOptions.BODY.secretsIn(first.body()).forEach(secrets::add);
    }

    private static @Nullable Auth choose(Options options, String user, @Nullable String password) {
        if (options.has(ApiOptions.API_KEY_HEADER) && options.has(ApiOptions.API_KEY_PARAM)) {
            throw LandfallException.usage(
                    "Give %s or %s, not both.".formatted(ApiOptions.API_KEY_HEADER, ApiOptions.API_KEY_PARAM));
        }
        Auth auth = options.get(ApiOptions.AUTH).orElse(null);
        for (Map.Entry<Option<String>, Auth> sign : List.of(
                Map.entry(ApiOptions.TOKEN_URL, Auth.OAUTH2),
                Map.entry(ApiOptions.TOKEN_PARAM, Auth.OAUTH2),
                Map.entry(ApiOptions.API_KEY_HEADER, Auth.API_KEY),
                Map.entry(ApiOptions.API_KEY_PARAM, Auth.API_KEY))) {
            if (options.has(sign.getKey())) {
                if (auth != null && auth != sign.getValue()) {
                    throw LandfallException.usage(
                            "%s does not go with %s %s.".formatted(sign.getKey(), ApiOptions.AUTH, Parsers.word(auth)));
                }
                auth = sign.getValue();
            }
        }
        return auth != null ? auth : !user.isEmpty() ? Auth.BASIC : password != null ? Auth.BEARER : null;
    }

    static String basic(String user, String password, Secrets secrets) {
        return "Basic " + secrets.add(Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
    }

    boolean isHome(Address address) {
        return address.origin().equals(home.origin());
    }

    /** A link within the origin gets the keys that it lacks, and one that leaves it loses those that it has. */
    Request sign(Request request) {
        Address address = request.address();
        if (isHome(address)) {
            Stream<String> lacking = parameters.stream()
                    .filter(key -> address.parameter(Address.nameOf(key)).isEmpty());
            return request.at(address.withParameters(
                    Stream.concat(address.parameters().stream(), lacking).toList()));
        }
        if (!request.body().isEmpty()) {
            throw LandfallException.failed(
                    "%s points on to %s. A request's body is sent to no other origin: if you trust that one, name it as the source."
                            .formatted(home, address.origin()));
        }
        return request.at(address.withParameters(address.parameters().stream()
                .filter(parameter -> !secrets.areIn(Address.valueOf(parameter)))
                .toList()));
    }

    /** Another origin gets none, since any of the user's headers may be a secret. */
    Map<String, String> headers(Address address, Tokens.Sender sender) {
        Map<String, String> sent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (isHome(address)) {
            sent.putAll(headers);
            if (tokens != null) {
                sent.put("Authorization", "Bearer " + tokens.current(sender));
            }
        }
        return sent;
    }

    /** Drops a token that has been refused, and returns whether another can be had. */
    boolean renew() {
        if (tokens != null) {
            tokens.forget();
        }
        return tokens != null;
    }
}
