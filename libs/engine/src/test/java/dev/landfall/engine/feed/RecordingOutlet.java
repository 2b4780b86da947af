package dev.landfall.engine.feed;

import dev.landfall.engine.message.Arrival;
import java.util.List;
import java.util.Optional;

/** Adds what it is sent to a list, and has no checkpoints. */
record RecordingOutlet(List<Arrival> sent) implements Outlet {
    @Override
    public void send(Arrival arrival) {
        sent.add(arrival);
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
