package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A run that is not a sync, such as a repair. It locks some tables, does its work, and records how the work ended. */
public record MaintenanceRun(ManagedTarget target, String name, Collection<TablePath> tables) {
    /** Runs work that has succeeded unless it throws. */
    public void run(Consumer<Run> work) {
        run(
                run -> {
                    work.accept(run);
                    return run;
                },
                done -> true);
    }

    public <T> T run(Function<Run, T> work, Predicate<T> succeeded) {
        try (Run run = target.ledger().startRun(name)) {
            T result;
            try {
                target.claim(run, tables, Map.of());
                result = work.apply(run);
            } catch (RuntimeException e) {
                try {
                    run.finish(false);
                } catch (LandfallException unrecorded) {
                    e.addSuppressed(unrecorded);
                }
                throw e;
            }
            run.finish(succeeded.test(result));
            return result;
        }
    }
}
