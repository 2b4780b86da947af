package dev.landfall.api.http;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/** Access tokens, by OAuth2's client credentials grant. */
final class Tokens {
    private static final int LONGEST_REPLY = 1 << 20;

    /** Sends to the very address, with retries. */
    interface Sender {
        Reply send(Request request, Map<String, String> headers);
    }

    private final Request request;
    private final String client;
    private final String clientSecret;
    private final Secrets secrets;
    private boolean secretInForm;
    private @Nullable String token;
    private long fetched;
    private long lifeNanos;

    Tokens(Options options, String client, String clientSecret, Secrets secrets) {
        if (!options.has(ApiOptions.TOKEN_URL) || client.isEmpty()) {
            throw LandfallException.usage(
                    "OAuth2 needs %s, and the client's id as %s.".formatted(ApiOptions.TOKEN_URL, SourceOptions.USER));
        }
        HttpUrl url = HttpUrl.parse(options.get(ApiOptions.TOKEN_URL).orElseThrow());
        url.secretParameters().stream().map(Address::valueOf).forEach(secrets::add);
        Request form = new Request(new Address(url), true, "grant_type=client_credentials", true);
        for (String typed : options.all(ApiOptions.TOKEN_PARAM)) {
            String[] parts = typed.split("=", 2);
            if (parts.length < 2) {
                throw LandfallException.usage(ApiOptions.TOKEN_PARAM + " takes NAME=VALUE.");
            }
            ApiOptions.TOKEN_PARAM.secretsIn(typed).forEach(secrets::add);
            form = form.with(parts[0], parts[1], false);
        }
        this.request = form;
        this.client = client;
        this.clientSecret = clientSecret;
        this.secrets = secrets;
    }

    String current(Sender sender) {
        if (token == null || System.nanoTime() - fetched >= lifeNanos) {
            fetched = System.nanoTime();
            token = fetch(sender);
        }
        return token;
    }

    void forget() {
        token = null;
    }

    private String fetch(Sender sender) {
        Reply reply = ask(sender);
        if (reply.status() / 100 == 4) {
            // The standard has two places for the client's secret, and many servers know only one.
            secretInForm = !secretInForm;
            reply = ask(sender);
        }
        JsonNode json = parse(reply);
        String granted =
                json.path("access_token").isString() ? json.path("access_token").asString() : "";
        if (!reply.isGood() || granted.isBlank()) {
            // Only these fields, since the rest may hold a token.
            String why = (json.path("error").asString("") + " "
                            + json.path("error_description").asString(""))
                    .strip();
            throw LandfallException.usage(
                    "%s gave no access token (HTTP %s%s). Check %s, and the client's id and secret."
                            .formatted(
                                    request,
                                    reply.status(),
                                    why.isEmpty() ? "" : ": " + secrets.quote(why),
                                    ApiOptions.TOKEN_URL));
        }
        long seconds = json.path("expires_in").asLong(0);
        // A tenth of its life is left for the request that carries it. With none given, it lasts until it is refused.
        lifeNanos = seconds > 0 ? TimeUnit.SECONDS.toNanos(seconds) / 10 * 9 : Long.MAX_VALUE;
        return Headers.checked("Authorization", secrets.add(granted));
    }

    private Reply ask(Sender sender) {
        return secretInForm
                ? sender.send(
                        request.with("client_id", client, false).with("client_secret", clientSecret, false), Map.of())
                : sender.send(
                        request,
                        Map.of(
                                "Authorization",
                                Login.basic(Address.encode(client), Address.encode(clientSecret), secrets)));
    }

    private static JsonNode parse(Reply reply) {
        try {
            return JsonMapper.shared().readTree(reply.start(LONGEST_REPLY, null));
        } catch (JacksonException e) {
            return JsonNodeFactory.instance.objectNode();
        }
    }
}
