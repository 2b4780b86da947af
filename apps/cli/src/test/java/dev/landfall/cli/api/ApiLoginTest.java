package dev.landfall.cli.api;

import static dev.landfall.cli.api.FakeApi.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiLoginTest extends ApiFixture {
    private static final String SECRET = "s3cr3t+t0ken";
    private static final String ENCODED = "s3cr3t%2Bt0ken";

    @TempDir
    Path folder;

    private String secretFile() throws IOException {
        return Files.writeString(folder.resolve("secret"), SECRET + "\n").toString();
    }

    private Outcome withSecret(String... options) throws IOException {
        return sync(Stream.concat(Stream.of("--source-password-file", secretFile()), Stream.of(options))
                .toArray(String[]::new));
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    private FakeApi.Call last() {
        return api.calls.get(api.calls.size() - 1);
    }

    @Test
    void thePasswordIsSentInTheWayThatTheOptionsSay() throws IOException {
        api.answers(call -> call.reply(records(0, 3, 3)));
        withSecret().exits(0);
        assertThat(last().header("Authorization")).isEqualTo("Bearer " + SECRET);
        withSecret("--source-user", "ann").exits(0);
        assertThat(last().header("Authorization")).isEqualTo(basic("ann:" + SECRET));
        withSecret("--auth", "basic").exits(0);
        assertThat(last().header("Authorization")).isEqualTo(basic(SECRET + ":"));
        withSecret("--auth", "api-key").exits(0);
        assertThat(last().header("X-API-Key")).isEqualTo(SECRET);
        withSecret("--api-key-param", "k").exits(0);
        assertThat(last().query()).isEqualTo("k=" + ENCODED);
        assertThat(last().header("Authorization")).isEmpty();
        sync("--header-file", "Private-Token=" + secretFile()).exits(0);
        assertThat(last().header("Private-Token")).isEqualTo(SECRET);
        url = url.replace("//", "//ann:" + SECRET + "@");
        sync().exits(0);
        assertThat(last().header("Authorization")).isEqualTo(basic("ann:" + SECRET));
    }

    @Test
    void aFailureDoesNotRepeatTheRequestInItsJson() {
        api.answers(call -> call.reply(records(0, 3, 3)));

        assertThat(fails(2, "--header", "X-Tenant: " + SECRET, "--key", "nope", "--json"))
                .contains("nope")
                .doesNotContain(SECRET);
    }

    @Test
    void testingAConnectionMakesOneRequest() throws IOException {
        api.answers(call -> call.reply(call.header("Authorization").endsWith(SECRET) ? 200 : 401, "[]"));
        Outcome.of("connection", "test", url, "--password-file", secretFile()).exits(0);
        assertThat(Outcome.of("connection", "test", url).exits(2).out()).contains("HTTP 401");
        assertThat(api.calls).hasSize(2);
    }

    @Test
    void aTokenIsReusedUntilItIsRefusedOrExpires() throws IOException {
        AtomicInteger issued = new AtomicInteger();
        api.answers(call -> {
            if (!call.path().equals("/token")) {
                boolean revoked = call.number("offset", 0) == 2 && issued.get() == 1;
                Thread.sleep(issued.get() == 2 ? 1000 : 0);
                call.reply(revoked ? 401 : 200, records(call.number("offset", 0), 1, 4));
            } else if (call.body()
                    .equals("grant_type=client_credentials&scope=a%20b&client_id=app&client_secret=" + ENCODED)) {
                call.reply(
                        "{'access_token':'t%d','expires_in':%d}",
                        issued.incrementAndGet(), issued.get() == 2 ? 1 : 3600);
            } else {
                call.reply(401, "{'error':'invalid_client'}");
            }
        });
        String[] oauth = {
            "--paging", "offset", "--token-url", api.url("/token"), "--token-param", "scope=a b", "--source-user", "app"
        };
        withSecret(oauth).exits(0);
        assertLanded(4);
        assertThat(api.calls.get(0).header("Authorization")).isEqualTo(basic("app:" + ENCODED));
        assertThat(api.calls)
                .filteredOn(call -> !call.path().equals("/token"))
                .extracting(call -> call.header("Authorization").replace("Bearer ", ""))
                .containsExactly("t1", "t1", "t1", "t2", "t3", "t3", "t3", "t3", "t3", "t3");
        oauth[oauth.length - 1] = "other";
        Outcome refused = withSecret(oauth).exits(2);
        assertThat(refused.out() + refused.err()).contains("invalid_client").doesNotContain("s3cr3t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Location", "Link"})
    void credentialsGoAlongWithinTheOriginAndNeverToAnother(String header) throws IOException {
        try (FakeApi other = new FakeApi()) {
            other.answers(call -> call.reply(records(0, 3, 3)));
            api.answers(call -> {
                String next = call.path().equals("/moved") ? other.url("/x?signed=yes&" + call.query()) : "/moved";
                call.with(header, header.equals("Link") ? "<" + next + ">; rel=next" : next)
                        .reply(header.equals("Link") ? 200 : 307, "[]");
            });
            url += "?api_key=" + ENCODED;
            withSecret("--header", "X-Tenant: ours").exits(0);
            assertLanded(3);
            assertThat(api.calls).hasSize(2).allSatisfy(call -> {
                assertThat(call.parameter("api_key")).isEqualTo(SECRET);
                assertThat(call.header("Authorization") + call.header("X-Tenant"))
                        .isEqualTo("Bearer " + SECRET + "ours");
            });
            assertThat(other.calls).singleElement().satisfies(call -> {
                assertThat(call.query()).isEqualTo("signed=yes");
                assertThat(call.header("Authorization") + call.header("X-Tenant"))
                        .isEmpty();
            });
            assertThat(fails(1, "--body", "{\"a\":1}", "--take-over")).contains("no other origin");
            assertThat(other.calls).hasSize(1);
        }
    }

    @Test
    void noSecretReachesTheOutputOrTheLedgerEvenWhenTheServerEchoesIt() {
        url = url.replace("//", "//ann:s3cr3t-login@") + "?team=a&access_token=s3cr3t-query&k=s3cr3t0of0no0usual0name";
        String[] options = {
            "--header",
            "X-Api-Key: s3cr3t-header",
            "--header",
            "X-Unusual: s3cr3t-plain",
            "--body",
            "{\"appSecret\":\"s3cr3t-body\"}"
        };
        api.answers(call -> call.reply(records(0, 3, 3)));
        Outcome good = sync(options).exits(0);
        api.answers(call -> call.reply(
                401, "bad: " + call.query() + call.header("X-Api-Key") + call.body() + call.header("Authorization")));
        String bad = fails(2, options);
        assertThat(bad).contains("HTTP 401", "bad: team=a");
        String ledger = Stream.of("runs", "tables", "loads", "cursors", "names")
                .map(part -> WAREHOUSE
                        .column("select t::text from _landfall." + part + " t")
                        .toString())
                .collect(joining());
        assertThat(ledger).contains(api.url("/v1/items"));
        assertThat(good.out() + good.err() + bad + ledger).doesNotContain("s3cr3t", basic("ann:s3cr3t-login"));
    }

    @Test
    void httpsNeedsATrustedCertificateAndIsNeverLeftForHttp() throws Exception {
        Path store = folder.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "api",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=api",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        "password")
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "password".toCharArray());
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, "password".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        String authority = Files.writeString(
                        folder.resolve("ca.pem"),
                        "-----BEGIN CERTIFICATE-----\n"
                                + Base64.getMimeEncoder()
                                        .encodeToString(
                                                keys.getCertificate("api").getEncoded())
                                + "\n-----END CERTIFICATE-----\n")
                .toString();
        try (FakeApi secure = new FakeApi(tls)) {
            secure.answers(call -> call.reply(records(0, 3, 3)));
            url = secure.url("/v1/items");
            assertThat(fails(2)).contains("not trusted", "--tls-ca");
            withSecret("--tls-ca", authority).exits(0);
            assertLanded(3);
            secure.answers(call -> call.with("Location", api.url("/v1/items")).reply(302, ""));
            assertThat(fails(1, "--tls-ca", authority)).contains("not encrypted");
            assertThat(api.calls).isEmpty();
            url = url.replace("127.0.0.1", "localhost");
            assertThat(fails(2, "--tls-ca", authority, "--take-over")).contains("not trusted");
        }
    }
}
