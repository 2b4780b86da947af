package dev.landfall.testkit;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded changes to the rows and the definitions of a few tables, on PostgreSQL or MariaDB. */
public final class Churn {
    /** How many rounds a test makes of them. */
    public static final int ROUNDS = Integer.getInteger("churn.rounds", 2);

    public static final long SEED = Long.getLong("churn.seed", 1);

    private static final class Table {
        private String name;
        private final boolean keyed;
        private final List<String> numbers = new ArrayList<>(List.of("a", "b"));

        Table(String name, boolean keyed) {
            this.name = name;
            this.keyed = keyed;
        }
    }

    private final TestDatabase source;
    private final boolean postgres;
    private final Random random = new Random(SEED);
    private final List<Table> tables = new ArrayList<>();
    /** The names that tables have had, and have no longer. */
    private final List<String> vacated = new ArrayList<>();

    private int serial;

    public Churn(TestDatabase source) {
        this.source = source;
        this.postgres = source.url().startsWith("postgresql");
        Stream.of(true, true, false).forEach(this::create);
    }

    /** The tables that there are now. */
    public List<String> tables() {
        return tables.stream().map(table -> table.name).toList();
    }

    /** Commits some transactions, with DDL among them. */
    public void round() {
        int renamedAt = random.nextInt(12);
        for (int step = 0; step < 12; step++) {
            if (step == renamedAt) {
                rename(any(tables));
            } else if (random.nextInt(5) == 0) {
                redefine(any(tables));
            } else {
                write();
            }
        }
    }

    /** Commits or rolls back one transaction. */
    public void write() {
        List<String> statements = new ArrayList<>(List.of("begin"));
        IntStream.rangeClosed(0, random.nextInt(8)).forEach(i -> statements.add(change(any(tables))));
        statements.add(random.nextInt(10) == 0 ? "rollback" : "commit");
        source.execute(statements.toArray(String[]::new));
    }

    private String change(Table table) {
        String some = " where id % 7 = " + random.nextInt(7);
        String column = any(table.numbers);
        return switch (random.nextInt(8)) {
            case 0 -> "delete from " + table.name + some;
            case 1, 2 -> "update %1$s set %2$s = coalesce(%2$s, 0) %% 1000 + 1".formatted(table.name, column) + some;
            case 3 -> "update %s set id = %s where id = %s".formatted(table.name, ++serial, random.nextInt(serial));
            case 4 -> "update %s set body = %s".formatted(table.name, body()) + some;
            default ->
                IntStream.rangeClosed(0, random.nextInt(20))
                        .mapToObj(i -> "(%s, %s, %s)"
                                .formatted(table.keyed ? ++serial : random.nextInt(9), random.nextInt(2), body()))
                        .collect(joining(
                                ", ", "insert into %s (id, %s, body) values ".formatted(table.name, column), ""));
        };
    }

    private String body() {
        return any(List.of("null", "'short'", "repeat('" + (char) ('a' + random.nextInt(3)) + "', 3000)"));
    }

    private void redefine(Table table) {
        String alter = "alter table " + table.name;
        String column = any(table.numbers);
        String fresh = any(Stream.of("a", "b", "c", "d", "e", "c" + ++serial)
                .filter(name -> !table.numbers.contains(name))
                .toList());
        switch (random.nextInt(11)) {
            case 0, 1 -> {
                source.execute(alter + " add " + fresh + " int" + any(List.of("", " default 4"))
                        + (postgres ? "" : any(List.of("", " first", " after id"))));
                table.numbers.add(fresh);
            }
            case 2, 3 -> {
                source.execute(alter + " rename column " + column + " to " + fresh);
                table.numbers.set(table.numbers.indexOf(column), fresh);
            }
            case 4 -> {
                if (table.numbers.size() > 1) {
                    source.execute(alter + " drop " + column);
                    table.numbers.remove(column);
                }
            }
            case 5 ->
                source.execute(alter
                        + (postgres ? " alter " + column + " type " : " modify " + column + " ")
                        + any(List.of("bigint", "smallint", "decimal(12, 2)")));
            case 6 -> source.execute("truncate " + table.name);
            case 7 -> trade(table, any(tables));
            case 8 -> swap(table);
            case 9 -> {
                source.execute("drop table " + table.name);
                tables.remove(table);
                vacated.add(table.name);
                create(table.keyed);
            }
            default -> {
                if (table.keyed && !postgres) {
                    source.execute(alter + " drop primary key, add primary key " + any(List.of("(id)", "(id, part)")));
                } else if (table.keyed) {
                    String key = source.value("select conname from pg_constraint where contype = 'p' and conrelid = '"
                            + table.name + "'::regclass");
                    source.execute(alter + " drop constraint " + key + ", add primary key "
                            + any(List.of("(id)", "(id, part)")));
                }
            }
        }
    }

    private void rename(Table table) {
        String name = freeName();
        source.execute((postgres || random.nextBoolean() ? "alter table %s rename to %s" : "rename table %s to %s")
                .formatted(table.name, name));
        vacated.add(table.name);
        table.name = name;
    }

    private void trade(Table one, Table other) {
        String name = one.name;
        if (!name.equals(other.name)) {
            source.execute((postgres
                            ? "alter table %1$s rename to aside; alter table %2$s rename to %1$s; alter table aside rename to %2$s"
                            : "rename table %1$s to aside, %2$s to %1$s, aside to %2$s")
                    .formatted(name, other.name));
            one.name = other.name;
            other.name = name;
        }
    }

    /** The target may still have a table for it. */
    private String freeName() {
        return vacated.isEmpty() || random.nextBoolean()
                ? "t" + ++serial
                : vacated.remove(random.nextInt(vacated.size()));
    }

    /** As an online schema tool does it. */
    private void swap(Table table) {
        source.execute(Stream.of(
                        postgres
                                ? "create table _@_new (like @ including all); alter table _@_new replica identity full"
                                : "create table _@_new like @",
                        "insert into _@_new select * from @ where id % 5 > 0",
                        postgres
                                ? "alter table @ rename to _@_old; alter table _@_new rename to @"
                                : "rename table @ to _@_old, _@_new to @",
                        "drop table _@_old")
                .map(statement -> statement.replace("@", table.name))
                .toArray(String[]::new));
    }

    private void create(boolean keyed) {
        Table table = new Table(freeName(), keyed);
        String create = "create table %s (id int %s, part int not null default 0, a int, b int, body text)"
                .formatted(table.name, keyed ? "primary key" : "");
        source.execute(
                !postgres
                        ? create
                        : create + "; alter table " + table.name + " alter body set storage external"
                                + (keyed ? "" : ", replica identity full"));
        tables.add(table);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
