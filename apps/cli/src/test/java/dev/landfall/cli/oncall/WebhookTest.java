package dev.landfall.cli.oncall;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.cli.support.Following;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class WebhookTest {
    private static final String TOKEN = "s3cr3t-t0ken";

    private final Pair pair = Pair.fromPostgres(
            "create table t (id int primary key, n text, note text)", "insert into t values (1, 'many', 'private')");
    private final List<JsonNode> posts = new CopyOnWriteArrayList<>();
    private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
    private final HttpServer server;
    private volatile String reply = "";
    private final String url;

    WebhookTest() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        url = "http://127.0.0.1:" + server.getAddress().getPort() + "/" + TOKEN;
        server.createContext("/", exchange -> {
            posts.add(JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes()));
            exchange.getResponseHeaders().add("Location", url + "/moved");
            byte[] body = reply.getBytes(UTF_8);
            exchange.sendResponseHeaders(requireNonNullElse(answers.poll(), 200), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Outcome failing() {
        Outcome outcome = pair.sync("--type-map", "n=int", "--webhook", url).exits(3);
        assertThat(outcome.out() + outcome.err()).contains("rerun").doesNotContain(TOKEN);
        return outcome;
    }

    @Test
    void aFailureIsPostedOnceWithTheValueAtFaultAndNoSecretOrOtherValue() {
        failing();

        assertThat(posts).hasSize(1);
        JsonNode post = posts.get(0);
        assertThat(post.get("status").asString()).isEqualTo("reject-limit");
        assertThat(post.get("exitCode").asInt()).isEqualTo(3);
        assertThat(post.get("text").asString())
                .contains(
                        post.get("host").asString(),
                        "ods.s_t: 1 row was rejected",
                        "id=1, column `n`, value `many`",
                        "--type-map");
        assertThat(post.findValuesAsString("value")).containsExactly("many");
        assertThat(post.get("tables").get(0).get("target").asString()).isEqualTo("ods.s_t");
        assertThat(post.toString())
                .doesNotContain(
                        TOKEN,
                        "private",
                        pair.source().password(),
                        pair.target().password());
    }

    @Test
    void successAndDryRunsPostNothingAndTheLedgerNeverHasTheUrl() {
        pair.sync("--webhook", url).exits(0);
        pair.sync("--webhook", url, "--dry-run", "--table", "missing").exits(2);

        assertThat(posts).isEmpty();
        for (String table : List.of("runs", "loads", "tables")) {
            assertThat(pair.target().rows("select * from _landfall." + table).toString())
                    .doesNotContain(TOKEN);
        }
    }

    @Test
    void aRunThatNeverReachesItsTablesIsPostedToo() throws IOException {
        Pair sourceDown;
        Pair targetDown;
        try (TcpProxy proxy = new TcpProxy(TestServer.postgres())) {
            sourceDown = new Pair(pair.source().through(proxy), pair.target());
            targetDown = new Pair(pair.source(), pair.target().through(proxy));
        }
        sourceDown.sync("--webhook", url).exits(1);
        targetDown.sync("--webhook", url).exits(1);
        pair.sync("--webhook", url, "--follow").exits(2);
        pair.sync("--webhook", url, "--table", "<!channel>").exits(2);

        assertThat(posts).extracting(post -> post.get("exitCode").asInt()).containsExactly(1, 1, 2, 2);
        assertThat(posts.get(3).get("text").asString()).contains("&lt;!channel&gt;");
        assertThat(posts.toString())
                .doesNotContain(pair.source().password(), pair.target().password());
    }

    @Test
    void aBusyHookIsTriedAgainAndABrokenOneIsOneWarning() {
        answers.add(503);
        assertThat(failing().err()).doesNotContain("webhook");
        assertThat(posts).hasSize(2);

        answers.addAll(List.of(500, 500, 500));
        assertThat(failing().err()).containsOnlyOnce("The webhook was not told of this failure: it answered HTTP 500.");
        assertThat(posts).hasSize(5);

        answers.add(307);
        assertThat(failing().err()).contains("HTTP 307");
        assertThat(posts).as("no redirect is followed").hasSize(6);

        server.stop(0);
        assertThat(failing().err()).containsOnlyOnce("it could not be reached");
    }

    @Test
    void aRefusalInAReplyOfSuccessIsAWarningThatQuotesNoPartOfTheUrl() {
        Map.of(
                        "{\"errcode\":300001,\"errmsg\":\"token " + TOKEN + " does not exist\"}",
                        "300001",
                        "{\"code\":19024,\"msg\":\"Key Words Not Found\"}",
                        "Key Words Not Found",
                        "{\"ok\":false,\"error\":\"channel_not_found\"}",
                        "channel_not_found",
                        "{\"status\":\"error\",\"message\":\"no\\u001b\"}",
                        "no\\x1b",
                        "Webhook message delivery failed with error: HTTP error 413",
                        "413")
                .forEach((refusal, cause) -> {
                    reply = refusal;
                    assertThat(failing().err()).contains("The webhook was not told of this failure", cause);
                });
        assertThat(posts).as("a refusal is not tried again").hasSize(5);

        for (String accepted : List.of(
                "ok",
                "1",
                "{\"errcode\":0,\"errmsg\":\"ok\"}",
                "{\"code\":200,\"error\":null,\"errors\":[]}",
                "<p>" + "x".repeat(100_000))) {
            reply = accepted;
            assertThat(failing().err()).doesNotContain("webhook");
        }
    }

    @Test
    void aUrlThatCannotBeUsedIsRefusedWithoutBeingShown() {
        for (String wrong : List.of(TOKEN, url + " x", url.replace("http", "ftp"), url.replace("//", "//me:pw@"))) {
            Outcome outcome = pair.sync("--webhook", wrong).exits(2);
            assertThat(outcome.out() + outcome.err()).contains("webhook").doesNotContain(TOKEN);
        }
        assertThat(pair.sync("--webhook-env", url).exits(2).err())
                .contains("is not set")
                .doesNotContain(TOKEN);
    }

    @Test
    void whileFollowingEachTroubleIsPostedWhenItBegins() throws InterruptedException {
        try (Following following =
                new Following(pair, Map.of("cursor", "id", "on-schema-change", "fail", "webhook", url))) {
            following.poll();
            for (int problems = 1; problems <= 2; problems++) {
                pair.source().execute("alter table t add more int");
                following.poll();
                following.poll();
                pair.source().execute("alter table t drop more");
                following.poll();
                assertThat(posts).hasSize(problems);
            }
        }
        assertThat(posts.get(0).get("following").asBoolean()).isTrue();
        assertThat(posts.get(0).get("text").asString()).contains("more is new");
    }
}
