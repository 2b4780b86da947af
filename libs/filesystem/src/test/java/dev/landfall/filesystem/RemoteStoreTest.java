package dev.landfall.filesystem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.files.FileServer;
import dev.landfall.testkit.files.FtpServer;
import dev.landfall.testkit.files.SftpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

class RemoteStoreTest {
    private static final SftpServer SFTP = (SftpServer) Servers.of(FileServer.Kind.SFTP);

    private static AbstractThrowableAssert<?, ?> fails(LandfallException.Kind kind, ThrowingCallable action) {
        return assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        LandfallException.class,
                        e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
                .hasMessageNotContaining(Leaks.IN_URL);
    }

    private static AbstractThrowableAssert<?, ?> refused(String url) {
        return fails(LandfallException.Kind.USAGE, () -> Servers.open(url).close());
    }

    private static String sftp(String settings) {
        return SFTP.url("").replaceFirst("\\?.*", "?") + settings;
    }

    @ParameterizedTest
    @EnumSource
    void wildcardsSurviveAndAWrongPasswordIsNamedButNotShown(FileServer.Kind kind) {
        FileServer server = Servers.of(kind);
        try (Store store = Servers.open(server.url("in/**/a b%40_??*.csv?"))) {
            assertThat(store.path()).isEqualTo("/in/**/a b@_??*.csv?");
        }
        refused(server.url("").replace(Leaks.IN_URL, Leaks.IN_URL + "x")).hasMessageContaining("login");
    }

    @ParameterizedTest
    @EnumSource
    void aCutTransferIsNoEndOfFileAndTheStoreConnectsAgain(FileServer.Kind kind) throws IOException {
        FileServer server = Servers.of(kind);
        Path file = Files.createTempFile(server.folder(), "large", "");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(1 << 28);
        }
        try (TcpProxy relay = new TcpProxy(server.port());
                Store store = Servers.open(server.url(file.getFileName().toString(), relay.port()))) {
            try (InputStream in = store.open(store.path(), 0)) {
                in.readNBytes(1000);
                if (server instanceof FtpServer ftp && kind == FileServer.Kind.FTP) {
                    ftp.cutTransfers();
                } else {
                    relay.cutConnections();
                }
                if (kind == FileServer.Kind.FTPS) {
                    // Its transfers do not pass the relay, so only the word that this one was complete is lost.
                    Files.write(file, new byte[0]);
                }
                fails(LandfallException.Kind.TRANSIENT, () -> in.transferTo(OutputStream.nullOutputStream()));
            }
            assertThat(store.stat(store.path())).isPresent();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SFTP", "FTP", "S3"})
    void aThrottledTransferThatIsCutGoesOnWhereItWas(FileServer.Kind kind) throws IOException {
        FileServer server = Servers.of(kind);
        byte[] content = new byte[24 << 20];
        new Random(1).nextBytes(content);
        Path file = Files.write(Files.createTempFile(server.folder(), "slow", ""), content);
        try (TcpProxy relay = new TcpProxy(server.port());
                Store store = new ResumingStore(
                        Servers.open(server.url(file.getFileName().toString(), relay.port())));
                InputStream in = store.open(store.path(), 0)) {
            in.readNBytes(1000);
            if (server instanceof FtpServer ftp) {
                ftp.cutTransfers();
            } else {
                relay.cutConnections();
            }
            assertThat(Arrays.mismatch(in.readAllBytes(), Arrays.copyOfRange(content, 1000, content.length)))
                    .isNegative();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SFTP", "FTP"})
    void aServerThatFallsSilentIsGivenUp(FileServer.Kind kind) {
        FileServer server = Servers.of(kind);
        try (TcpProxy relay = new TcpProxy(server.port())) {
            String url = server.url("", relay.port());
            relay.pauseAfter(0);
            fails(
                    LandfallException.Kind.TRANSIENT,
                    () -> Servers.open(url + (url.contains("?") ? "&" : "?") + "timeout=1s"));
        }
    }

    @Test
    void anUnknownOrChangedHostKeyIsShownAndGetsNoPassword(@TempDir Path folder) throws IOException {
        int passwords = SFTP.passwordsSeen();
        Path known = Files.writeString(folder.resolve("known"), "");
        String shown = "host-key=" + SFTP.fingerprints().get(0);

        refused(sftp("known-hosts=" + known)).hasMessageContainingAll("is not in " + known, shown);
        refused(sftp("host-key=SHA256:" + "A".repeat(43))).hasMessageContainingAll("posing", shown);
        Files.write(known, List.of(SFTP.knownHosts().get(0).replace("]:", "]:1")));
        refused(sftp("known-hosts=" + known)).hasMessageContaining("is not in");
        Files.write(
                known,
                List.of(
                        SFTP.knownHosts().get(0),
                        "@revoked " + SFTP.knownHosts().get(0)));
        refused(sftp("known-hosts=" + known)).hasMessageContaining("revoked");

        assertThat(SFTP.passwordsSeen()).isEqualTo(passwords);
    }

    @Test
    void anyOneOfAServersKeysIsEnoughToKnowIt(@TempDir Path folder) throws IOException {
        Path known = Files.write(
                folder.resolve("known"),
                List.of("# partners", "not a key", SFTP.knownHosts().get(1)));
        for (String setting : List.of(
                "known-hosts=" + known, "host-key=" + SFTP.fingerprints().get(1))) {
            try (Store store = Servers.open(sftp(setting))) {
                assertThat(store.stat("/")).isPresent();
            }
        }
    }

    @Test
    void aPrivateKeyLogsInAndItsPassphraseStaysHere() throws IOException, GeneralSecurityException {
        int passwords = SFTP.passwordsSeen();
        String url = SFTP.url("~/in") + "&private-key=" + SFTP.privateKey(FileServer.PASSWORD);
        try (Store store = Servers.open(url)) {
            assertThat(store.path()).isEqualTo("/in");
        }
        refused(url.replace(":" + Leaks.IN_URL, "")).hasMessageContaining("passphrase");
        refused(url.replace(FileServer.USER + ":", "other:")).hasMessageContaining("refused the private key");
        assertThat(SFTP.passwordsSeen()).isEqualTo(passwords);
    }

    @Test
    void aCertificateMustBeTrustedAndBeForTheHost() {
        String url = Servers.of(FileServer.Kind.FTPS).url("");
        refused(url.replaceFirst("\\?.*", "")).hasMessageContainingAll("not trusted", "ca-file=");
        refused(url.replace("127.0.0.1", "localhost")).hasMessageContaining("not trusted");
        refused(Servers.of(FileServer.Kind.FTP).url("").replace("ftp:", "ftps:"))
                .hasMessageContaining("TLS");
    }

    @Test
    void aLineBreakInAPathIsNoFtpCommand() throws IOException {
        FileServer server = Servers.of(FileServer.Kind.FTP);
        Path kept = Files.writeString(server.folder().resolve("kept"), "x");
        try (Store store = Servers.open(server.url("a%0D%0ADELE /kept"))) {
            fails(LandfallException.Kind.USAGE, () -> store.stat(store.path()));
        }
        assertThat(kept).exists();
    }

    @Test
    void aWrongSettingOrBucketIsNamed() {
        String s3 = Servers.of(FileServer.Kind.S3).url("");
        refused(s3 + "&secret=" + Leaks.IN_URL).hasMessageContaining("takes: endpoint, region");
        refused(s3 + "&timeout=soon").hasMessageContaining("timeout= takes a time");
        refused(s3.replace("@bucket", "@other")).hasMessageContaining("Cannot find the bucket other");
        refused(s3.replace(":" + Leaks.IN_URL, "")).hasMessageContaining("--source-password-file");
    }

    @ParameterizedTest
    @CsvSource({
        "'',false",
        "?endpoint=http://minio:9000,true",
        "?endpoint=oss-cn-hangzhou.aliyuncs.com,false",
        "?endpoint=minio&addressing=virtual,false"
    })
    void theEndpointDecidesHowABucketIsAddressed(String settings, boolean byPath) {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, "s3://b/f" + settings);
        assertThat(new S3Login(endpoint, Map.of("AWS_PROFILE", "landfall-test")::get).usesPaths())
                .isEqualTo(byPath);
    }

    @Test
    void credentialsComeFromTheUsualVariablesOrAreMissing() {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, "s3://b/f");
        Map<String, String> variables =
                Map.of("AWS_ACCESS_KEY_ID", "k", "AWS_SECRET_ACCESS_KEY", "s", "AWS_SESSION_TOKEN", "t");
        assertThat(new S3Login(endpoint, variables::get).credentials().resolveCredentials())
                .isEqualTo(AwsSessionCredentials.create("k", "s", "t"));
        fails(
                        LandfallException.Kind.USAGE,
                        () -> new S3Login(endpoint, Map.of("AWS_PROFILE", "landfall-test")::get).credentials())
                .hasMessageContaining("credentials=instance");
    }
}
