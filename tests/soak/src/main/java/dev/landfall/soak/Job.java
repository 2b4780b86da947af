package dev.landfall.soak;

import java.util.List;

/** What Landfall is asked to do. */
enum Job {
    REPLACE("", "--splits=4"),
    UPSERT("jdbc-reader", "--cursor=seq"),
    APPEND("jdbc-reader", "--cursor=seq --mode=append"),
    FILES("file-source", "--settle=0s"),
    CAPTURE("cdc-source", "");

    /** The source app that does it in a stream. */
    final String app;

    private final String options;

    Job(String app, String options) {
        this.app = app;
        this.options = options;
    }

    List<String> options() {
        return options.isEmpty() ? List.of() : List.of(options.split(" ", -1));
    }
}
