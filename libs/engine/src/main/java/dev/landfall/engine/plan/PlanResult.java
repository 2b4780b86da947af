package dev.landfall.engine.plan;

import dev.landfall.ledger.Job;
import java.util.List;
import java.util.function.Supplier;

/** What a run is to do about one table. */
public sealed interface PlanResult permits TablePlan, PlanResult.Resuming, PlanResult.NothingNew {

    /** An interrupted load goes on if its finished splits prove unchanged, and otherwise starts over by the other plan. */
    record Resuming(TablePlan plan, Supplier<TablePlan> startOver) implements PlanResult {}

    /** Its source has nothing to load, though it may have a new position. */
    record NothingNew(Job job, String position, List<String> notes) implements PlanResult {}
}
