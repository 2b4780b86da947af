package dev.landfall.writer.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDdl;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.postgres.Rebinding.Switch;
import dev.landfall.writer.postgres.ViewBindings.Name;
import dev.landfall.writer.postgres.ViewBindings.Part;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** Rebuilds views so that they read other columns or tables, within the session's transaction. */
record ViewSwitching(Session session, List<Switch> switches) {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    void apply() {
        Name replaced = switches.get(0).successor().name();
        String need = "The source has replaced " + replaced;
        Map<Long, List<Switch>> byView = switches.stream()
                .collect(Collectors.groupingBy(each -> each.binding().view()));
        Map<Long, String> names = new HashMap<>();
        Map<Long, String> queries = new HashMap<>();
        byView.forEach((view, ofView) -> {
            names.put(view, Views.name(session, view));
            queries.put(view, query(view, ofView));
        });
        Views.redefine(session, queries, need);

        ViewBindings bindings = new ViewBindings(session);
        byView.forEach((oldView, ofView) -> {
            String name = requireNonNull(names.get(oldView));
            long view = session.number("select ?::regclass::oid", name);
            for (Switch each : ofView) {
                Part old = each.binding().part();
                boolean stillWanted =
                        ofView.stream().anyMatch(other -> other.successor().equals(old));
                if (!stillWanted && bindings.readers(old).contains(view)) {
                    throw Views.inTheWay(need, name, "it takes the column by its position, in a list of aliases.");
                } else if (old.table() != each.successor().table()
                        && hasRowSecurity(old)
                        && !hasRowSecurity(each.successor())) {
                    throw Views.inTheWay(
                            need,
                            name,
                            "it would lose the row security of " + old.name().table() + ".");
                }
            }
        });
        // A view reads with its owner's privileges, or its user's.
        switches.stream()
                .flatMap(each -> Grants.copying(
                        session, each.binding().part(), each.successor().name())
                        .stream())
                .distinct()
                .toList()
                .forEach(session::execute);
    }

    private boolean hasRowSecurity(Part part) {
        return session.test("select relrowsecurity from pg_class where oid = ?::oid", part.table());
    }

    /**
     * The view's query with its successors' names. The server spells it, while the parts that the view reads have those
     * names for a moment that is rolled back.
     */
    private String query(long view, List<Switch> ofView) {
        session.execute("savepoint spelling");
        Map<String, String> asides = new HashMap<>();
        // Columns go first, while their tables have the names that the parts say.
        renameForAMoment(
                ofView.stream().filter(each -> each.successor().number() != 0).toList(), asides);
        renameForAMoment(
                ofView.stream().filter(each -> each.successor().number() == 0).toList(), asides);
        String query = session.texts("select pg_get_viewdef(?::oid)", view).get(0);
        session.execute("rollback to spelling; release spelling");
        for (Map.Entry<String, String> aside : asides.entrySet()) {
            query = query.replace(aside.getKey(), SQL.quote(aside.getValue()));
        }
        return query;
    }

    /** @param asides gets the real name of each successor that has made way, by the unique name that it has meanwhile */
    private void renameForAMoment(List<Switch> some, Map<String, String> asides) {
        Map<Name, Name> moved = new LinkedHashMap<>();
        for (Switch each : some) {
            for (Name name :
                    List.of(each.binding().part().name(), each.successor().name())) {
                moved.computeIfAbsent(name, unused -> {
                    String unique = "_" + UUID.randomUUID().toString().replace("-", "");
                    Name aside = name.column() == null
                            ? new Name(new TablePath(name.table().schema(), unique), null)
                            : new Name(name.table(), unique);
                    rename(name, aside);
                    asides.put(unique, name.column() == null ? name.table().name() : name.column());
                    return aside;
                });
            }
        }
        for (Switch each : some) {
            rename(
                    requireNonNull(moved.get(each.binding().part().name())),
                    each.successor().name());
        }
    }

    private void rename(Name from, Name to) {
        if (from.column() == null || to.column() == null) {
            PostgresDdl.rename(from.table(), to.table()).forEach(session::execute);
        } else {
            session.execute("alter table %s rename column %s to %s"
                    .formatted(SQL.quote(from.table()), SQL.quote(from.column()), SQL.quote(to.column())));
        }
    }
}
