package dev.landfall.contract;

import static dev.landfall.contract.memory.SampleTable.ID;
import static dev.landfall.contract.memory.SampleTable.NAME;
import static dev.landfall.contract.memory.SampleTable.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange.Kind;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.contract.engine.Outcome;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.memory.SampleTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A table follows its source's model in the ways that the target declares, and is left as it was by any other change. */
class SchemaChangeTests {
    private static final String AMOUNT = "amount";

    private final TargetTable table;
    private final Set<Kind> refused;

    SchemaChangeTests(TargetTable table, Set<Kind> refused) {
        this.table = table;
        this.refused = refused;
    }

    private boolean makes(Kind kind) {
        return table.capabilities().schemaChanges().contains(kind) && !refused.contains(kind);
    }

    private SampleTable withAmount(TypeKind kind, int id, String amount) {
        return table.source
                .withColumn(Column.of(AMOUNT, DataType.of(kind)))
                .with(List.of(Map.of(ID, Integer.toString(id), NAME, "a", AMOUNT, amount)));
    }

    private void assertHas(List<Map<String, String>> expected) {
        assertThat(SampleTable.only(List.of(ID, NAME, AMOUNT), table.rows()))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    /** A target that stores both models in the same types has no change to make, and must then take the rows. */
    private void assertFollowsOrRefuses(Kind kind, SampleTable before, SampleTable after) {
        WriteMode mode = table.anyMode();
        table.load(table.sync(before, mode));
        Outcome outcome = table.run(table.sync(after, mode));
        if (makes(kind) || outcome.report().exitCode() == 0) {
            outcome.succeeded();
            assertHas(after.with(mode == WriteMode.REPLACE ? List.of() : before.rows(), after.rows())
                    .rows());
        } else {
            outcome.wasRefused();
            assertHas(before.rows());
        }
    }

    @Test
    void addAColumn() {
        assertFollowsOrRefuses(
                Kind.ADD_COLUMN, table.source.with(range(1, 2, "a")), withAmount(TypeKind.INT32, 3, "7"));
    }

    @Test
    void widenAColumn() {
        assertFollowsOrRefuses(
                Kind.WIDEN_COLUMN, withAmount(TypeKind.INT32, 1, "7"), withAmount(TypeKind.INT64, 2, "12345678901"));
    }

    @Test
    void aColumnThatTheSourceHasLostKeepsItsValues() {
        WriteMode mode = table.anyMode();
        assumeTrue(mode != WriteMode.REPLACE, "The target keeps no rows from one load to the next.");
        SampleTable before = withAmount(TypeKind.INT32, 1, "7");
        table.load(table.sync(before, mode));

        table.load(table.sync(range(2, 2, "a"), mode));

        assertHas(before.with(before.rows(), range(2, 2, "a")).rows());
    }

    @Test
    void columnsAreMatchedByNameInAnyOrder() {
        WriteMode mode = table.anyMode();
        SampleTable before = withAmount(TypeKind.INT64, 1, "7");
        SampleTable after = withAmount(TypeKind.INT64, 2, "8");
        List<Column> columns = after.schema().columns();
        TableSchema reordered = after.schema().withColumns(List.of(columns.get(2), columns.get(1), columns.get(0)));
        table.load(table.sync(before, mode));

        table.load(table.sync(new SampleTable(reordered, after.rows()), mode));

        assertHas(after.with(mode == WriteMode.REPLACE ? List.of() : before.rows(), after.rows())
                .rows());
    }

    @Test
    void changeTheKey() {
        assumeTrue(table.can(WriteMode.REPLACE), "Only a table that is replaced can get another key.");
        SampleTable before = withAmount(TypeKind.INT64, 1, "7");
        table.load(table.sync(before, WriteMode.REPLACE));
        SampleTable after = before.withKey(ID, AMOUNT)
                .with(before.rows(), withAmount(TypeKind.INT64, 1, "8").rows());

        Outcome outcome = table.run(table.sync(after, WriteMode.REPLACE));

        if (makes(Kind.CHANGE_KEY)
                || !table.can(WriteMode.UPSERT)
                || table.capabilities().has(Feature.REPLACES_COLUMNS)) {
            outcome.succeeded();
            assertHas(after.rows());
        } else {
            outcome.wasRefused();
            assertHas(before.rows());
        }
    }

    /** A target that has no comments loads the rows all the same. */
    @Test
    void setAComment() {
        WriteMode mode = table.anyMode();
        table.load(table.sync(range(1, 1, "a"), mode));
        Column commented = Column.of(NAME, DataType.of(TypeKind.TEXT)).withComment("What it's called");
        Sync sync = table.sync(table.source.withColumn(commented).with(range(2, 2, "a")), mode);

        table.load(sync);

        table.assertHas("after a comment was set", range(mode == WriteMode.REPLACE ? 2 : 1, 2, "a"));
        if (makes(Kind.SET_COMMENT)) {
            assertThat(table.describe().flatMap(schema -> schema.column(NAME)).map(Column::comment))
                    .contains("What it's called");
        }
    }
}
