package dev.landfall.reader.mysql;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Starts snapshots in several sessions, and finds out whether they all see the same commits. It takes no lock and needs
 * no privilege.
 *
 * <p>Two things must be shown. No commit may begin between the first snapshot and the last, which holds if InnoDB has
 * written nothing to its redo log. And no commit that began earlier may become visible between them, for which each
 * server has its own evidence. A server that offers no such evidence never passes.
 */
final class CommitWatch {
    private static final String START = "start transaction with consistent snapshot";

    private final Session watcher;
    private final Evidence evidence;

    /** The status that grows at once with the redo log. MariaDB's count of write requests does not. */
    private final String redoCounter;

    private enum Evidence {
        /** MariaDB tells the place in the binary log that each snapshot stands at. */
        BINLOG_POSITION,
        /** MySQL lists a logged transaction as ongoing until it is visible. */
        ONGOING_TRANSACTIONS,
        /** MariaDB counts every thread that is at work, also those of replication. */
        RUNNING_THREADS,
        NONE
    }

    /** The session must be one of those that {@link #start} is given. */
    CommitWatch(Session watcher) {
        this.watcher = watcher;
        Map<String, String> variables = show(
                watcher,
                "global variables",
                "'version', 'log_bin', 'log_slave_updates', 'log_replica_updates', 'wsrep_on'");
        boolean logs = "ON".equals(variables.get("log_bin"));
        boolean logsReplicated =
                "ON".equals(variables.get("log_slave_updates")) || "ON".equals(variables.get("log_replica_updates"));
        boolean mariadb = variables.getOrDefault("version", "").contains("MariaDB");
        redoCounter = mariadb ? "innodb_lsn_current" : "innodb_log_write_requests";
        if (mariadb) {
            boolean replicates = "ON".equals(variables.get("wsrep_on")) || !"0".equals(status("slaves_running"));
            evidence = logs && (logsReplicated || !replicates) ? Evidence.BINLOG_POSITION : Evidence.RUNNING_THREADS;
        } else {
            evidence = logs && logsReplicated ? Evidence.ONGOING_TRANSACTIONS : Evidence.NONE;
        }
    }

    boolean hasEvidence() {
        return evidence != Evidence.NONE;
    }

    /** Leaves each session in a new snapshot, and returns whether they are certainly equal. */
    boolean start(List<Session> sessions) {
        String writes = status(redoCounter);
        boolean settled = !writes.equals("0") && !writes.isEmpty() && noCommitIsUnderWay();
        sessions.forEach(CommitWatch::startSnapshot);
        return settled
                && writes.equals(status(redoCounter))
                && (evidence != Evidence.BINLOG_POSITION
                        || sessions.stream()
                                        .map(CommitWatch::binlogPosition)
                                        .distinct()
                                        .count()
                                == 1);
    }

    static void startSnapshot(Session session) {
        session.begin();
        session.execute(START);
    }

    private boolean noCommitIsUnderWay() {
        return switch (evidence) {
            case BINLOG_POSITION -> true;
            case ONGOING_TRANSACTIONS -> MySqlServer.isCommittingNothing(watcher);
            case RUNNING_THREADS -> "1".equals(status("threads_running"));
            case NONE -> false;
        };
    }

    private static Map<String, String> binlogPosition(Session session) {
        return show(session, "session status", "'binlog_snapshot_file', 'binlog_snapshot_position'");
    }

    private String status(String name) {
        return Optional.ofNullable(
                        show(watcher, "global status", "'" + name + "'").get(name))
                .orElse("");
    }

    private static Map<String, String> show(Session session, String what, String names) {
        return session.map(
                "show " + what + " where variable_name in (" + names + ")",
                row -> row.getString(1).toLowerCase(Locale.ROOT),
                row -> row.getString(2));
    }
}
