package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.postgresql.util.ServerErrorMessage;

/** The foreign keys that refer to a table. */
record ForeignKeys(TablePath table, List<Reference> references) {
    /** They are found through their dependencies, since the catalog has no index on the table that a key refers to. */
    private static final String INCOMING = """
            select conrelid::regclass::text,
                   array(select attname::text from unnest(conkey) with ordinality k (number, place)
                           join pg_attribute on attrelid = conrelid and attnum = number order by place),
                   array(select attname::text from unnest(confkey) with ordinality k (number, place)
                           join pg_attribute on attrelid = confrelid and attnum = number order by place)
              from pg_constraint where contype = 'f' and confrelid = any (?::text[]::regclass[]) and oid = any (array(
              select objid from pg_depend
              where refclassid = 'pg_class'::regclass and refobjid = any (?::text[]::regclass[]) and classid = 'pg_constraint'::regclass))
            order by oid
            """;

    /** The child is as SQL names it. */
    record Reference(String child, List<String> columns, List<String> referenced) {}

    /** Those that refer to the table, or to the descendants that hold its rows. */
    static ForeignKeys to(Session session, TablePath table, List<TablePath> descendants) {
        String[] names = Stream.concat(Stream.of(table), descendants.stream())
                .map(PostgresDialect.INSTANCE::quote)
                .toArray(String[]::new);
        return new ForeignKeys(
                table,
                session.query(
                        INCOMING,
                        row -> new Reference(
                                row.getString(1),
                                List.of((String[]) row.getArray(2).getArray()),
                                List.of((String[]) row.getArray(3).getArray())),
                        names,
                        names));
    }

    /** Columns that identify a row of the table; empty if nothing refers to it. */
    List<String> referencedColumns() {
        return references.isEmpty() ? List.of() : references.get(0).referenced();
    }

    /** A condition that no row refers to the one with this alias. */
    String noneRefersTo(String alias) {
        PostgresDialect sql = PostgresDialect.INSTANCE;
        return references.stream()
                .map(reference -> IntStream.range(0, reference.columns().size())
                        .mapToObj(i -> "child." + sql.quote(reference.columns().get(i)) + " = " + alias + "."
                                + sql.quote(reference.referenced().get(i)))
                        .collect(joining(
                                " and ", "not exists (select from " + reference.child() + " child where ", ")")))
                .collect(joining(" and "));
    }

    /** Runs a delete from the table, and says what to do if one of these forbids it. */
    void deleting(Runnable delete) {
        try {
            delete.run();
        } catch (LandfallException e) {
            ServerErrorMessage error = PostgresDialect.serverMessage(e);
            if (error == null || !String.valueOf(error.getSQLState()).matches("23503|23001")) {
                throw e;
            }
            throw TableDesign.stillReferredTo(
                    table, String.valueOf(error.getTable()), String.valueOf(error.getConstraint()), e);
        }
    }
}
