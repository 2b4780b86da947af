package dev.landfall.engine.follow;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.engine.plan.TableSelection;
import dev.landfall.engine.plan.UnusedRules;
import dev.landfall.engine.source.Sources;
import dev.landfall.transform.Transforms;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Polls a source's tables one after another. A table that fails is told of once, and stops no other. */
public final class Poller implements ChangeSource {
    private final Options options;
    private final Set<String> gone = new HashSet<>();
    private final Transforms transforms;
    private boolean begun;

    public Poller(Options options) {
        OptionRules.settle(options.with(CursorOptions.INTERVAL, List.of()));
        EndpointOptions.SOURCE.resolve(options);
        this.options = options;
        this.transforms = new Transforms(options);
    }

    @Override
    public boolean transformsAsItReads() {
        return true;
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        Map<TablePath, TablePoll> tables = new HashMap<>();
        while (true) {
            try (Source source = Sources.open(options)) {
                while (poll(source, collector, tables, listener)) {
                    pause();
                }
            } catch (LandfallException e) {
                if (Collector.Lost.caused(e) || (!begun && e.kind() == LandfallException.Kind.USAGE)) {
                    throw e;
                }
                listener.trouble(e.getMessage());
            }
            pause();
        }
    }

    private void pause() throws InterruptedException {
        Thread.sleep(options.get(CursorOptions.INTERVAL)
                .orElse(Duration.ofSeconds(5))
                .toMillis());
    }

    /** Tells whether the connections are worth keeping. */
    private boolean poll(Source source, Collector collector, Map<TablePath, TablePoll> tables, Listener listener)
            throws InterruptedException {
        Instant started = Instant.now();
        List<SourceTable> selected = TableSelection.of(options, source, missing -> {
            if (!begun) {
                throw missing;
            } else if (gone.add(missing.getMessage())) {
                listener.notice(missing.getMessage());
            }
        });
        if (!begun) {
            UnusedRules.checkExclusions(options, source, selected).forEach(listener::notice);
        }
        String identity = source.identity();
        if (options.has(CursorOptions.CURSOR)) {
            source.stamp().ifPresent(stamp -> ServerCheck.requireSame(options, collector, stamp));
        }
        List<LandfallException> failures = new ArrayList<>();
        Set<SourceName> polled = new HashSet<>();
        for (SourceTable table : selected) {
            TablePoll poll = tables.computeIfAbsent(
                    table.path(), path -> new TablePoll(options, transforms, collector, listener));
            try {
                poll.run(source, identity, table, selected.size() + gone.size() > 1);
                polled.add(new SourceName(options.get(SyncOptions.NAME).orElseGet(source::name), table.path()));
            } catch (RuntimeException e) {
                if (Collector.Lost.caused(e)) {
                    throw e;
                } else if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                collector.abort();
                LandfallException failure = LandfallException.from(e);
                failures.add(failure);
                poll.tell(List.of(table.path() + " cannot be read. " + failure.getMessage()));
            } finally {
                // A cursor's position holds only for a snapshot that is taken after it.
                source.release();
            }
        }
        if (!failures.isEmpty() && failures.size() == selected.size()) {
            throw failures.get(0);
        }
        begun = true;
        listener.trouble(null);
        listener.polled(polled, started, failures.isEmpty());
        return failures.stream().noneMatch(failure -> failure.kind() == LandfallException.Kind.TRANSIENT);
    }
}
