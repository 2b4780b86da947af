package dev.landfall.cli.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    @CsvSource({"postgresql,true", "mysql,true", "mariadb,false"})
    void aUrlThatSaysNothingOfTlsGetsItsDriversDefault(String scheme, boolean encrypted) {
        String said = Outcome.of("connection", "test", new Site(scheme).source())
                .exits(0)
                .out();

        assertThat(said).contains(encrypted ? "is encrypted" : "Not in use");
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
