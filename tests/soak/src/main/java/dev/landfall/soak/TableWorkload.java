package dev.landfall.soak;

import dev.landfall.testkit.TestDatabase;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tables in a source database. */
final class TableWorkload implements Workload {
    private static final int FIRST_ROWS = 2_000;

    private final Job job;
    private final DatabaseProduct brand;
    private final TestDatabase source;
    private final ControlSession writer;
    private final Random random;
    private final List<Table> tables;
    private long lastId;

    TableWorkload(Job job, DatabaseProduct brand, TestDatabase source, Random random) {
        this.job = job;
        this.brand = brand;
        this.source = source;
        this.writer = new ControlSession(source);
        this.random = random;
        this.tables = switch (job) {
            // One table is large enough to be swapped in by a rename, and the other is merged.
            case REPLACE -> List.of(new Table("accounts", true, 12_000, true), new Table("totals", false, 1_000, true));
            // With a cursor, a table that has no key is replaced whole.
            case UPSERT -> List.of(Table.growing("accounts", true), new Table("totals", false, 50, true));
            case APPEND -> List.of(Table.growing("events", false));
            default -> List.of(Table.growing("accounts", true), Table.growing("events", false));
        };
        tables.forEach(this::create);
    }

    private void create(Table table) {
        boolean postgres = brand == DatabaseProduct.POSTGRES;
        source.execute(
                "create table %s (id bigint %s, seq bigint not null, amount decimal(12, 2), note varchar(200), seen %s)"
                        .formatted(
                                table.name(),
                                table.keyed() ? "primary key" : "not null",
                                postgres ? "timestamp" : "datetime(6)"),
                insert(table, table.whole() ? table.unit() : FIRST_ROWS, 0));
        if (postgres && !table.keyed()) {
            source.execute("alter table " + table.name() + " replica identity full");
        }
    }

    @Override
    public List<Table> tables() {
        return tables;
    }

    @Override
    public void write(long seq) throws SQLException {
        List<String> statements = new ArrayList<>(List.of("begin"));
        for (Table table : tables) {
            String update =
                    "update %s set seq = %s, amount = amount + %s".formatted(table.name(), seq, 1 + random.nextInt(99));
            if (table.whole()) {
                statements.add(update);
                continue;
            }
            if (job != Job.APPEND) {
                statements.add(update + " where id = " + anyId());
            }
            if (job == Job.CAPTURE) {
                statements.add("delete from %s where id = %s".formatted(table.name(), anyId()));
                statements.add("update %s set id = %s where id = %s".formatted(table.name(), ++lastId, anyId()));
            }
            statements.add(insert(table, 1 + random.nextInt(12), seq));
        }
        statements.add("commit");
        writer.run(statements.toArray(String[]::new));
    }

    private long anyId() {
        return 1 + random.nextLong(lastId);
    }

    private String insert(Table table, int count, long seq) {
        return Stream.generate(() -> "(%s, %s, %s, '%s', '%s')"
                        .formatted(
                                ++lastId,
                                seq,
                                random.nextInt(20) == 0
                                        ? "null"
                                        : BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2),
                                Table.MARK + "ü😀"
                                        + Long.toHexString(random.nextLong()).repeat(8),
                                LocalDateTime.ofEpochSecond(
                                        random.nextInt(Integer.MAX_VALUE),
                                        1000 * (1 + random.nextInt(999_999)),
                                        ZoneOffset.UTC)))
                .limit(count)
                .collect(Collectors.joining(", ", "insert into " + table.name() + " values ", ""));
    }

    @Override
    public String columns(DatabaseProduct printer) {
        return "id, seq, amount, note, " + printer.timeText("seen");
    }

    @Override
    public List<String> truth(Table table) {
        return brand.print(source, "select " + columns(brand) + " from " + table.name());
    }
}
