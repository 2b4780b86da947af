package dev.landfall.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

/** A server's REST interface, logged in. */
final class Api {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final String address;
    private final String authorization;

    Api(PlatformFolder folder, int port, String user) throws IOException {
        this.address = "http://" + Ports.HOST + ":" + port;
        this.authorization =
                "Basic " + Base64.getEncoder().encodeToString((user + ":" + folder.password(user)).getBytes(UTF_8));
    }

    /** The reply, unless it is an error. */
    Optional<String> find(String path) throws IOException, InterruptedException {
        HttpResponse<String> response = exchange("GET", path);
        return response.statusCode() == 200 ? Optional.of(response.body()) : Optional.empty();
    }

    String send(String method, String path) throws IOException, InterruptedException {
        HttpResponse<String> response = exchange(method, path);
        if (response.statusCode() >= 300) {
            throw new IOException(
                    "%s %s%s gave %d %s".formatted(method, address, path, response.statusCode(), response.body()));
        }
        return response.body();
    }

    private HttpResponse<String> exchange(String method, String path) throws IOException, InterruptedException {
        return client.send(
                HttpRequest.newBuilder(URI.create(address + path))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .header("Authorization", authorization)
                        .timeout(TIMEOUT)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
