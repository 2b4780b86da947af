package dev.landfall.engine.alert;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.options.AlertOptions;
import dev.landfall.engine.report.SyncReport;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Posts a run's failures to the user's URL, if there is one. The URL is a secret, so no message has any part of it. */
public final class Webhook {
    public static final Webhook NONE = new Webhook(null, warning -> {});

    private static final Duration TIME_OUT = Duration.ofSeconds(5);
    private static final Retry RETRY =
            Retry.linear(Duration.ofMillis(500), Duration.ofSeconds(1)).maxAttempts(3);
    private static final int TOO_MANY_REQUESTS = 429;

    private record Refusal(String why, boolean passing) {}

    private final @Nullable URI url;
    private final Consumer<String> warnings;

    private Webhook(@Nullable URI url, Consumer<String> warnings) {
        this.url = url;
        this.warnings = warnings;
    }

    /** Fails now if the options name no usable URL, rather than on the night that it is needed. A dry run tells nobody. */
    public static Webhook of(Options options, Consumer<String> warnings) {
        if (options.has(AlertOptions.WEBHOOK) && options.has(AlertOptions.WEBHOOK_ENV)) {
            throw LandfallException.usage(
                    "Give " + AlertOptions.WEBHOOK + " or " + AlertOptions.WEBHOOK_ENV + ", not both.");
        }
        Optional<URI> url = options.get(AlertOptions.WEBHOOK)
                .or(() -> options.get(AlertOptions.WEBHOOK_ENV)
                        .map(name -> EndpointOptions.readVariable(AlertOptions.WEBHOOK_ENV, name)))
                .map(Webhook::parse);
        return new Webhook(options.isOn(SyncOptions.DRY_RUN) ? null : url.orElse(null), warnings);
    }

    private static URI parse(String text) {
        URI url;
        try {
            url = HttpRequest.newBuilder(URI.create(text.strip())).build().uri();
        } catch (IllegalArgumentException e) {
            // The cause quotes the URL.
            throw LandfallException.usage("The webhook is not an http:// or https:// URL.");
        }
        if (url.getRawUserInfo() != null) {
            throw LandfallException.usage(
                    "The webhook's URL cannot have a login before its host. Put its token in the path or the query.");
        }
        return url;
    }

    /** Tells of a run that has ended, if it failed. */
    public void ended(SyncReport report) {
        if (report.exitCode() != 0) {
            post(report, false);
        }
    }

    /** Reports a poll in which a problem began, while the run goes on. */
    public void postProblem(SyncReport poll) {
        post(poll, true);
    }

    private void post(SyncReport report, boolean following) {
        if (url == null) {
            return;
        }
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(TIME_OUT)
                .build();
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        AlertJson.of(report, following).toString()))
                .build();
        try {
            Refusal refusal = attempt(client, request);
            Retry.Attempts attempts = RETRY.start();
            while (refusal != null && refusal.passing() && attempts.awaitNext()) {
                refusal = attempt(client, request);
            }
            if (refusal != null) {
                warnings.accept("The webhook was not told of this failure: " + refusal.why() + ".");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            warnings.accept("The webhook was not told of this failure: the run was stopped.");
        }
    }

    private static @Nullable Refusal attempt(HttpClient client, HttpRequest request) throws InterruptedException {
        // A request's own time-out would end with the answer's headers, and a body can be endless.
        WebhookReply reply = new WebhookReply();
        Future<HttpResponse<Void>> answer =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArrayConsumer(reply));
        try {
            int status = answer.get(TIME_OUT.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            return status / 100 == 2
                    ? reply.refusal(request.uri())
                            .map(said -> new Refusal("it refused the alert (" + said + ")", false))
                            .orElse(null)
                    : new Refusal("it answered HTTP " + status, status >= 500 || status == TOO_MANY_REQUESTS);
        } catch (TimeoutException e) {
            answer.cancel(true);
            return new Refusal("it did not answer in " + TIME_OUT.toSeconds() + " s", true);
        } catch (ExecutionException e) {
            return new Refusal(
                    "it could not be reached ("
                            + requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + ")",
                    true);
        }
    }
}
