package dev.landfall.soak;

import dev.landfall.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Reads the target all the time, as a report would, and tells of any table that is partial, doubled or set back. */
final class Reader implements TargetReader {
    private static final Set<String> NO_TABLE = Set.of("42P01", "42S02");

    private final DatabaseProduct brand;
    private final TestDatabase target;
    private final ControlSession reading;
    private final ControlSession probing;
    private final List<Table> tables;
    private final Consumer<String> findings;
    private final Map<Table, Long> newest = new HashMap<>();
    private final Set<Table> faulty = new HashSet<>();
    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong passes = new AtomicLong();

    Reader(DatabaseProduct brand, TestDatabase target, List<Table> tables, Consumer<String> findings) {
        this.brand = brand;
        this.target = target;
        this.reading = new ControlSession(target);
        this.probing = new ControlSession(target);
        this.tables = tables;
        this.findings = findings;
    }

    @Override
    public void read() {
        long before = reads.get();
        tables.forEach(this::read);
        if (reads.get() - before == tables.size()) {
            passes.incrementAndGet();
        }
    }

    private void read(Table table) {
        try {
            List<Long> row = reading.run(
                    "select count(*), count(distinct id), min(seq), max(seq) from " + brand.landed(table.name()));
            reads.incrementAndGet();
            long count = row.get(0);
            long doubled = count - row.get(1);
            long first = row.get(2);
            long last = row.get(3);

            Long before = newest.put(table, last);
            if (doubled > 0) {
                tell(table, doubled + " rows doubled");
            } else if (count == 0
                    || count % table.unit() != 0
                    || (table.whole() && (count != table.unit() || first != last))) {
                tell(table, "a part: %s rows, of writes %s to %s".formatted(count, first, last));
            } else if (before != null && last < before) {
                tell(table, "write %s after write %s".formatted(last, before));
            }
        } catch (SQLException e) {
            if (NO_TABLE.contains(String.valueOf(e.getSQLState())) && newest.containsKey(table)) {
                tell(table, "no table");
            }
        }
    }

    private void tell(Table table, String sight) {
        if (faulty.add(table)) {
            findings.accept("a reader of " + table.name() + " saw " + sight);
        }
    }

    @Override
    public long reads() {
        return reads.get();
    }

    @Override
    public long passes() {
        return passes.get();
    }

    @Override
    public List<String> differences(Workload workload) {
        return workload.differences(brand, target);
    }

    /** A table that is missing, or locked, shows no write. */
    @Override
    public boolean shows(long seq) {
        try {
            String impatient =
                    brand == DatabaseProduct.POSTGRES ? "set lock_timeout = 200" : "set lock_wait_timeout = 0";
            for (Table table : tables) {
                if (probing.run(
                                impatient,
                                "select 1 from %s where seq >= %s limit 1".formatted(brand.landed(table.name()), seq))
                        .isEmpty()) {
                    return false;
                }
            }
            return true;
        } catch (SQLException e) {
            return false;
        }
    }
}
