package dev.landfall.reader;

import static dev.landfall.connector.error.LandfallException.Kind.TRANSIENT;
import static dev.landfall.reader.Fixture.batches;
import static dev.landfall.reader.Fixture.failure;
import static dev.landfall.reader.Fixture.rows;
import static dev.landfall.reader.Fixture.split;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.testkit.Await;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MySqlSnapshotTest {
    private static final String[] TABLES = {
        "create table t (id int primary key, v int)",
        "create table twin like t",
        "insert into t select seq, 0 from seq_1_to_90",
        "insert into twin select seq, 1 from seq_1_to_90"
    };

    private static List<Split> ranges(Fixture db, Scan read) {
        Await.until("the server is quiet", () -> {
            db.source().release();
            return split(read, 3).resumable();
        });
        return split(read, 3).splits();
    }

    @ParameterizedTest
    @EnumSource(names = {"CONNECTOR_J", "MARIADB_DRIVER"})
    void allSplitsSeeOneMomentAndHoldNoLockBetweenThem(Server server) {
        try (Fixture db = server.with(TABLES)) {
            List<List<String>> expected = db.database.rows("select * from t");
            Scan read = db.read("t");
            List<List<String>> found = new ArrayList<>();
            for (Split split : ranges(db, read)) {
                found.addAll(rows(batches(read, split)));
                db.database.execute(
                        "lock tables t write nowait", "update t set id = id + 100, v = v + 1", "unlock tables");
            }
            assertThat(found).isEqualTo(expected);

            db.source().release();
            assertThat(rows(batches(read, ranges(db, read).get(0))).get(0)).containsExactly("301", "3");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rename table t to old, twin to t
            truncate t
            alter table t modify v text
            drop table t
            """)
    void aTableThatIsReplacedBetweenSplitsMustBeReadAgain(String change) {
        try (Fixture db = Server.MARIADB_DRIVER.with(TABLES)) {
            Scan read = db.read("t");
            List<Split> splits = ranges(db, read);
            batches(read, splits.get(0));
            db.database.execute(change);

            failure(TRANSIENT, () -> batches(read, splits.get(1)));
        }
    }
}
