package dev.landfall.streamtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.messages.Heartbeat;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.Leaks;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.kafka.TestBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** One stream: a source, a topic, a target, and the apps between them. */
final class Rig implements AutoCloseable {
    static final String CONSUMER = "--spring.cloud.stream.kafka.bindings.input.consumer.configuration.";

    final String topic = "rows-" + UUID.randomUUID();
    final TestDatabase source;
    final TestDatabase target;

    private final TestBroker broker;
    private final List<App> apps = new ArrayList<>();

    Rig(TestBroker broker, TestDatabase source, TestDatabase target) {
        this.broker = broker;
        this.source = source;
        this.target = target;
    }

    App reader(String... options) throws IOException {
        return start(
                "jdbc-reader",
                options,
                "--source=" + withoutPassword(source),
                "--source-password-env=SOURCE_PASSWORD",
                "--name=shop",
                "--interval=300ms",
                "--spring.cloud.stream.bindings.output.destination=" + topic);
    }

    /** A source that shares the topic with others, as under Data Flow. */
    App source(String name, String... options) throws IOException {
        return start(
                name,
                options,
                "--spring.cloud.dataflow.stream.name=" + topic,
                "--spring.cloud.dataflow.stream.app.label=" + name,
                "--spring.cloud.stream.bindings.output.destination=" + topic);
    }

    App capture(String... options) throws IOException {
        return start(
                "cdc-source",
                options,
                "--source=" + withoutPassword(source),
                "--source-password-env=SOURCE_PASSWORD",
                "--name=shop",
                "--spring.cloud.stream.bindings.output.destination=" + topic);
    }

    App sink(String name, String... options) throws IOException {
        return start(
                name,
                options,
                "--target=" + withoutPassword(target),
                "--target-password-env=TARGET_PASSWORD",
                "--spring.cloud.stream.bindings.input.destination=" + topic,
                "--spring.cloud.stream.bindings.input.group=" + topic,
                CONSUMER + "session.timeout.ms=4000",
                CONSUMER + "heartbeat.interval.ms=500");
    }

    private App start(String name, String[] options, String... usual) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(usual));
        arguments.add("--spring.cloud.stream.kafka.binder.brokers=" + broker.address());
        arguments.addAll(List.of(options));
        App app = new App(
                name,
                Map.of(
                        "SECRET",
                        Leaks.PASSWORD,
                        "SOURCE_PASSWORD",
                        source.password(),
                        "TARGET_PASSWORD",
                        target.password()),
                arguments);
        apps.add(app);
        return app;
    }

    private static String withoutPassword(TestDatabase database) {
        return database.url().replaceFirst(":[^:/@]*@", "@");
    }

    /** Runs {@code ./landfall} on the target, and returns its exit code and all that it printed. */
    String landfall(String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(App.ROOT.resolve("landfall").toString()));
        command.addAll(List.of(arguments));
        command.addAll(
                arguments[0].matches("sync|verify")
                        ? List.of(source.url(), target.url())
                        : List.of("--target", target.url()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.waitFor() + " " + printed;
    }

    /** Waits until a query on the target, whose table need not exist yet, gives these values. */
    void await(String query, String... values) {
        awaitRows(query, Stream.of(values).map(List::of).toList());
    }

    /** Waits until a table has the source's rows, each as often. */
    void awaitEqual(String table, String columns) {
        String query = "select " + columns + " from %s" + table + " order by " + columns;
        await("select count(*) from ods.shop_" + table, Long.toString(source.count(table)));
        awaitRows(query.formatted("ods.shop_"), source.rows(query.formatted("")));
    }

    private void awaitRows(String query, List<List<String>> rows) {
        Await.until(query + " gives the expected rows", () -> {
            assertThat(apps.get(apps.size() - 1).isAlive())
                    .as("the latest app still runs")
                    .isTrue();
            try {
                Thread.sleep(150);
                return target.rows(query).equals(rows);
            } catch (IllegalStateException | InterruptedException e) {
                return false;
            }
        });
    }

    /** Sends records to the first partition, each as its key and its value. */
    void produce(String... keysAndValues) throws Exception {
        for (int i = 0; i < keysAndValues.length; i += 2) {
            produce(0, keysAndValues[i], keysAndValues[i + 1] == null ? null : keysAndValues[i + 1].getBytes(UTF_8));
        }
    }

    void produce(int partition, String key, byte[] value, Header... headers) throws Exception {
        try (KafkaProducer<String, byte[]> producer =
                new KafkaProducer<>(broker.settings(), new StringSerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(topic, partition, key, value, List.of(headers)))
                    .get();
        }
    }

    /** All that has been committed to a topic, but for heartbeats. */
    List<ConsumerRecord<byte[], byte[]>> records(String name) {
        Map<String, Object> settings = broker.settings();
        settings.putAll(Map.of("isolation.level", "read_committed", "allow.auto.create.topics", false));
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(name).stream()
                    .map(info -> new TopicPartition(name, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
        }
        records.removeIf(
                record -> record.value() != null && Heartbeat.of(record.value()).isPresent());
        return records;
    }

    /** Searches the target, and the topics of the stream's rows and checkpoints. */
    void assertStoresNoSecret() throws Exception {
        Leaks.assertNoneIn(target);
        try (Admin admin = broker.admin()) {
            List<String> topics = admin.listTopics().names().get().stream()
                    .filter(name -> name.contains(topic))
                    .toList();
            assertThat(topics).hasSizeGreaterThan(1);
            for (String name : topics) {
                for (ConsumerRecord<byte[], byte[]> record : records(name)) {
                    Stream.concat(
                                    Stream.of(record.key(), record.value()),
                                    Stream.of(record.headers().toArray()).map(Header::value))
                            .filter(Objects::nonNull)
                            .forEach(bytes -> Leaks.assertNoneIn(name, new String(bytes, UTF_8)));
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (App app : apps) {
            app.close();
        }
    }
}
