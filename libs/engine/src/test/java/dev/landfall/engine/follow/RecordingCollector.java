package dev.landfall.engine.follow;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import java.util.List;
import java.util.Optional;

/** Adds what it is sent to a list, and has no checkpoints. */
record RecordingCollector(List<ChangeBatch> sent) implements Collector {
    @Override
    public void send(ChangeBatch changeBatch) {
        sent.add(changeBatch);
    }

    @Override
    public Optional<String> checkpoint(String name) {
        return Optional.empty();
    }

    @Override
    public void commit(String name, String checkpoint) {}

    @Override
    public void abort() {}
}
