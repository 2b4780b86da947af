package dev.landfall.contract;

import static dev.landfall.contract.memory.SampleTable.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.contract.engine.Sync;
import dev.landfall.contract.memory.MemorySource;
import dev.landfall.contract.memory.SampleTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A target writes in each mode that it declares, and any other mode is refused. */
class WriteModeTests {
    private static final Column VERSION = Column.of("version", DataType.of(TypeKind.INT64));
    private static final Column OPERATION = Column.of("operation", DataType.of(TypeKind.TEXT));

    private final TargetTable table;

    WriteModeTests(TargetTable table) {
        this.table = table;
    }

    /** Makes the table's first load, and returns true. If the target lacks the mode, asserts that the load is refused. */
    private boolean loadsIfItCan(WriteMode mode, Sync sync) {
        if (table.can(mode)) {
            table.load(sync);
            return true;
        }
        table.run(sync).wasRefused();
        assertThat(table.describe()).as("the table of a refused load").isEmpty();
        return false;
    }

    private static List<Map<String, String>> set(Column column, String value, List<Map<String, String>> rows) {
        return rows.stream()
                .<Map<String, String>>map(row -> {
                    Map<String, String> more = new HashMap<>(row);
                    more.put(column.name(), value);
                    return more;
                })
                .toList();
    }

    @Test
    void replace() {
        if (loadsIfItCan(
                WriteMode.REPLACE,
                table.sync(range(1, 6, "old"), WriteMode.REPLACE).with("splits", "3"))) {
            table.load(table.sync(range(5, 7, "new"), WriteMode.REPLACE));
            table.assertHas("after a replace", range(5, 7, "new"));

            table.load(table.sync(List.of(), WriteMode.REPLACE).with("allow-empty", "true"));
            table.assertHas("after a replace with no rows");
        }
    }

    @Test
    void replaceASlice() {
        if (loadsIfItCan(WriteMode.REPLACE_SLICE, slice("id < 10", range(1, 3, "kept")))) {
            table.load(slice("id >= 10", range(10, 12, "old")));
            table.load(slice("id >= 10", range(12, 13, "new")));
            table.assertHas("after one slice was replaced", range(1, 3, "kept"), range(12, 13, "new"));
        }
    }

    private Sync slice(String condition, List<Map<String, String>> rows) {
        return table.sync(rows, WriteMode.REPLACE).with("replace-where", condition);
    }

    @Test
    void append() {
        Sync sync = table.sync(table.source.withKey().with(range(1, 2, "a"), range(2, 2, "a")), WriteMode.APPEND);
        if (loadsIfItCan(WriteMode.APPEND, sync)) {
            table.load(sync);
            table.assertHas(
                    "after two appends", range(1, 2, "a"), range(1, 2, "a"), range(2, 2, "a"), range(2, 2, "a"));
        }
    }

    /** The engine leaves out the rows that come again, for a target that can append but cannot tell them itself. */
    @Test
    void appendByACursorWhoseReadsOverlap() {
        SampleTable log = table.source.withKey().withColumn(VERSION);
        List<Map<String, String>> first = set(VERSION, "1", range(1, 2, "a"));
        WriteMode needed = table.firstOf(WriteMode.APPEND_NEW).orElse(WriteMode.APPEND);
        Sync sync = table.sync(log.with(first), WriteMode.APPEND).with("cursor", VERSION.name());
        if (loadsIfItCan(needed, sync)) {
            List<Map<String, String>> late = set(VERSION, "1", range(2, 3, "a"));
            List<Map<String, String>> next = set(VERSION, "2", range(4, 4, "a"));
            MemorySource.table(log.with(first, late, next));
            table.load(sync);
            table.assertHas("after two reads that overlap", first, late, next);
        }
    }

    @Test
    void upsert() {
        if (loadsIfItCan(WriteMode.UPSERT, table.sync(range(1, 3, "old"), WriteMode.UPSERT))) {
            List<Map<String, String>> nulled = List.of(Map.of(SampleTable.ID, "2"));
            table.load(table.sync(table.source.with(nulled, range(3, 4, "new")), WriteMode.UPSERT));
            table.assertHas("after an upsert", range(1, 1, "old"), nulled, range(3, 4, "new"));
        }
    }

    @Test
    void applyChanges() {
        SampleTable log = table.source.withKey().withColumn(VERSION).withColumn(OPERATION);
        List<Map<String, String>> first = change(1, "I", range(1, 4, "old"));
        Sync sync = table.from(MemorySource.table(log.with(first)))
                .with(Map.of("cursor", VERSION.name(), "operation-column", OPERATION.name(), "key", SampleTable.ID));
        if (loadsIfItCan(WriteMode.CHANGES, sync)) {
            MemorySource.table(log.with(
                    change(2, "U", range(2, 3, "new")),
                    change(3, "D", range(3, 4, "gone")),
                    change(4, "I", range(4, 5, "new"))));
            table.load(sync);
            table.assertHas("after the changes", range(1, 1, "old"), range(2, 2, "new"), range(4, 5, "new"));
        }
    }

    private static List<Map<String, String>> change(int version, String operation, List<Map<String, String>> rows) {
        return set(OPERATION, operation, set(VERSION, Integer.toString(version), rows));
    }

    @Test
    void supersedeTheRowsOfAChangedFile() {
        SampleTable files = table.source.withKey().withColumn(ControlColumns.SOURCE_FILE);
        Sync sync = table.from(MemorySource.files(
                        files.with(inFile("a.csv", range(1, 2, "kept")), inFile("b.csv", range(3, 4, "old")))))
                .with("mode", "append");
        if (!loadsIfItCan(WriteMode.APPEND, sync)) {
            return;
        }
        MemorySource.files(files.with(inFile("b.csv", range(4, 5, "new"))));
        if (table.can(WriteMode.SUPERSEDE_FILES)) {
            table.load(sync);
            table.assertHas("after a file has changed", range(1, 2, "kept"), range(4, 5, "new"));
        } else {
            table.run(sync).wasRefused();
            table.assertHas("after the refusal", range(1, 2, "kept"), range(3, 4, "old"));
        }
    }

    private static List<Map<String, String>> inFile(String file, List<Map<String, String>> rows) {
        return set(ControlColumns.SOURCE_FILE, file, rows);
    }

    @Test
    void skipDuplicates() {
        Sync sync = table.sync(range(1, 2, "old"), WriteMode.APPEND).with("on-duplicate", "skip");
        if (table.capabilities().has(Feature.ON_DUPLICATE)) {
            table.load(sync);
            MemorySource.table(table.source.with(range(2, 3, "new")));
            assertThat(table.load(sync).counts().filtered()).as("rows filtered").isOne();
            table.assertHas("after a duplicate was skipped", range(1, 2, "old"), range(3, 3, "new"));
        } else {
            table.run(sync).wasRefused();
        }
    }

    @Test
    void runTheUsersSql() {
        Sync sync = table.sync(range(1, 3, "a"), table.anyMode()).with("post-sql", "delete from @table where id = 2");
        if (table.capabilities().has(Feature.SQL)) {
            table.load(sync);
            table.assertHas("after --post-sql", range(1, 1, "a"), range(3, 3, "a"));
        } else {
            table.run(sync).wasRefused();
        }
    }
}
