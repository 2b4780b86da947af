package dev.landfall.broker.kafka;

import dev.landfall.connector.name.Glob;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks a cluster about its topics. Each failure is a {@link KafkaException}. */
final class Cluster implements AutoCloseable {
    private final Admin admin;

    Cluster(ClientSettings settings) {
        this.admin = settings.admin();
    }

    String id() {
        return answer(admin.describeCluster().clusterId());
    }

    Set<String> topicNames() {
        return answer(admin.listTopics().names());
    }

    /** The topics that these names and patterns stand for, by name. A pattern leaves out the likes of __consumer_offsets and _schemas. */
    Map<String, TopicDescription> find(List<String> wanted) {
        Set<String> names =
                wanted.stream().filter(name -> !Glob.hasWildcard(name)).collect(Collectors.toCollection(TreeSet::new));
        List<Glob> patterns =
                wanted.stream().filter(Glob::hasWildcard).map(Glob::of).toList();
        if (!patterns.isEmpty()) {
            topicNames().stream()
                    .filter(name ->
                            !name.startsWith("_") && patterns.stream().anyMatch(pattern -> pattern.matches(name)))
                    .forEach(names::add);
        }
        Map<String, TopicDescription> found = new TreeMap<>();
        admin.describeTopics(names).topicNameValues().forEach((name, topic) -> {
            try {
                found.put(name, answer(topic));
            } catch (UnknownTopicOrPartitionException e) {
                // The caller tells of those that are missing.
            }
        });
        return found;
    }

    private static <T> T answer(Future<T> question) {
        try {
            return question.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
