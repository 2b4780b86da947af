package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import dev.landfall.connector.util.TrustStores;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsMode;
import dev.landfall.jdbc.connection.TlsParameters;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Gives the log's connection the TLS that the URL gives its driver. The log's client knows only the JVM's authorities. */
final class BinlogTls {
    private final ServerAddress address;
    private final TlsParameters names;
    private final TlsMode mode;

    BinlogTls(ServerAddress address) {
        this.address = address;
        this.names = MySqlDialect.INSTANCE.tls(address.scheme());
        this.mode = names.modeOf(address);
    }

    void applyTo(BinaryLogClient client) {
        // Its own check of the host would go by a reverse look-up, and not by the URL.
        client.setSSLMode(
                mode == TlsMode.OFF
                        ? SSLMode.DISABLED
                        : mode == TlsMode.PREFERRED ? SSLMode.PREFERRED : SSLMode.REQUIRED);
        client.setSslSocketFactory(this::encrypt);
    }

    private SSLSocket encrypt(Socket plain) throws SocketException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity(), mode.verifies() ? trust() : new TrustManager[] {new AnyServer()}, null);
            SSLSocket socket = (SSLSocket) context.getSocketFactory()
                    .createSocket(plain, address.host().replaceAll("[\\[\\]]", ""), address.port(), true);
            if (mode == TlsMode.VERIFY_HOST) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
            }
            return socket;
        } catch (GeneralSecurityException | IOException e) {
            throw (SocketException) new SocketException("Cannot use the key stores").initCause(e);
        }
    }

    /** Null stands for the JVM's authorities. */
    private TrustManager @Nullable [] trust() throws GeneralSecurityException, IOException {
        String place = address.parameters().get(names.authority());
        if (place == null) {
            return null;
        } else if (MySqlDialect.isConnectorJ(address.scheme())) {
            return TrustStores.fromStore(
                    store(place, address.parameters().getOrDefault("trustCertificateKeyStoreType", "JKS"), null));
        }
        try (InputStream pem = open(place)) {
            return TrustStores.fromPem(pem);
        }
    }

    /** As with both drivers, the URL's store has no password, and the JVM's stands in for a missing one. */
    private KeyManager @Nullable [] identity() throws GeneralSecurityException, IOException {
        String named = address.parameters().get(names.identity());
        String place = named != null ? named : System.getProperty("javax.net.ssl.keyStore");
        if (place == null) {
            return null;
        }
        char[] password = (named != null ? "" : System.getProperty("javax.net.ssl.keyStorePassword", "")).toCharArray();
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        // The JVM's own type reads both PKCS #12 and JKS.
        factory.init(store(place, KeyStore.getDefaultType(), password), password);
        return factory.getKeyManagers();
    }

    private static KeyStore store(String place, String type, char @Nullable [] password)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(type);
        try (InputStream in = open(place)) {
            store.load(in, password);
        }
        return store;
    }

    /** A path, a URL or, as MariaDB's driver allows, the certificate itself. */
    private static InputStream open(String place) throws IOException {
        if (place.startsWith("-----")) {
            return new ByteArrayInputStream(place.getBytes(UTF_8));
        }
        return place.matches("(?s)\\w+:.*")
                ? URI.create(place.replace(" ", "%20")).toURL().openStream()
                : Files.newInputStream(Path.of(place));
    }

    /** For the modes that only encrypt. */
    private static final class AnyServer implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
