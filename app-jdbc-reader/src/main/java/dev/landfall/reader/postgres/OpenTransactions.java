package dev.landfall.reader.postgres;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.cursor.LateCommits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The transactions that may yet commit rows in one PostgreSQL database, as any login can see them. Thread-safe. */
final class OpenTransactions {
    private static final Duration TIMEOUT = Duration.ofMillis(1500);
    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final String PROCESS = "process ";
    private static final String PRIMARY = "the primary's transactions before ";

    /**
     * A transaction holds its virtual id from its first moment, long before it writes. Autovacuum has no user, and
     * Landfall counts only where it writes. A name that comes again after a restart can only make a mark wait.
     */
    private static final String RUNNING = """
            select 'process ' || l.pid || ' (' || l.virtualxid || ')'
            from pg_locks l join pg_stat_activity a on a.pid = l.pid
            where l.locktype = 'virtualxid' and l.virtualxid = l.virtualtransaction and a.datname = current_database()
              and a.usesysid is not null and (a.application_name <> 'landfall' or a.backend_xid is not null)
            """;

    private static final String PREPARED =
            "select 'prepared transaction ' || transaction from pg_prepared_xacts where database = current_database()";
    private static final String HORIZON =
            "select txid_snapshot_xmin(s), txid_snapshot_xmax(s) from txid_current_snapshot() s";

    /** The time, by {@link System#nanoTime}, at which the wait for each transaction ends. */
    private final Map<String, Long> deadlines = new ConcurrentHashMap<>();

    /** On a standby, the oldest transaction that was waited for, and until when. */
    private long waitedFor = -1;

    private long waitedUntil;

    LateCommits on(Session session) {
        return new View(session.test("select pg_is_in_recovery()"));
    }

    /** What is open at one moment. Every transaction with an id below the oldest has ended. */
    private record Activity(List<String> open, long oldest) {
        /**
         * One that seems to have ended may go on under a name that does not tell: it was prepared, or a standby and its
         * primary have changed places.
         */
        List<String> remaining(List<String> noted) {
            List<String> ended = noted.stream().filter(name -> !isOpen(name)).toList();
            Stream<String> renamed = open.stream()
                    .filter(name -> !name.startsWith(PROCESS))
                    .filter(name -> ended.stream().anyMatch(old -> !kind(old).equals(kind(name))));
            return Stream.concat(noted.stream().filter(this::isOpen), renamed)
                    .distinct()
                    .toList();
        }

        private static String kind(String name) {
            return name.substring(0, name.indexOf(' '));
        }

        private boolean isOpen(String name) {
            return name.startsWith(PRIMARY)
                    ? oldest < Long.parseLong(name.substring(PRIMARY.length()))
                    : open.contains(name);
        }
    }

    private final class View implements LateCommits {
        private final boolean standby;

        View(boolean standby) {
            this.standby = standby;
        }

        @Override
        public Duration lookBack() {
            return standby ? LateCommits.super.lookBack() : Duration.ofSeconds(5);
        }

        @Override
        public boolean listsAll() {
            return !standby;
        }

        @Override
        public List<String> open(Session session) {
            List<String> open = activity(session).open();
            deadlines.keySet().retainAll(Set.copyOf(open));
            return open;
        }

        @Override
        public void await(Session session, List<String> transactions) {
            List<String> left = transactions;
            while (!left.isEmpty() && mayWaitFor(left)) {
                LockSupport.parkNanos(PAUSE.toNanos());
                left = activity(session).remaining(left);
            }
        }

        /** Once one of them has outlasted its wait, there is no point in waiting for the others. */
        private boolean mayWaitFor(List<String> transactions) {
            long now = System.nanoTime();
            List<Long> ends = transactions.stream()
                    .map(name -> deadlines.computeIfAbsent(name, first -> now + TIMEOUT.toNanos()))
                    .toList();
            return ends.stream().allMatch(end -> end - now > 0)
                    && !Thread.currentThread().isInterrupted();
        }

        @Override
        public UnaryOperator<List<String>> remaining(Session session) {
            return activity(session)::remaining;
        }

        @Override
        public List<String> notes() {
            return standby
                    ? List.of(
                            "The source is a standby, which shows only some of the primary's open transactions. A row that"
                                    + " is written later than the look-back after its cursor was chosen can be missed.")
                    : List.of();
        }

        /** The running ones come first, so that one which is being prepared shows in either list. */
        private Activity activity(Session session) {
            if (!standby) {
                List<String> open = new ArrayList<>(session.texts(RUNNING));
                open.addAll(session.texts(PREPARED));
                return new Activity(open, Long.MAX_VALUE);
            }
            List<Long> ids = session.query(HORIZON, row -> List.of(row.getLong(1), row.getLong(2)))
                    .get(0);
            long oldest = ids.get(0);
            if (oldest == ids.get(1)) {
                return new Activity(List.of(), oldest);
            }
            // The name changes with every commit, but the wait is for the oldest transaction.
            String name = PRIMARY + ids.get(1);
            deadlines.putIfAbsent(name, standbyDeadline(oldest));
            return new Activity(List.of(name), oldest);
        }
    }

    private synchronized long standbyDeadline(long oldest) {
        if (oldest != waitedFor) {
            waitedFor = oldest;
            waitedUntil = System.nanoTime() + TIMEOUT.toNanos();
        }
        return waitedUntil;
    }
}
