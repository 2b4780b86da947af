package dev.landfall.connector.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** TLS as the {@link MessageOptions} set it up, from PEM files. Checking a server's name is left to the connection. */
public final class Tls {
    private static final Pattern PRIVATE_KEY =
            Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");

    private Tls() {}

    /** Trusts the given authorities, or else the JVM's, and shows the given certificate, if there is one. */
    public static SSLContext context(Options options) {
        if (options.has(MessageOptions.TLS_CERT) != options.has(MessageOptions.TLS_KEY)) {
            throw LandfallException.usage(
                    "%s and %s go together.".formatted(MessageOptions.TLS_CERT, MessageOptions.TLS_KEY));
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    options.has(MessageOptions.TLS_CERT) ? identity(options) : null,
                    options.has(MessageOptions.TLS_CA)
                            ? TrustStores.fromPem(new ByteArrayInputStream(read(options, MessageOptions.TLS_CA)))
                            : null,
                    null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw LandfallException.usage("TLS cannot be set up with these files: " + e.getMessage());
        }
    }

    /** Refuses the options of TLS, for a URL that has none and would ignore them. */
    public static void refuse(Options options, String secureScheme) {
        MessageOptions.TLS.stream().filter(options::has).findFirst().ifPresent(option -> {
            throw LandfallException.usage("%s needs a URL that starts with %s://.".formatted(option, secureScheme));
        });
    }

    /** The text of the file that one of the options names. */
    public static String pem(Options options, Option<String> option) {
        return new String(read(options, option), UTF_8);
    }

    private static KeyManager[] identity(Options options) throws GeneralSecurityException, IOException {
        Certificate[] chain = TrustStores.certificates(new ByteArrayInputStream(read(options, MessageOptions.TLS_CERT)))
                .toArray(Certificate[]::new);
        Matcher pem = PRIVATE_KEY.matcher(pem(options, MessageOptions.TLS_KEY));
        if (!pem.find()) {
            throw LandfallException.usage(MessageOptions.TLS_KEY
                    + " takes an unencrypted PKCS #8 key in PEM. Make one with: openssl pkey -in old.key -out new.key");
        }
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "landfall",
                KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
                        .generatePrivate(
                                new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1)))),
                new char[0],
                chain);
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, new char[0]);
        return factory.getKeyManagers();
    }

    private static byte[] read(Options options, Option<String> option) {
        try {
            return Files.readAllBytes(Path.of(options.get(option).orElseThrow()));
        } catch (IOException e) {
            throw LandfallException.usage("The file that " + option + " names "
                    + (e instanceof NoSuchFileException ? "does not exist." : "cannot be read."));
        }
    }
}
