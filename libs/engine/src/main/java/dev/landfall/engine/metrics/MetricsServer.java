package dev.landfall.engine.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.options.RunOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves {@code /health} and {@code /metrics}. It asks for no login, so it tells no error's text. */
public final class MetricsServer implements AutoCloseable {
    private final HttpServer server;
    /** A client that connects and then says nothing would hold up a single thread. */
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public MetricsServer(InetSocketAddress address, FollowMetrics metrics) {
        try {
            server = HttpServer.create(new InetSocketAddress(address.getHostString(), address.getPort()), 0);
        } catch (IOException e) {
            throw LandfallException.usage("Cannot listen on %s:%s: %s. Choose another %s."
                    .formatted(address.getHostString(), address.getPort(), e.getMessage(), RunOptions.METRICS_PORT));
        }
        server.createContext("/", exchange -> answer(exchange, metrics));
        server.setExecutor(threads);
        server.start();
    }

    private static void answer(HttpExchange exchange, FollowMetrics metrics) throws IOException {
        boolean up = metrics.isHealthy();
        switch (exchange.getRequestURI().getPath()) {
            case "/metrics" -> send(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.text());
            case "/health" ->
                send(exchange, up ? 200 : 503, "application/json", "{\"status\":\"" + (up ? "UP" : "DOWN") + "\"}\n");
            default -> send(exchange, 404, "text/plain", "Ask for /health or /metrics.\n");
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", type);
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(status, -1);
            } else {
                exchange.sendResponseHeaders(status, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
