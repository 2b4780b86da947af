package dev.landfall.cli.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.testkit.Await;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Headless Chromium, driven over WebDriver's protocol by the chromedriver on PATH. */
final class Browser implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private final String session;

    Browser(Path profile) throws IOException {
        int port = Ports.choose(0).skipper();
        driver = new ProcessBuilder("chromedriver", "--port=" + port, "--silent").start();
        try {
            Await.until("chromedriver listens", () -> Ports.isListening(port));
            List<String> flags = new ArrayList<>(List.of(
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--disable-dev-shm-usage",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--window-size=1400,1350",
                    "--user-data-dir=" + profile));
            if (System.getProperty("user.name").equals("root")) {
                flags.add("--no-sandbox");
            }
            Map<String, ?> wanted =
                    Map.of("goog:chromeOptions", Map.of("args", flags), "timeouts", Map.of("implicit", 60_000));
            String sessions = "http://127.0.0.1:" + port + "/session";
            session = sessions + "/"
                    + send("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                            .get("sessionId")
                            .asString();
        } catch (RuntimeException | AssertionError e) {
            driver.destroy();
            throw e;
        }
    }

    void open(String url) {
        send("POST", session + "/url", Map.of("url", url));
    }

    void reload() {
        send("POST", session + "/refresh", Map.of());
    }

    /** Sets the size of the window, whose own bars leave less for the page. */
    void resize(int width, int height) {
        send("POST", session + "/window/rect", Map.of("width", width, "height", height));
    }

    /** Whether all of the element can be seen without scrolling. */
    boolean isInView(String xpath) {
        JsonNode box = send("GET", element(xpath) + "/rect", null);
        JsonNode height =
                send("POST", session + "/execute/sync", Map.of("script", "return innerHeight", "args", List.of()));
        return box.get("y").asDouble() + box.get("height").asDouble() <= height.asDouble();
    }

    void click(String xpath) {
        // A dialog that is fading away takes the click for a moment.
        String element = element(xpath);
        Await.until(
                xpath + " takes a click",
                () -> exchange("POST", element + "/click", Map.of()).statusCode() == 200);
    }

    void type(String xpath, String text) {
        send("POST", element(xpath) + "/value", Map.of("text", text));
    }

    /** Waits for the element, like the other methods. */
    String text(String xpath) {
        // An element that is still fading in has no text yet.
        Await.until(xpath + " shows its text", () -> !shownText(xpath).isEmpty());
        return shownText(xpath);
    }

    private String shownText(String xpath) {
        return send("GET", element(xpath) + "/text", null).asString();
    }

    /** Leaves a picture in the module's build folder. */
    void screenshot(String name) throws IOException {
        byte[] picture = Base64.getDecoder()
                .decode(send("GET", session + "/screenshot", null).asString());
        Files.write(Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"), picture);
    }

    private String element(String xpath) {
        JsonNode found = send("POST", session + "/element", Map.of("using", "xpath", "value", xpath));
        return session + "/element/" + found.iterator().next().asString();
    }

    private JsonNode send(String method, String url, Object body) {
        HttpResponse<String> response = exchange(method, url, body);
        JsonNode value = JsonMapper.shared().readTree(response.body()).get("value");
        assertThat(response.statusCode()).as("%s", value.path("message")).isEqualTo(200);
        return value;
    }

    private HttpResponse<String> exchange(String method, String url, Object body) {
        String json = body == null ? "" : JsonMapper.shared().writeValueAsString(body);
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    @Override
    public void close() {
        try {
            send("DELETE", session, null);
        } finally {
            driver.destroy();
        }
    }
}
