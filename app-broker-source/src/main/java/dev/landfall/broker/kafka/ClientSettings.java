package dev.landfall.broker.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.broker.BrokerUrl;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.Tls;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** How Kafka's clients reach a cluster and log in, and their failures in the user's words. */
final class ClientSettings {
    private static final String SASL = "sasl";
    private static final List<String> MECHANISMS = List.of("scram-sha-512", "scram-sha-256", "plain");
    private static final int PATIENCE_MILLIS = 10_000;

    private final BrokerUrl url;
    private final Map<String, Object> settings = new HashMap<>();

    private ClientSettings(BrokerUrl url) {
        this.url = url;
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, url.servers());
        settings.put(
                CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                (url.user() == null ? "" : "SASL_") + (url.secure() ? "SSL" : "PLAINTEXT"));
        settings.put(CommonClientConfigs.CLIENT_ID_CONFIG, "landfall");
        settings.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        settings.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, List.of());
        settings.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
    }

    static ClientSettings of(Endpoint endpoint, Options options) {
        BrokerUrl url = BrokerUrl.of(endpoint, options, 9092, List.of(SASL));
        if (!url.path().isEmpty()) {
            throw LandfallException.usage("A Kafka URL has no path. Name the topic with " + MessageOptions.TOPIC + ".");
        }
        ClientSettings client = new ClientSettings(url);
        client.logIn(requireNonNullElse(endpoint.password(), ""));
        if (url.secure()) {
            client.trust(options);
        }
        return client;
    }

    private void logIn(String password) {
        String user = url.user();
        String mechanism =
                url.parameters().getOrDefault(SASL, MECHANISMS.get(0)).toLowerCase(Locale.ROOT);
        if (!MECHANISMS.contains(mechanism) || (user == null && url.parameters().containsKey(SASL))) {
            throw LandfallException.usage(
                    "The URL's ?sasl= needs a user, and one of: " + String.join(", ", MECHANISMS) + ".");
        }
        if (user != null) {
            Class<?> module = mechanism.equals("plain") ? PlainLoginModule.class : ScramLoginModule.class;
            settings.put(SaslConfigs.SASL_MECHANISM, mechanism.toUpperCase(Locale.ROOT));
            settings.put(
                    SaslConfigs.SASL_JAAS_CONFIG,
                    "%s required username=%s password=%s;".formatted(module.getName(), quoted(user), quoted(password)));
        }
    }

    private static String quoted(String value) {
        return '"'
                + value.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    private void trust(Options options) {
        // Kafka reads the files itself, but would not say which option names a wrong one.
        Tls.context(options);
        options.get(MessageOptions.TLS_CA).ifPresent(file -> {
            settings.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            settings.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, Tls.pem(options, MessageOptions.TLS_CA));
        });
        options.get(MessageOptions.TLS_CERT).ifPresent(file -> {
            settings.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            settings.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, Tls.pem(options, MessageOptions.TLS_CERT));
            settings.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, Tls.pem(options, MessageOptions.TLS_KEY));
        });
    }

    Admin admin() {
        Map<String, Object> all = new HashMap<>(settings);
        all.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
        return Admin.create(all);
    }

    /** In no group, since the offsets are kept with the rows. It never picks an offset by itself. */
    KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> all = new HashMap<>(settings);
        all.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        all.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2000);
        all.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
        all.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 2 << 20);
        all.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    String test() {
        try (Cluster cluster = new Cluster(this)) {
            return "The cluster %s lists %s."
                    .formatted(
                            cluster.id(), Plurals.counted(cluster.topicNames().size(), "topic"));
        } catch (KafkaException e) {
            throw failure(e);
        }
    }

    LandfallException failure(KafkaException error) {
        Throwable root = Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                .reduce(error, (outer, inner) -> inner);
        String says = "Kafka at %s says: %s."
                .formatted(url, String.valueOf(root.getMessage()).replaceFirst("\\.$", ""));
        if (error instanceof SslAuthenticationException) {
            return new LandfallException(
                    LandfallException.Kind.USAGE,
                    "TLS with Kafka at %s failed: %s. Check %s, %s and the host's name."
                            .formatted(url, root.getMessage(), MessageOptions.TLS_CA, MessageOptions.TLS_CERT),
                    error.getCause());
        } else if (error instanceof UnsupportedSaslMechanismException) {
            return LandfallException.usage(says + " Name one in the URL, such as ?sasl=plain.");
        } else if (error instanceof AuthenticationException) {
            return LandfallException.usage(says + " Check the user, the password and the URL's ?sasl=.");
        } else if (error instanceof AuthorizationException) {
            return LandfallException.usage(says + " The user needs READ and DESCRIBE on the topics.");
        } else if (error instanceof InvalidTopicException) {
            return LandfallException.usage(says + " Check " + MessageOptions.TOPIC + ".");
        } else if (error instanceof TimeoutException) {
            return new LandfallException(
                    LandfallException.Kind.TRANSIENT,
                    "Kafka at %s does not answer. Check the address, the brokers' advertised listeners, and whether it needs kafkas:// or a login."
                            .formatted(url),
                    new IOException(error));
        }
        return new LandfallException(LandfallException.Kind.TRANSIENT, says, error);
    }
}
