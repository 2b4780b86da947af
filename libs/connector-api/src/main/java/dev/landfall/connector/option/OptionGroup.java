package dev.landfall.connector.option;

/**
 * A subject under which the help and the reference list options. A connector may make groups of its own.
 *
 * @param topic the word that follows {@code landfall help}
 */
public record OptionGroup(String topic, String heading) {
    public static final OptionGroup TABLES = new OptionGroup("tables", "Tables and runs");
    public static final OptionGroup LOGINS = new OptionGroup("logins", "Logins");
    public static final OptionGroup WRITING = new OptionGroup("writing", "Writing");
    public static final OptionGroup NAMES = new OptionGroup("names", "Names and types");
    public static final OptionGroup TRANSFORMS = new OptionGroup("transforms", "Columns and transforms");
    public static final OptionGroup QUERIES = new OptionGroup("queries", "Drivers, queries and shards");
    public static final OptionGroup CURSORS = new OptionGroup("cursors", "Cursors and following");
    public static final OptionGroup CAPTURE = new OptionGroup("cdc", "Change capture");
    public static final OptionGroup FORMATS = new OptionGroup("formats", "Formats of files, replies and messages");
    public static final OptionGroup MESSAGES = new OptionGroup("messages", "Brokers and syslog");
    public static final OptionGroup SPEED = new OptionGroup("speed", "Speed and failures");
    public static final OptionGroup JOBS = new OptionGroup("jobs", "Jobs");

    /** The group of an option that names none. Such an option is listed under its connector. */
    public static final OptionGroup OTHERS = new OptionGroup("others", "Others");
}
