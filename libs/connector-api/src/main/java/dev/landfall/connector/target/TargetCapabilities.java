package dev.landfall.connector.target;

import dev.landfall.connector.schema.SchemaChange;
import java.util.Set;

/**
 * What a kind of target can do.
 *
 * @param schemaChanges the changes that it can make to a table that exists
 */
public record TargetCapabilities(
        Guarantee guarantee, Set<WriteMode> writeModes, Set<SchemaChange.Kind> schemaChanges, Set<Feature> features) {

    /** What readers of the target can see if a run is killed, and what the next run makes of it. */
    public enum Guarantee {
        /** Readers see all of a load or none of it. */
        ATOMIC,
        /** The table is exact once the run has been repeated, but readers can see a load in progress. */
        IDEMPOTENT,
        /** No row is lost, but a row can be written twice. */
        AT_LEAST_ONCE
    }

    /** What a load can do to the rows that a table has. {@link Write} gives the rules of each. */
    public enum WriteMode {
        REPLACE("replace a table"),
        REPLACE_SLICE("replace a part of a table"),
        APPEND("add rows to a table"),
        /**
         * An append whose rows may be in the table already, as the reads of a cursor overlap. For a target without this
         * mode, the engine filters those rows itself.
         */
        APPEND_NEW("tell which rows a table has already"),
        UPSERT("update rows by their key"),
        /** A target without this mode is given captured changes as a log, to which rows are only appended. */
        CHANGES("apply updates and deletes"),
        /** See {@link WritePlan#superseded}. */
        SUPERSEDE_FILES("remove the earlier rows of a file that has changed");

        private final String ability;

        WriteMode(String ability) {
            this.ability = ability;
        }

        /** The mode in words that can follow "cannot". */
        public String ability() {
            return ability;
        }
    }

    /** What some targets offer besides writing rows. */
    public enum Feature {
        /**
         * The target keeps the ledger itself, and commits rows, rejects and positions in one transaction. It must implement the
         * ledger module's {@code TransactionalTarget}, which a plugin cannot.
         */
        HOLDS_LEDGER,
        /** The target is a {@link SqlTarget}, so it runs the user's statements and takes types in its own spelling. */
        SQL,
        /** The target implements {@link Target#scan}, so {@code verify} works. A SQL database is read as a source instead. */
        READS_BACK,
        /**
         * The target implements {@link Target#nameTables}. It also takes any name for a column, so names are neither
         * shortened nor folded to lower case.
         */
        NAMES_TABLES,
        /** A load that replaces all rows makes the table anew, so it follows any change of the source's columns. */
        REPLACES_COLUMNS,
        /**
         * Other programs take away the rows that have been appended, as when they collect files. The engine then takes a
         * missing or empty table for one that has been consumed, and goes on from its position.
         */
        CONSUMED,
        /** The target obeys {@link WritePlan#onDuplicate}. */
        ON_DUPLICATE
    }

    public TargetCapabilities {
        writeModes = Set.copyOf(writeModes);
        schemaChanges = Set.copyOf(schemaChanges);
        features = Set.copyOf(features);
    }

    /** A target with these write modes, which makes no schema changes and has no further features. */
    public static TargetCapabilities of(Guarantee guarantee, WriteMode... writeModes) {
        return new TargetCapabilities(guarantee, Set.of(writeModes), Set.of(), Set.of());
    }

    public TargetCapabilities withSchemaChanges(SchemaChange.Kind... kinds) {
        return new TargetCapabilities(guarantee, writeModes, Set.of(kinds), features);
    }

    public TargetCapabilities withFeatures(Feature... all) {
        return new TargetCapabilities(guarantee, writeModes, schemaChanges, Set.of(all));
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }
}
