package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.Certificates;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestServer;
import dev.landfall.testkit.kafka.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A broker that has a second port with TLS and SASL, and a producer. */
final class TestKafka implements AutoCloseable {
    static final String PASSWORD = Leaks.PASSWORD;

    final int securePort = TestServer.freePort();
    final Certificates certificates;
    final Admin admin;
    private final TestBroker broker;
    private final KafkaProducer<String, byte[]> producer;

    TestKafka(Path folder) throws Exception {
        certificates = Certificates.make(folder, "kafka");
        Path keys = Files.writeString(
                folder.resolve("keys.pem"),
                Files.readString(certificates.key()) + Files.readString(certificates.certificate()));
        Files.writeString(folder.resolve("more.properties"), """
                listeners=PLAINTEXT://127.0.0.1:$PORT,CONTROLLER://127.0.0.1:$CONTROLLER_PORT,SASL_SSL://127.0.0.1:%1$s
                advertised.listeners=PLAINTEXT://127.0.0.1:$PORT,SASL_SSL://127.0.0.1:%1$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
                auto.create.topics.enable=false
                ssl.keystore.type=PEM
                ssl.keystore.location=%2$s
                sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
                listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_loader="plain-secret";
                listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
                """.formatted(securePort, keys));
        broker = new TestBroker(folder);
        admin = broker.admin();
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        "loader", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                .all()
                .get();
        producer = producer(Map.of());
    }

    String url() {
        return "kafka://" + broker.address();
    }

    KafkaProducer<String, byte[]> producer(Map<String, Object> more) {
        Map<String, Object> settings = broker.settings();
        settings.putAll(more);
        return new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
    }

    String topic(String name, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
        Await.until(
                "the topic is known",
                () -> admin.describeTopics(List.of(name))
                        .allTopicNames()
                        .toCompletionStage()
                        .handle((topics, failure) -> failure == null)
                        .toCompletableFuture()
                        .join());
        return name;
    }

    /** Sends values with no key to the first partition. */
    void send(String topic, @Nullable String... values) throws Exception {
        send(Arrays.stream(values).map(value -> record(topic, 0, null, value)));
    }

    void send(Stream<ProducerRecord<String, byte[]>> records) throws Exception {
        for (Future<?> sent : records.map(producer::send).toList()) {
            sent.get();
        }
    }

    static ProducerRecord<String, byte[]> record(
            String topic, int partition, @Nullable String key, @Nullable String value) {
        return new ProducerRecord<>(topic, partition, key, value == null ? null : value.getBytes(UTF_8));
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
        broker.close();
    }
}
