package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import java.util.List;
import java.util.Map;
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

    /** The commit that publishes a load can reach the target after its client has given up on it. */
    @Test
    void aLoadThatTurnsOutToBePublishedIsNotForgotten() {
        pair.sync().exits(0);
        Options options = Options.of(
                OptionCatalog.ALL, Map.of("target", List.of(pair.target().url())));
        TablePath table = new TablePath("ods", "s_t");
        try (ManagedTarget target = ManagedTarget.open(options, 1);
                Run run = target.ledger().startRun("s")) {
            run.claim(List.of(table), Map.of());
            run.forget(table, Long.parseLong(pair.target().value("select id from _landfall.loads")));
            assertThat(target.ledger().table(table).published()).isNotNull();
        }
    }
}
