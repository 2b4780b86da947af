package dev.landfall.jdbc.connection;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * What one driver calls the settings of TLS in a URL.
 *
 * @param authority names the certificates to trust
 * @param identity names the client's own certificate
 * @param words the modes that the driver has
 * @param usual the driver's mode where a URL says nothing
 */
public record TlsParameters(String mode, String authority, String identity, Map<TlsMode, String> words, TlsMode usual) {
    private static final Pattern NOT_OFFERED =
            Pattern.compile("(?i)does not support SSL|SSL.* not (enabled|provided|supported)");
    private static final Pattern WRONG_HOST = Pattern.compile(
            "(?i)hostname .*could not be verified|hostname verification|identity verification|No subject alternative|No name matching");
    private static final Pattern UNREADABLE = Pattern.compile(
            "(?i)SSL (root )?(certificate|key)|(key|trust) ?store|serverSslCert|trustAnchors|private key|Cannot open \\w+:");

    /** The drivers would pass over a certificate that their mode has no use for, and might not encrypt at all. */
    public TlsMode modeOf(ServerAddress address) {
        Map<String, String> given = address.parameters();
        boolean trusts = given.containsKey(authority);
        String word = given.get(mode);
        if (word == null) {
            return trusts ? TlsMode.VERIFY_HOST : given.containsKey(identity) ? TlsMode.REQUIRED : usual;
        }
        TlsMode asked = TlsMode.named(word)
                .filter(words::containsKey)
                .orElseThrow(() -> LandfallException.usage("In a %s:// URL, %s takes: %s."
                        .formatted(address.scheme(), mode, String.join(", ", new TreeMap<>(words).values()))));
        if (trusts && asked == TlsMode.PREFERRED) {
            throw LandfallException.usage(
                    "With %s=%s the server is not checked against %s. Leave %s out, or make it %s."
                            .formatted(mode, word, authority, mode, words.get(TlsMode.VERIFY_HOST)));
        }
        return trusts && asked == TlsMode.REQUIRED ? TlsMode.VERIFY_AUTHORITY : asked;
    }

    /** Tells the driver the mode, in its own word. */
    public void settle(ServerAddress address, Properties properties) {
        properties.setProperty(mode, words.get(modeOf(address)));
    }

    /** The cause and the remedy, if TLS failed in a way that no second try would mend. */
    public Optional<String> explain(Throwable failure, ServerAddress address) {
        List<Throwable> chain =
                Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();
        String said =
                chain.stream().map(link -> String.valueOf(link.getMessage())).collect(joining(" "));
        String last =
                Dialect.sentence(String.valueOf(chain.get(chain.size() - 1).getMessage()));
        if (NOT_OFFERED.matcher(said).find()) {
            return Optional.of("the server does not offer TLS, which the URL asks for. Turn it on there.");
        }
        if (WRONG_HOST.matcher(said).find()) {
            return Optional.of(
                    "the server's certificate is not for %s. Connect by a name that it has, or check only its authority, with %s=%s."
                            .formatted(address.host(), mode, words.get(TlsMode.VERIFY_AUTHORITY)));
        }
        if (chain.stream().anyMatch(link -> link instanceof SSLException)
                && chain.stream().anyMatch(TlsParameters::isDistrust)) {
            return Optional.of("the server's certificate is not trusted: %s Name its authority with %s in the URL."
                    .formatted(last, authority));
        }
        if (UNREADABLE.matcher(said).find()) {
            return Optional.of("a certificate cannot be read: %s Check %s in the URL."
                    .formatted(
                            last,
                            address.parameters().containsKey(identity) ? authority + " and " + identity : authority));
        }
        return Optional.empty();
    }

    private static boolean isDistrust(Throwable link) {
        return link instanceof CertificateException
                || link instanceof CertPathBuilderException
                || link instanceof CertPathValidatorException;
    }
}
