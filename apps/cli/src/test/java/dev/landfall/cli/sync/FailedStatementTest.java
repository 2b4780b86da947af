package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import org.junit.jupiter.api.Test;

/** What a run leaves behind when the target refuses one of its own statements. */
class FailedStatementTest {
    private final Pair pair =
            Pair.fromPostgres("create table t (id int primary key)", "insert into t select generate_series(1, 100)");

    private void refuse(String returned, String trigger) {
        pair.target()
                .execute(
                        "create function refuse() returns " + returned
                                + " language plpgsql as $$ begin raise 'Refused'; end $$",
                        trigger + " execute function refuse()");
    }

    @Test
    void aRunWhoseClaimFailsStillRecordsItsEnd() {
        pair.sync().exits(0);
        refuse("trigger", "create trigger refuse before update on _landfall.tables");
        Outcome failed = pair.sync().exits(1);
        assertThat(failed.out() + failed.err()).contains("Refused").doesNotContain("could not be recorded");
        assertThat(pair.target().column("select succeeded from _landfall.runs order by id"))
                .containsExactly("t", "f");
    }

    /** A run may freeze just before that drop, and make it when it wakes. */
    @Test
    void noRunResumesALoadWhoseStagingTableAnotherHasSetOutToDrop() {
        String[] options = {"--splits", "2", "--post-sql", "delete from later"};
        refuse("event_trigger", "create event trigger refuse on ddl_command_start when tag in ('DROP TABLE')");
        pair.sync(options).exits(2);
        assertThat(pair.stagingTables()).isOne();
        pair.target().execute("drop event trigger refuse", "create table later (id int)");
        assertThat(pair.sync(options).exits(0).out()).contains("Started over");
        pair.assertEqual("t", "id");
    }
}
