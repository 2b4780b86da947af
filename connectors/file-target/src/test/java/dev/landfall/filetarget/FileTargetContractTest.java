package dev.landfall.filetarget;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.contract.TargetContract;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** A table that is replaced is one file here, and a table that is added to is a folder. */
class FileTargetContractTest {
    @TempDir
    private static Path folder;

    private abstract static class Format extends TargetContract {
        private final Map<String, String> options;

        Format(Map<String, String> options) {
            this.options = options;
        }

        @Override
        protected String url() {
            return folder.resolve(getClass().getSimpleName()) + "/";
        }

        @Override
        protected Map<String, String> options() {
            return options;
        }
    }

    @Nested
    class Csv extends Format {
        Csv() {
            super(Map.of("target-format", "csv"));
        }
    }

    /** With a size to roll at, a table that is replaced is a folder too. */
    @Nested
    class TsvInFolders extends Format {
        TsvInFolders() {
            super(Map.of("target-format", "tsv", "roll-size", "1MB"));
        }
    }

    @Nested
    class JsonLines extends Format {
        JsonLines() {
            super(Map.of("target-format", "jsonl"));
        }

        /** JSON has only one null. */
        @Override
        protected boolean isKnownToChange(DataType type, String value) {
            return value.equals("null");
        }
    }

    @Nested
    class Parquet extends Format {
        Parquet() {
            super(Map.of("target-format", "parquet"));
        }

        /** The files of a table must agree on their types. */
        @Override
        protected Set<SchemaChange.Kind> refusedChanges() {
            return Set.of(SchemaChange.Kind.WIDEN_COLUMN);
        }
    }

    @Nested
    class Xlsx extends Format {
        Xlsx() {
            super(Map.of("target-format", "xlsx"));
        }
    }
}
