package dev.landfall.cdc.mysql;

/** A table anywhere on the server. */
record Name(String database, String table) {

    /** Whether the log has it in bytes that could not be read. */
    boolean isUnread() {
        return (database + table).contains(QueryEvents.UNREAD);
    }
}
