package dev.landfall.contract;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.contract.engine.Sync;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/**
 * What every target must do. Extend this class and implement {@link #url}. The target's declared capabilities choose the
 * tests: it must do what it declares, and anything else must be refused before a row moves.
 *
 * <p>The environment variable {@code LANDFALL_URL_} followed by the subclass's simple name takes the place of {@link #url}.
 * The tests leave their tables behind, so that URL should lead to a scratch database.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class TargetContract {
    @SuppressWarnings("NullAway.Init")
    private String url;

    /** The URL of a target in which the tests may create tables. It is asked for once. */
    protected abstract String url() throws Exception;

    /** Further options for every sync, by their names without dashes. */
    protected Map<String, String> options() {
        return Map.of();
    }

    /**
     * Reads the rows that readers of a table can see. The default uses {@code Target.scan}. Override it if the target has
     * none, or to check the rows with a client that shares no code with the target.
     *
     * @return for each row, its values in their text form by the columns' names, with NULLs left out
     */
    protected List<Map<String, String>> read(String target, TableSchema table) throws Exception {
        return Sync.into(target).with(options()).readBack(table);
    }

    /** Whether a value is one of the target's documented exceptions, which it neither keeps nor rejects. The tests leave those out. */
    protected boolean isKnownToChange(DataType type, String value) {
        return false;
    }

    /** The schema changes that the connector declares, but refuses under this test's options. */
    protected Set<SchemaChange.Kind> refusedChanges() {
        return Set.of();
    }

    @BeforeAll
    void findTarget() throws Exception {
        url = ServerUrl.of(getClass(), this::url);
    }

    TargetTable newTable() {
        return new TargetTable(Sync.into(url).with(options()), table -> read(url, table));
    }

    @Nested
    class Values extends TargetValueTests {
        Values() {
            super(newTable(), TargetContract.this::isKnownToChange);
        }
    }

    @Nested
    class WriteModes extends WriteModeTests {
        WriteModes() {
            super(newTable());
        }
    }

    @Nested
    class SchemaChanges extends SchemaChangeTests {
        SchemaChanges() {
            super(newTable(), refusedChanges());
        }
    }

    @Nested
    class Commits extends CommitTests {
        Commits() {
            super(newTable());
        }
    }
}
