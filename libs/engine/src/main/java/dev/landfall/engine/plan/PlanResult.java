package dev.landfall.engine.plan;

import dev.landfall.ledger.Job;
import java.util.List;
import java.util.function.Supplier;

/**
 * What a run is to do about one table: load it by a {@link TablePlan}, try to resume it, or only record that nothing is
 * new. {@link TablePlanner#plan} returns it.
 */
public sealed interface PlanResult permits TablePlan, PlanResult.Resuming, PlanResult.NothingNew {

    /**
     * An interrupted load goes on by {@code plan} if its finished splits prove unchanged. Otherwise it starts over by
     * the other plan.
     */
    record Resuming(TablePlan plan, Supplier<TablePlan> startOver) implements PlanResult {}

    /** The source has nothing to load, though it may have a new position. */
    record NothingNew(Job job, String position, List<String> notes) implements PlanResult {}
}
