package dev.landfall.reader.split;

import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.stream.Stream;

/** The rows of a relation that meet some conditions, each of which is SQL that can stand beside an AND. */
public record Rows(Relation relation, List<String> conditions) {
    public static Rows all(Relation relation) {
        return new Rows(relation, List.of());
    }

    public Rows where(String condition) {
        return new Rows(
                relation,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList());
    }

    public boolean filtered() {
        return !conditions.isEmpty();
    }

    public String select(String expressions) {
        return "select " + expressions + " from " + relation.from()
                + (filtered() ? " where " + String.join(" and ", conditions) : "");
    }

    long count(Session session) {
        return session.number(select("count(*)"));
    }

    long countUpTo(Session session, long limit) {
        return session.number("select count(*) from (" + select("1") + " limit " + limit + ") counted");
    }
}
