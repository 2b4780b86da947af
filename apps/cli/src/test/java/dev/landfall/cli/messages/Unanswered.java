package dev.landfall.cli.messages;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A change source whose commits can take and yet fail, as when the connection is lost before the target's answer. */
record Unanswered(ChangeSource changeSource, AtomicBoolean next) implements ChangeSource {
    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        changeSource.run(
                new Collector() {
                    @Override
                    public Optional<String> checkpoint(String name) {
                        return collector.checkpoint(name);
                    }

                    @Override
                    public void send(ChangeBatch changeBatch) {
                        collector.send(changeBatch);
                    }

                    @Override
                    public void commit(String name, String checkpoint) {
                        collector.commit(name, checkpoint);
                        if (next.getAndSet(false)) {
                            throw new Lost(LandfallException.retryable("No answer."));
                        }
                    }

                    @Override
                    public void abort() {
                        collector.abort();
                    }
                },
                listener);
    }

    @Override
    public boolean finish() {
        return changeSource.finish();
    }

    @Override
    public void close() {
        changeSource.close();
    }
}
