package dev.landfall.cli.platform;

import java.util.List;
import java.util.Locale;

/** A kind of process that belongs to the platform. */
enum Part {
    KAFKA("Kafka", "-Xmx768m"),
    SKIPPER("Skipper", "-Xmx512m -XX:TieredStopAtLevel=1"),
    DATAFLOW("Data Flow", "-Xmx512m -XX:TieredStopAtLevel=1"),
    TASK("A task", "-Xms64m -Xmx1g"),
    STREAM("A stream app", "-Xms64m -Xmx1g");

    /** The parts that {@code up} starts itself. They start the others. */
    static final List<Part> SERVERS = List.of(KAFKA, SKIPPER, DATAFLOW);

    private final String title;
    private final String jvmOptions;

    Part(String title, String jvmOptions) {
        this.title = title;
        this.jvmOptions = jvmOptions;
    }

    /** Its name in file names. */
    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    String title() {
        return title;
    }

    String jvmOptions() {
        return jvmOptions;
    }
}
