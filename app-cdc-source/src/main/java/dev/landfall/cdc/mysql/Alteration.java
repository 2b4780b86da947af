package dev.landfall.cdc.mysql;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The result of applying an ALTER TABLE to a log schema. The common clauses are followed exactly. After other clauses
 * only the column names remain valid, and the table is described and copied afresh. If even the names are uncertain,
 * the table must be held.
 */
final class Alteration {

    /** @param original the column's name before, or null for a new one */
    private record Slot(@Nullable String original, Column column, String charset) {}

    private static final List<String> GENERATED_KEY = List.of("my_row_id");

    private final MySqlLogSchema logSchema;
    private final boolean mariadb;
    private final String charset;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Map.Entry<Slot, Optional<String>>> placings = new ArrayList<>();
    private final List<MySqlLogSchema.Cascade> cascades;
    private final Name table;
    private boolean exact;
    private boolean unlogged;
    private @Nullable String ambiguity;

    /** @param plain whether the statement means what it says by default */
    Alteration(Name table, MySqlLogSchema logSchema, List<SqlTokens> clauses, boolean mariadb, boolean plain) {
        this.table = table;
        this.logSchema = logSchema;
        this.mariadb = mariadb;
        this.cascades = new ArrayList<>(logSchema.cascades());
        this.exact = plain && logSchema.trust() == MySqlLogSchema.Trust.EXACT;
        // A new default holds for the columns of the same statement, wherever they stand in it.
        this.charset = clauses.stream()
                .filter(clause -> Clause.read(clause.ahead()) == Clause.CHARSET)
                .map(clause -> Definition.charsetIn(clause.ahead()))
                .reduce(logSchema.charset(), (earlier, later) -> later);
        List<Column> columns = logSchema.schema().columns();
        IntStream.range(0, columns.size())
                .forEach(i -> slots.add(new Slot(
                        columns.get(i).name(),
                        columns.get(i),
                        logSchema.charsets().get(i))));
        clauses.forEach(clause -> exact &= apply(clause));
        // The server too places columns last, in the order of their clauses and by their new names.
        placings.forEach(placing -> exact &= place(placing.getKey(), placing.getValue()));
        // MySQL keeps a generated key in front while it is invisible, and the log schema does not tell whether it is.
        exact &= mariadb || !logSchema.schema().key().equals(GENERATED_KEY) || find(GENERATED_KEY.get(0)) == 0;
        exact &= sameColumns().keySet().containsAll(logSchema.schema().key())
                && slots.stream()
                                .map(slot -> slot.column().name().toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        == slots.size();
    }

    private boolean apply(SqlTokens clause) {
        boolean keyed = !logSchema.schema().key().isEmpty();
        return switch (Clause.read(clause)) {
            case HARMLESS, CHARSET -> true;
            case ADD_COLUMN -> add(clause);
            // A unique index that loses a column may become the key.
            case DROP_COLUMN -> drop(clause) && (logSchema.primary() || !keyed);
            case RENAME_COLUMN -> change(clause, true, false);
            case CHANGE_COLUMN -> change(clause, clause.next().is("CHANGE"), true);
            case ADD_UNIQUE -> logSchema.primary();
            case DROP_INDEX -> logSchema.primary() || !keyed;
            case DROP_FOREIGN_KEY -> dropCascade(clause);
            case DROP_CONSTRAINT -> dropCascade(clause) && (logSchema.primary() || !keyed);
            case REWRITE -> false;
            case UNKNOWN -> ambiguity("Landfall does not understand it");
        };
    }

    private boolean add(SqlTokens clause) {
        boolean optional = clause.take("IF", "NOT", "EXISTS");
        if (clause.peek().is("(")) {
            return clause.enclosed().clauses().stream()
                    .allMatch(each -> apply(each.after(optional ? "ADD IF NOT EXISTS" : "ADD")));
        }
        String name = clause.next().text();
        if (optional && slots.stream().anyMatch(slot -> slot.column().name().equalsIgnoreCase(name))) {
            return true;
        }
        Optional<Definition> parsed = Definition.parse(name, clause, charset, mariadb);
        parsed.ifPresent(added -> {
            unlogged |= added.filled();
            placings.add(
                    Map.entry(new Slot(null, added.column(), added.charset()), Optional.ofNullable(added.after())));
        });
        return parsed.isPresent();
    }

    private boolean drop(SqlTokens clause) {
        boolean optional = clause.take("IF", "EXISTS");
        int at = find(clause.next().text());
        if (at >= 0) {
            slots.remove(at);
        }
        return at >= 0 || optional;
    }

    /** The server names some constraints after their table, and renames them with it. */
    private boolean dropCascade(SqlTokens clause) {
        clause.take("IF", "EXISTS");
        String name = clause.next().text();
        return cascades.removeIf(cascade ->
                        cascade.child().equals(table) && cascade.name().equalsIgnoreCase(name))
                || !name.contains("_ibfk_")
                || cascades.isEmpty();
    }

    private boolean change(SqlTokens clause, boolean renames, boolean redefines) {
        clause.take("COLUMN");
        boolean optional = clause.take("IF", "EXISTS");
        String from = clause.next().text();
        if (!redefines) {
            clause.take("TO");
        }
        String to = renames ? clause.next().text() : from;
        int at = find(from);
        if (!from.equals(to) && (from + to).contains(QueryEvents.UNREAD)) {
            return ambiguity("its names are in another character set than UTF-8");
        } else if (at < 0) {
            return optional
                    || (!from.equals(to)
                            && logSchema.trust().readsRows()
                            && ambiguity("the table is not known to have had the column " + from));
        }
        Slot slot = slots.get(at);
        slots.set(at, new Slot(slot.original(), slot.column().withName(to), slot.charset()));
        return !to.isEmpty() && (!redefines || redefine(at, clause));
    }

    private boolean redefine(int at, SqlTokens clause) {
        Slot old = slots.get(at);
        Definition now =
                Definition.parse(old.column().name(), clause, charset, mariadb).orElse(null);
        if (now == null) {
            return false;
        }
        boolean inKey = logSchema.schema().key().contains(old.original());
        if (!now.keepsValuesOf(old.column(), old.charset())
                || (!logSchema.primary()
                        && now.column().nullable() != old.column().nullable())) {
            return false;
        }
        Slot slot = new Slot(old.original(), inKey ? now.column().withNullable(false) : now.column(), now.charset());
        slots.set(at, slot);
        if (now.after() != null) {
            placings.add(Map.entry(slot, Optional.of(now.after())));
        }
        return true;
    }

    private boolean place(Slot slot, Optional<String> after) {
        slots.remove(slot);
        int at = after.map(name -> name.isEmpty()
                        ? 0
                        : 1 + index(other -> other.column().name().equalsIgnoreCase(name)))
                .orElse(slots.size());
        slots.add(at, slot);
        return at > 0 || after.orElse("").isEmpty();
    }

    private int find(String original) {
        return index(slot -> original.equalsIgnoreCase(slot.original()));
    }

    private int index(Predicate<Slot> test) {
        return IntStream.range(0, slots.size())
                .filter(i -> test.test(slots.get(i)))
                .findFirst()
                .orElse(-1);
    }

    private boolean ambiguity(String why) {
        ambiguity = why;
        return false;
    }

    /** Returns why it is not even known which column is which. */
    Optional<String> ambiguity() {
        return Optional.ofNullable(ambiguity);
    }

    boolean isExact() {
        return exact;
    }

    /** Whether old rows have been given values that the log does not have. */
    boolean fillsRows() {
        return unlogged;
    }

    Map<String, String> sameColumns() {
        Map<String, String> same = new HashMap<>();
        slots.stream()
                .filter(slot -> slot.original() != null)
                .forEach(slot -> same.put(slot.original(), slot.column().name()));
        return same;
    }

    /** Returns the new log schema, or nothing if no usable one is left. */
    Optional<MySqlLogSchema> result() {
        List<Slot> kept = exact
                ? slots
                : slots.stream().filter(slot -> slot.original() != null).toList();
        Map<String, String> same = sameColumns();
        if (kept.isEmpty() || Set.copyOf(same.values()).size() < same.size() || same.containsValue("")) {
            return Optional.empty();
        }
        TableSchema schema = logSchema
                .schema()
                .withColumns(kept.stream().map(Slot::column).toList())
                .withKey(logSchema.schema().key().stream()
                        .filter(same::containsKey)
                        .map(same::get)
                        .toList());
        MySqlLogSchema altered = logSchema
                .with(schema, kept.stream().map(Slot::charset).toList(), charset)
                .with(List.copyOf(cascades));
        return Optional.of(
                exact || !logSchema.trust().readsRows() ? altered : altered.with(MySqlLogSchema.Trust.NAMES));
    }
}
