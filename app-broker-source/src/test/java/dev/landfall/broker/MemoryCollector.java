package dev.landfall.broker;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps checkpoints, drops rows, and listens to nothing. */
public record MemoryCollector(Map<String, String> checkpoints) implements Collector, ChangeSource.Listener {
    public MemoryCollector() {
        this(new HashMap<>());
    }

    @Override
    public Optional<String> checkpoint(String name) {
        return Optional.ofNullable(checkpoints.get(name));
    }

    @Override
    public void send(ChangeBatch changeBatch) {}

    @Override
    public void commit(String name, String checkpoint) {
        checkpoints.put(name, checkpoint);
    }

    @Override
    public void abort() {}

    @Override
    public void notice(String text) {}

    @Override
    public void caughtUp(Instant asOf) {}

    @Override
    public void problem(@Nullable String why) {}
}
