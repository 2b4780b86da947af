package dev.landfall.cli.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** Makes up a source's life: tables and columns come and go, and rows change under a growing {@code version}. */
final class Drift {
    /** A column's types from the narrowest to the widest, each with a value that only it and the wider ones hold. */
    private static final List<List<List<String>>> LADDERS = List.of(
            List.of(List.of("smallint", "1%d"), List.of("integer", "10000%d"), List.of("bigint", "1000000000%d")),
            List.of(
                    List.of("varchar(3)", "'é%d'"),
                    List.of("varchar(12)", "'longer %d'"),
                    List.of("text", "'longer than twelve %d'")),
            List.of(
                    List.of("decimal(4,1)", "%d.5"),
                    List.of("decimal(8,3)", "100%d.125"),
                    List.of("decimal(20,6)", "-100000%d.000001")));

    /** Where a column stands on its ladder. */
    record Rung(int ladder, int height) {
        String type() {
            return LADDERS.get(ladder).get(height).get(0);
        }
    }

    private final Random random;
    private final boolean mysql;
    private final Map<String, Map<String, Rung>> tables = new TreeMap<>();
    private int serial;

    Drift(Random random, boolean mysql) {
        this.random = random;
        this.mysql = mysql;
    }

    /** Each table's columns, apart from {@code id} and {@code version}. */
    Map<String, Map<String, Rung>> tables() {
        return tables;
    }

    List<String> step() {
        List<String> statements = new ArrayList<>();
        if (tables.isEmpty() || random.nextInt(6) == 0) {
            String table = "t" + tables.size();
            statements.add("create table " + table + " (id int primary key, version int)");
            tables.put(table, new TreeMap<>());
        }
        tables.forEach((table, columns) -> {
            for (int i = 0; i < 2; i++) {
                alter(columns).ifPresent(change -> statements.add("alter table " + table + " " + change));
            }
            for (int i = 0; i < 6; i++) {
                change(table, columns, statements);
            }
        });
        return statements;
    }

    private Optional<String> alter(Map<String, Rung> columns) {
        int choice = columns.size() < 2 ? 0 : random.nextInt(6);
        if (choice == 0) {
            String name = "c" + ++serial;
            Rung rung = new Rung(random.nextInt(LADDERS.size()), 0);
            columns.put(name, rung);
            return Optional.of("add " + name + " " + rung.type() + " default " + value(rung));
        }
        String name = List.copyOf(columns.keySet()).get(random.nextInt(columns.size()));
        Rung rung = requireNonNull(columns.get(name));
        if (choice == 1) {
            columns.remove(name);
            return Optional.of("drop column " + name);
        } else if (choice == 2) {
            String renamed = "c" + ++serial;
            columns.remove(name);
            columns.put(renamed, rung);
            return Optional.of("rename column " + name + " to " + renamed);
        } else if (choice < 5 && rung.height() < 2) {
            Rung wider = new Rung(rung.ladder(), rung.height() + 1);
            columns.put(name, wider);
            return Optional.of((mysql ? "modify " + name + " " : "alter " + name + " type ") + wider.type());
        }
        return Optional.empty();
    }

    private void change(String table, Map<String, Rung> columns, List<String> statements) {
        int id = random.nextInt(12);
        int choice = random.nextInt(4);
        if (choice > 0) {
            statements.add("delete from " + table + " where id = " + id);
        }
        if (choice > 1) {
            statements.add("insert into " + table + " (id) values (" + id + ")");
        }
        statements.add(columns.entrySet().stream()
                .map(column -> ", " + column.getKey() + " = " + value(column.getValue()))
                .collect(joining("", "update " + table + " set version = " + ++serial, " where id = " + id)));
    }

    private String value(Rung rung) {
        return random.nextInt(5) == 0
                ? "null"
                : LADDERS.get(rung.ladder()).get(rung.height()).get(1).formatted(random.nextInt(100));
    }
}
