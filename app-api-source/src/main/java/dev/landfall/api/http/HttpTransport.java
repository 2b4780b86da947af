package dev.landfall.api.http;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.Tls;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Makes single exchanges, and bounds every wait in them. Any thread may close it, which breaks a wait off. */
final class HttpTransport {
    private static final Duration TO_CONNECT = Duration.ofSeconds(10);

    private final HttpClient client;
    private final Duration timeout;
    private volatile boolean closed;
    private volatile CompletableFuture<?> awaited = new CompletableFuture<Void>();

    HttpTransport(Options options) {
        timeout = options.value(ApiOptions.REQUEST_TIMEOUT);
        if (timeout.isZero()) {
            throw LandfallException.usage(ApiOptions.REQUEST_TIMEOUT + " must be more than 0.");
        }
        // The client's own redirects would take every header along.
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(TO_CONNECT);
        if (MessageOptions.TLS.stream().anyMatch(options::has)) {
            builder.sslContext(Tls.context(options));
        }
        client = builder.build();
    }

    HttpTransport(HttpTransport shared) {
        client = shared.client;
        timeout = shared.timeout;
    }

    Reply exchange(Request request, Map<String, String> headers, Spool spool) throws IOException {
        HttpRequest.Builder builder = HttpRequest.newBuilder(request.address().uri())
                .header("User-Agent", "Landfall")
                .header("Accept", "application/json, */*;q=0.8")
                .header("Accept-Encoding", "gzip");
        if (request.post()) {
            builder.POST(HttpRequest.BodyPublishers.ofString(request.body()));
            if (!request.body().isEmpty()) {
                builder.header("Content-Type", request.contentType());
            }
        }
        headers.forEach(builder::setHeader);
        CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> sent =
                client.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofPublisher());
        long start = spool.size();
        Body body = new Body();
        try {
            HttpResponse<Flow.Publisher<List<ByteBuffer>>> response = await(sent, timeout);
            response.body().subscribe(body);
            for (List<ByteBuffer> piece = body.next(); piece != null; piece = body.next()) {
                piece.forEach(spool::append);
            }
            return new Reply(
                    request.address(),
                    response.statusCode(),
                    response.headers(),
                    new Spool.Slice(spool, start, spool.size() - start));
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("it sent nothing for " + shown(timeout));
        } finally {
            sent.cancel(true);
            body.cancel();
        }
    }

    static String shown(Duration time) {
        return time.toSeconds() > 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }

    void pause(Duration time) {
        try {
            await(new CompletableFuture<Void>(), time);
        } catch (TimeoutException | IOException over) {
            // Nothing completes that future, so the time is up.
        }
    }

    private <T> T await(CompletableFuture<T> future, Duration limit) throws IOException, TimeoutException {
        awaited = future;
        try {
            if (!closed) {
                return future.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (ExecutionException | CancellationException e) {
            if (!closed) {
                throw e.getCause() instanceof IOException cause ? cause : new IOException("its reply was malformed");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw LandfallException.retryable("The pull was broken off.");
    }

    void close() {
        closed = true;
        awaited.cancel(true);
    }

    /** Hands a body over piece by piece, since a request's own time-out would end with the reply's headers. */
    private final class Body implements Flow.Subscriber<List<ByteBuffer>> {
        private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
        private final CompletableFuture<Optional<List<ByteBuffer>>> ended = new CompletableFuture<>();
        private CompletableFuture<Optional<List<ByteBuffer>>> piece = new CompletableFuture<>();

        @Nullable
        List<ByteBuffer> next() throws IOException, TimeoutException {
            CompletableFuture<Optional<List<ByteBuffer>>> coming;
            synchronized (this) {
                piece = ended.isDone() ? ended : new CompletableFuture<>();
                coming = piece;
            }
            await(subscription, timeout).request(1);
            return await(coming, timeout).orElse(null);
        }

        void cancel() {
            if (subscription.isDone() && !subscription.isCancelled()) {
                subscription.join().cancel();
            }
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription.complete(given);
        }

        @Override
        public synchronized void onNext(List<ByteBuffer> buffers) {
            piece.complete(Optional.of(buffers));
        }

        @Override
        public synchronized void onError(Throwable failure) {
            ended.completeExceptionally(failure);
            piece.completeExceptionally(failure);
        }

        @Override
        public synchronized void onComplete() {
            ended.complete(Optional.empty());
            piece.complete(Optional.empty());
        }
    }
}
