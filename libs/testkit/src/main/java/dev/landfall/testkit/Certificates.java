package dev.landfall.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.stream.Stream;

/** A certificate for 127.0.0.1, and its key, in PEM. */
public record Certificates(Path certificate, Path key) {
    /** A self-signed one, which can also be an authority. */
    public static Certificates make(Path folder, String name) {
        return make(folder, name, List.of());
    }

    /** One that this authority has signed. */
    public Certificates issue(String name) {
        return make(
                requireNonNull(certificate.getParent()),
                name,
                List.of(
                        "-CA",
                        certificate.toString(),
                        "-CAkey",
                        key.toString(),
                        "-addext",
                        "basicConstraints=CA:FALSE"));
    }

    /** The parameter by which a database's URL names this as its authority. */
    public String trustedIn(String scheme) {
        return switch (scheme) {
            case "postgresql" -> "sslrootcert=" + certificate;
            case "mariadb" -> "serverSslCert=" + certificate;
            default -> "trustCertificateKeyStoreUrl=" + trustStore().toUri();
        };
    }

    /** The parameters by which a database's URL names this as the client's. */
    public String shownIn(String scheme) {
        return switch (scheme) {
            case "postgresql" -> "sslcert=" + certificate + "&sslkey=" + key + "&pemKeyAlgorithm=EC";
            case "mariadb" -> "keyStore=" + keyStore();
            default -> "clientCertificateKeyStoreUrl=" + keyStore().toUri();
        };
    }

    private Path trustStore() {
        Path file = Path.of(certificate + ".jks");
        try (InputStream in = Files.newInputStream(certificate);
                OutputStream out = Files.newOutputStream(file)) {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setCertificateEntry(
                    "authority", CertificateFactory.getInstance("X.509").generateCertificate(in));
            store.store(out, "never needed".toCharArray());
            return file;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Path keyStore() {
        Path store = Path.of(key + ".p12");
        openssl(
                "pkcs12 -export -certpbe NONE -passout pass:",
                Stream.of("-in", certificate, "-inkey", key, "-out", store));
        return store;
    }

    private static Certificates make(Path folder, String name, List<String> signer) {
        Certificates made = new Certificates(folder.resolve(name + ".pem"), folder.resolve(name + ".key"));
        openssl(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -addext subjectAltName=IP:127.0.0.1",
                Stream.concat(
                        Stream.of("-subj", "/CN=" + name, "-out", made.certificate, "-keyout", made.key),
                        signer.stream()));
        return made;
    }

    private static void openssl(String words, Stream<?> more) {
        Programs.run(
                "openssl",
                new byte[0],
                Stream.concat(Stream.of(words.split(" ", -1)), more.map(Object::toString))
                        .toList());
    }
}
