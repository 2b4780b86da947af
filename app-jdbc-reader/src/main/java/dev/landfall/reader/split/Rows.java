package dev.landfall.reader.split;

import static java.util.stream.Collectors.joining;

import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.stream.Stream;

/** The rows of a relation that meet some conditions, each of which is SQL that can stand beside an AND. */
public record Rows(Relation relation, List<String> conditions, List<SplitColumn> order) {
    public static Rows all(Relation relation) {
        return new Rows(relation, relation.conditions(), List.of());
    }

    public Rows where(String condition) {
        return new Rows(
                relation,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                order);
    }

    /** For reading only: ordered rows cannot be counted or split. */
    public Rows orderedBy(List<SplitColumn> columns) {
        return new Rows(relation, conditions, columns);
    }

    public boolean filtered() {
        return !conditions.isEmpty();
    }

    public String select(String expressions) {
        String sorted = order.stream().map(SplitColumn::expression).collect(joining(", "));
        return "select " + expressions + fromWhere() + (order.isEmpty() ? "" : " order by " + sorted);
    }

    public String delete() {
        return "delete" + fromWhere();
    }

    private String fromWhere() {
        return " from " + relation.from() + (filtered() ? " where " + String.join(" and ", conditions) : "");
    }

    public long count(Session session) {
        return session.number(select("count(*)"));
    }

    public long countUpTo(Session session, long limit) {
        return session.number("select count(*) from (" + select("1") + " limit " + limit + ") counted");
    }
}
