package dev.landfall.kafka;

import kafka.Kafka;
import kafka.tools.StorageTool;

/** Runs Kafka from the properties file that is its one argument, formatting its storage the first time. */
public final class KafkaBroker {
    /** A cluster of one never meets another, so every one may have the same id. */
    private static final String CLUSTER_ID = "bGFuZGZhbGwtYnJva2VyMQ";

    private KafkaBroker() {}

    public static void main(String[] arguments) {
        String[] format = {"format", "--ignore-formatted", "--cluster-id", CLUSTER_ID, "--config", arguments[0]};
        int exitCode = StorageTool.execute(format, System.out);
        if (exitCode != 0) {
            System.exit(exitCode);
        }
        Kafka.main(arguments);
    }
}
