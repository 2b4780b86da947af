package dev.landfall.transform;

import dev.landfall.connector.name.Glob;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One parsed {@code --transform}, which is not tied to a table yet. {@link Steps} parses it, and a {@link Pipeline}
 * binds it to each table that it applies to.
 */
sealed interface Step {
    StepText text();

    /** Returns the pattern of tables that the step applies to, or null for all. */
    @Nullable
    String table();

    default boolean isFor(TablePath path) {
        String table = table();
        return table == null
                || Glob.of(table).matches(path.name())
                || Glob.of(table).matches(path.toString());
    }

    default boolean conceals() {
        return this instanceof Change change && change.effect().conceals;
    }

    /** The steps that give their column by a name or a pattern, and not by its place. */
    static Stream<OfColumn> byName(List<Step> steps) {
        return steps.stream()
                .flatMap(
                        step -> step instanceof OfColumn named && named.column().place() == 0
                                ? Stream.of(named)
                                : Stream.empty());
    }

    /**
     * What a change does to values: whether different values can become equal, which matters for keys, and whether it
     * conceals them.
     */
    enum Effect {
        KEEPS_APART(false, false),
        MAY_MERGE(true, false),
        HASHES(false, true),
        OVERWRITES(true, true),
        MASKS(true, true);

        final boolean merges;
        final boolean conceals;

        Effect(boolean merges, boolean conceals) {
            this.merges = merges;
            this.conceals = conceals;
        }
    }

    /**
     * Computes a new value from an old one, on one thread. If it cannot, it throws an {@link IllegalArgumentException}
     * with the reject's reason.
     */
    interface Rewrite {
        @Nullable
        Value apply(@Nullable Value value);
    }

    /** A rewrite, and the type of what it makes. */
    record Typed(DataType type, Rewrite rewrite) {}

    /** Works out what a step does to a column, and returns null if it does nothing. */
    interface Changer {
        @Nullable
        Typed change(Field field);
    }

    /** Decides whether a row with this value is kept. */
    interface Test {
        boolean keeps(@Nullable Value value);
    }

    /** A step that names columns which are there already. */
    sealed interface OfColumn extends Step {
        ColumnName column();

        @Override
        default @Nullable String table() {
            return column().table();
        }
    }

    /** A step that rewrites values. The key is the secret that it hashes with, if it has one. */
    record Change(
            StepText text,
            ColumnName column,
            Effect effect,
            Changer change,
            @Nullable HashKey key) implements OfColumn {
        Change(StepText text, ColumnName column, Effect effect, Changer change) {
            this(text, column, effect, change, null);
        }
    }

    record Match(StepText text, ColumnName column, Function<Field, Test> test) implements OfColumn {}

    record Filter(StepText text, @Nullable String table, Expression condition) implements Step {}

    record Compute(StepText text, @Nullable String table, String name, DataType type, Expression value)
            implements Step {}
}
