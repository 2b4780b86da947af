package dev.landfall.cli.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.LandfallProcess;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsIT {
    private static Certificates client;
    private static Certificates stranger;

    @BeforeAll
    static void certify(@TempDir Path folder) {
        client = Servers.AUTHORITY.issue("client");
        stranger = Certificates.make(folder, "stranger");
    }

    private static String mode(String scheme, String word) {
        return (Servers.isPostgres(scheme) ? "sslmode=" : "sslMode=") + word;
    }

    private static Outcome sync(String source, String target) {
        return Outcome.of("sync", source, target, "--name=s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void bothEndsAndTheChangeLogAreEncryptedAndShowTheClientsCertificate(String scheme) {
        Site site = new Site(scheme);
        site.allowCapture();
        if (!site.isPostgres()) {
            site.shop.execute("alter user %s, %s require x509".formatted(site.reader, site.loader));
            sync(site.source() + "?sslMode=required", site.target()).exits(2);
        }
        String shown = "?" + client.shownIn(scheme);

        sync(site.source() + shown, site.target() + shown).exits(0);
        assertThat(site.isEqual()).isTrue();

        site.warehouse.execute("drop table " + site.landed);
        try (Relayed capture = site.capture(shown + "&" + Servers.AUTHORITY.trustedIn(scheme))) {
            capture.await("the copy lands", site::isEqual);
            site.shop.execute("update orders set note = 'sealed'");
            capture.await("the change lands", site::isEqual);
            if (site.isPostgres()) {
                assertThat(site.shop.column(
                                "select distinct concat_ws(' ', backend_type, client_dn) from pg_stat_ssl join pg_stat_activity using (pid)"
                                        + " where state is not null and usename in ('%s', '%s')"
                                                .formatted(site.reader, site.loader)))
                        .containsExactlyInAnyOrder("client backend /CN=client", "walsender /CN=client");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void aServerThatCannotProveItselfIsRefusedAtEitherEnd(String scheme) {
        Site site = new Site(scheme);
        String trusted = "?" + Servers.AUTHORITY.trustedIn(scheme);
        String untrusted = "?" + stranger.trustedIn(scheme);
        String plain = (site.isPostgres() ? TestServer.postgres() : TestServer.mariadb())
                .newDatabase("plain")
                .url(scheme);
        UnaryOperator<String> alias = url -> url.replace(site.shop.host(), "localhost");

        assertRefused(site, url -> url + untrusted, "is not trusted");
        assertRefused(site, url -> url + untrusted + "&" + mode(scheme, "require"), "is not trusted");
        assertRefused(site, url -> alias.apply(url) + trusted, "is not for localhost");
        assertRefused(site, url -> url + trusted + "-missing", "cannot be read");
        assertRefused(site, url -> plain + trusted, "does not offer TLS");
        assertRefused(site, url -> plain + "?" + mode(scheme, "require"), "does not offer TLS");
        assertThat(sync(site.source() + trusted + "&" + mode(scheme, "prefer"), site.target())
                        .exits(2)
                        .err())
                .containsIgnoringCase("sslmode");
        assertThat(Outcome.of("sync", site.source() + untrusted, site.target(), "--follow")
                        .exits(2)
                        .err())
                .contains("is not trusted");
        assertThat(site.isEqual()).as("anything has landed").isFalse();

        for (String url : List.of(
                site.source() + "?" + mode(scheme, "require"),
                alias.apply(site.source()) + trusted + "&" + mode(scheme, "verify-ca"))) {
            assertThat(Outcome.of("connection", "test", url).exits(0).out()).contains("is encrypted");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void aTestTellsWhetherTheConnectionIsEncryptedAndChecked(String scheme) {
        String url = new Site(scheme).source();
        String plain = (Servers.isPostgres(scheme) ? TestServer.postgres() : TestServer.mariadb())
                .newDatabase("plain")
                .url(scheme);
        assertThat(tested(url)).containsPattern("tls +ok +The connection is encrypted, but .* no check");
        assertThat(tested(url + "?" + Servers.AUTHORITY.trustedIn(scheme))).containsPattern("tls +ok .*is trusted for");
        assertThat(tested(url + "?" + mode(scheme, "disable"))).containsPattern("tls +no .*the URL turns TLS off");
        assertThat(tested(plain)).containsPattern("tls +no .*does not offer TLS");
    }

    private static String tested(String url) {
        return Outcome.of("connection", "test", url).exits(0).out();
    }

    @Test
    void mariadbsDriverAndTheChangeLogUseTlsThatTheUrlDoesNotAskFor(@TempDir Path folder) throws Exception {
        Site site = new Site("mariadb");
        site.allowCapture();
        site.shop.execute("alter user %s, %s require ssl".formatted(site.reader, site.loader));
        sync(site.source() + "?sslMode=disable", site.target()).exits(2);

        Path hosts = Files.writeString(folder.resolve("hosts"), site.shop.host() + " shop_db\n");
        LandfallProcess.run(
                        Map.of("LANDFALL_JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts, "MYSQL_PWD", Leaks.PASSWORD),
                        "sync",
                        "jdbc:mariadb://shop_db:%s/%s?user=%s"
                                .formatted(site.shop.port(), site.shop.name(), site.reader),
                        site.warehouse.url("mariadb", site.loader, ""),
                        "--name=s")
                .exits(0);
        assertThat(site.isEqual()).isTrue();

        site.warehouse.execute("drop table " + site.landed);
        try (Relayed capture = site.capture("")) {
            capture.await("the copy lands", site::isEqual);
            site.shop.execute("update orders set note = 'sealed'");
            capture.await("the change lands", site::isEqual);
        }
    }

    private static void assertRefused(Site site, UnaryOperator<String> spoilt, String reason) {
        String source = spoilt.apply(site.source());
        assertThat(sync(source, site.target()).exits(2).err()).contains("TLS with the source", reason);
        assertThat(sync(site.source(), spoilt.apply(site.target())).exits(2).err())
                .contains("TLS with the target", reason);

        assertThat(Outcome.of("connection", "test", source, "--json")
                        .exits(2)
                        .json()
                        .findValuesAsString("step"))
                .endsWith("tls");
    }
}
