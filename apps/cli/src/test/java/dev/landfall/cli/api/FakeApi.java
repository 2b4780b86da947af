package dev.landfall.cli.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP server on loopback that answers as a test says, and remembers what it was asked. */
public final class FakeApi implements AutoCloseable {
    static {
        // Its headers and body are separate writes, each of which would wait for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    final List<Call> calls = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile Handler handler = call -> call.reply(404, "");

    public interface Handler {
        void answer(Call call) throws IOException, InterruptedException;
    }

    public record Call(HttpExchange exchange, String body, long nanos) {
        String path() {
            return exchange.getRequestURI().getPath();
        }

        String query() {
            return requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        }

        /** Empty if there is none. */
        String parameter(String name) {
            return Stream.of(query().split("&", -1))
                    .map(parameter -> URLDecoder.decode(parameter, UTF_8))
                    .filter(parameter -> parameter.startsWith(name + "="))
                    .map(parameter -> parameter.substring(name.length() + 1))
                    .findFirst()
                    .orElse("");
        }

        int number(String name, int otherwise) {
            return parameter(name).isEmpty() ? otherwise : Integer.parseInt(parameter(name));
        }

        String header(String name) {
            return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
        }

        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        Call with(String header, String value) {
            exchange.getResponseHeaders().add(header, value);
            return this;
        }

        /** Replies with JSON that is written with single quotes. */
        @SuppressWarnings("AnnotateFormatMethod") // Whole replies are passed too, which are no constants.
        public void reply(String json, Object... values) throws IOException {
            reply(200, json.formatted(values));
        }

        void reply(int status, String json) throws IOException {
            with("Content-Type", "application/json")
                    .send(status, json.replace('\'', '"').getBytes(UTF_8));
        }

        void send(int status, byte[] bytes) throws IOException {
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    public FakeApi() {
        this(null);
    }

    FakeApi(@Nullable SSLContext tls) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try {
            server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                Call call = new Call(
                        exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8), System.nanoTime());
                calls.add(call);
                handler.answer(call);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    /** From now on, and with the calls so far forgotten. */
    public void answers(Handler next) {
        handler = next;
        calls.clear();
    }

    public String url(String path) {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort() + path;
    }

    public List<String> parameters(String name) {
        return calls.stream().map(call -> call.parameter(name)).toList();
    }

    /** Up to so many of the records with the ids 1 to {@code total}, after those that are skipped. */
    static String records(int skipped, int size, int total) {
        return IntStream.rangeClosed(Math.max(skipped, 0) + 1, Math.min(skipped + size, total))
                .mapToObj(id -> "{'id':%d,'name':'n%d'}".formatted(id, id))
                .collect(joining(",", "[", "]"));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
