package dev.landfall.contract;

import dev.landfall.contract.memory.MemoryTarget;

/** The sources' tests rely on this target. It also takes the engine's two-phase commit through every write mode. */
class MemoryTargetTest extends TargetContract {
    @Override
    protected String url() {
        return MemoryTarget.URL;
    }
}
