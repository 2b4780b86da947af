package dev.landfall.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.contract.BrokenTarget.Flaw;
import dev.landfall.contract.engine.Crash.Step;
import dev.landfall.contract.engine.Sync;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The suite can fail: each of these tests passes a sound target, and catches the same target with one flaw. */
class BrokenTargetsTest {
    static Stream<Arguments> flaws() {
        Consumer<TargetTable> values = table ->
                new TargetValueTests(table, (type, value) -> false).everyValueArrivesUnchangedOrItsRowIsRejected();
        return Stream.of(
                commits(
                        Flaw.REPEATS_A_COMMIT,
                        CommitTests::aRepeatedCommitChangesNothing,
                        "after a commit was repeated"),
                commits(
                        Flaw.KNOWS_ONLY_ITS_LAST_COMMIT,
                        tests -> tests.aStaleCommitChangesNothing(WriteMode.APPEND),
                        "after an earlier commit was repeated"),
                commits(
                        Flaw.KNOWS_COMMITS_BY_NUMBER,
                        CommitTests::aLostLedgerCausesNoDoubleLoadAndLosesNoRows,
                        "after a load with a new ledger"),
                commits(
                        Flaw.COMMITS_SPLIT_BY_SPLIT,
                        tests -> tests.aCrashIsFinishedByTheSameCommand(Step.INSIDE_COMMIT),
                        "INSIDE_COMMIT"),
                commits(
                        Flaw.SHOWS_STAGED_ROWS,
                        tests -> tests.aCrashIsFinishedByTheSameCommand(Step.STAGING),
                        "STAGING"),
                arguments(Flaw.ROUNDS_A_NUMBER, values, "'9007199254740993' became '9007199254740992'"),
                arguments(Flaw.TAKES_EMPTY_TEXT_FOR_NULL, values, "text '' became NULL"),
                arguments(Flaw.DROPS_A_ROW, values, "one for each row that did not arrive"));
    }

    private static Arguments commits(Flaw flaw, Consumer<CommitTests> test, String message) {
        return arguments(flaw, (Consumer<TargetTable>) table -> test.accept(new CommitTests(table)), message);
    }

    private static TargetTable tableWith(Flaw flaw) {
        Sync target = Sync.into(BrokenTarget.url(flaw));
        return new TargetTable(target, target::readBack);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("flaws")
    void aFlawIsCaught(Flaw flaw, Consumer<TargetTable> test, String message) {
        test.accept(tableWith(Flaw.NONE));

        assertThatThrownBy(() -> test.accept(tableWith(flaw)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(message);
    }
}
