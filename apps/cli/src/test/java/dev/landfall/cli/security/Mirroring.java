package dev.landfall.cli.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.landfall.testkit.Leaks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** An API that answers any unknown path with the status that the path starts with, and quotes the request's query and login, as they came and decoded. */
final class Mirroring implements AutoCloseable {

    private final HttpServer server;
    private volatile String lastBody = "";

    Mirroring() throws IOException {
        // Its headers and body are separate writes, each of which would wait for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
    }

    String url(String login, String path) {
        return "http://" + login + "127.0.0.1:" + server.getAddress().getPort() + path;
    }

    String lastBody() {
        return lastBody;
    }

    private void answer(HttpExchange exchange) throws IOException {
        lastBody = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String login = Stream.concat(
                        Stream.of(
                                exchange.getRequestURI().getRawQuery(),
                                exchange.getRequestURI().getQuery()),
                        Stream.of("Authorization", "X-API-Key", "X-Other").map(exchange.getRequestHeaders()::getFirst))
                .filter(Objects::nonNull)
                .map(text -> text.startsWith("Basic ")
                        ? new String(Base64.getDecoder().decode(text.substring(6)), UTF_8) + " " + text
                        : text)
                .collect(joining(" "));
        String error = JsonMapper.shared().writeValueAsString(Map.of("error", "Refused: " + login));
        String path = exchange.getRequestURI().getPath();
        if (path.equals("/token")) {
            send(
                    exchange,
                    200,
                    JsonMapper.shared().writeValueAsString(Map.of("access_token", "token" + Leaks.PASSWORD)));
        } else if (path.equals("/orders")) {
            boolean right = Stream.of(Leaks.PASSWORD, Leaks.IN_URL)
                    .anyMatch(form -> login.contains(form) && !login.contains(form + "x"));
            send(exchange, right ? 200 : 401, right ? "[{\"id\":1}]" : error);
        } else {
            exchange.getResponseHeaders().add("Location", "gopher://127.0.0.1/" + URLEncoder.encode(login, UTF_8));
            send(
                    exchange,
                    Integer.parseInt(path.substring(1, 4)),
                    path.endsWith("html")
                            ? "<html><body>" + login.replace("&", "&amp;").replace("\"", "&quot;") + "</body></html>"
                            : path.endsWith("text") ? login : error);
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
