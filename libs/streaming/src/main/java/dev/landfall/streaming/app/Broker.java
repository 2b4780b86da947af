package dev.landfall.streaming.app;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaBinderConfigurationProperties;
import org.springframework.core.env.Environment;

/**
 * The Kafka cluster of a stream app. It supplies the clients' settings from those of the binder, and creates and
 * describes topics.
 */
public final class Broker {
    private final KafkaBinderConfigurationProperties binder;

    public Broker(Environment environment, BeanFactory beans) {
        Binder settings = Binder.get(environment);
        this.binder = new KafkaBinderConfigurationProperties(
                settings.bindOrCreate("spring.kafka", KafkaProperties.class),
                beans.getBeanProvider(KafkaConnectionDetails.class));
        settings.bind("spring.cloud.stream.kafka.binder", Bindable.ofInstance(binder));
    }

    public Map<String, Object> producerSettings() {
        return new HashMap<>(binder.mergedProducerConfiguration());
    }

    public Map<String, Object> consumerSettings() {
        return new HashMap<>(binder.mergedConsumerConfiguration());
    }

    public int leastPartitions() {
        return binder.getMinPartitionCount();
    }

    public TopicDescription describe(String topic) {
        return requireNonNull(ask(admin -> admin.describeTopics(List.of(topic)).allTopicNames())
                .get(topic));
    }

    /** Creates a topic unless it exists. */
    public void create(String topic, int partitions, Map<String, String> settings) {
        try {
            ask(admin -> admin.createTopics(
                            List.of(new NewTopic(topic, partitions, binder.getReplicationFactor()).configs(settings)))
                    .all());
        } catch (TopicExistsException e) {
            // It keeps the settings that it has.
        }
    }

    public boolean expires(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        var settings = requireNonNull(
                ask(admin -> admin.describeConfigs(List.of(resource)).all()).get(resource));
        return Stream.of(TopicConfig.RETENTION_MS_CONFIG, TopicConfig.RETENTION_BYTES_CONFIG)
                .anyMatch(limit -> !settings.get(limit).value().equals("-1"));
    }

    private <T> T ask(Function<Admin, Future<T>> question) {
        Map<String, Object> settings = producerSettings();
        settings.keySet().retainAll(AdminClientConfig.configNames());
        settings.remove(CommonClientConfigs.RETRIES_CONFIG);
        Admin admin = Admin.create(settings);
        try {
            return question.apply(admin).get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
