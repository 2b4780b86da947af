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
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.engine.options.OptionRules;
import dev.landfall.engine.source.Sources;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.transform.Transforms;
import dev.landfall.transform.UnusedRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link ChangeSource} of any {@link SourceConnector}, by polling its tables one after another. The stream apps
 * for databases, files and APIs all run this class. A table that fails is reported once, and does not stop the others.
 */
public final class Poller implements ChangeSource {
    private final SourceConnector connector;
    private final boolean ownPosition;
    private final Options options;
    private final Transforms transforms;
    private final Set<String> missingTables = new HashSet<>();

    /**
     * Whether any poll has succeeded. Until then, a usage error is taken for a mistake in the options, and ends the
     * polling.
     */
    private boolean begun;

    /** Checks the options, and connects to nothing. */
    public Poller(Options typed) {
        this.connector = SourceConnector.of(typed);
        this.ownPosition = connector.capabilities().has(Feature.OWN_POSITION);
        if (ownPosition) {
            this.options = FormatOptions.withModelsTable(typed).with(CursorOptions.FOLLOW, List.of("true"));
        } else {
            OptionRules.settle(typed.with(CursorOptions.INTERVAL, List.of()));
            this.options = typed;
        }
        this.transforms = new Transforms(options);
    }

    @Override
    public boolean transformsAsItReads() {
        return !ownPosition;
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        try (Polls polls = new Polls(collector, listener)) {
            new PollLoop(options).run(polls::next);
        }
    }

    /** The polls that send to one collector. A new collector starts with no memory of what has been sent. */
    private final class Polls implements AutoCloseable {
        private final Collector collector;
        private final Listener listener;
        private final Map<TablePath, TablePoll> tables = new HashMap<>();
        private final Map<TablePath, RepeatFilter> notes = new HashMap<>();
        private @Nullable Source connected;

        Polls(Collector collector, Listener listener) {
            this.collector = collector;
            this.listener = listener;
        }

        PollLoop.Outcome next() throws InterruptedException {
            try {
                Source source = connected == null ? connect() : connected;
                List<LandfallException> failures = pollTables(source);
                // A database's connections are kept while they work. Files and APIs are opened afresh for each poll.
                if (ownPosition || failures.stream().anyMatch(Poller::isOutage)) {
                    close();
                }
                return PollLoop.Outcome.POLLED;
            } catch (LandfallException e) {
                if (Collector.Lost.caused(e) || (!begun && e.kind() == LandfallException.Kind.USAGE)) {
                    throw e;
                }
                close();
                listener.problem(e.getMessage());
                return isOutage(e) ? PollLoop.Outcome.OUTAGE : PollLoop.Outcome.POLLED;
            }
        }

        private Source connect() {
            Source source = ownPosition
                    ? connector.open(EndpointOptions.SOURCE.resolve(options), options)
                    : Sources.open(options);
            connected = source;
            source.reportWaitsTo(listener::notice);
            return source;
        }

        /** Returns the failures of single tables. If every table has failed, the first failure is thrown instead. */
        private List<LandfallException> pollTables(Source source) throws InterruptedException {
            Instant started = Instant.now();
            List<SourceTable> selected =
                    ownPosition ? TableSelection.of(options, source, notYetThere -> {}) : selectFromCatalog(source);
            String identity = source.identity();
            boolean several = selected.size() + missingTables.size() > 1;
            List<LandfallException> failures = new ArrayList<>();
            Set<SourceName> polled = new HashSet<>();
            for (SourceTable table : selected) {
                SourceName name = new SourceName(options.get(SyncOptions.NAME).orElseGet(source::name), table.path());
                poll(new TablePoll.Table(source, identity, table, name, several))
                        .ifPresentOrElse(failures::add, () -> polled.add(name));
            }
            if (polled.isEmpty() && !failures.isEmpty()) {
                throw failures.get(0);
            }
            begun = true;
            listener.problem(
                    ownPosition && !failures.isEmpty() ? failures.get(0).getMessage() : null);
            listener.polled(polled, started, failures.isEmpty());
            return failures;
        }

        /**
         * Selects the tables of a source that has a catalog, against which the options can be checked before any row is
         * sent.
         */
        private List<SourceTable> selectFromCatalog(Source source) {
            List<SourceTable> selected = TableSelection.of(options, source, missing -> {
                if (!begun) {
                    throw missing;
                } else if (missingTables.add(missing.getMessage())) {
                    listener.notice(missing.getMessage());
                }
            });
            if (!begun) {
                UnusedRules.checkExclusions(options, source, selected).forEach(listener::notice);
            }
            if (options.has(CursorOptions.CURSOR)) {
                source.stamp().ifPresent(stamp -> SameServerCheck.requireSame(options, collector, stamp));
            }
            return selected;
        }

        /** Polls one table, and returns its failure if it has one. */
        private Optional<LandfallException> poll(TablePoll.Table table) throws InterruptedException {
            TablePath path = table.listed().path();
            TablePoll poll = tables.computeIfAbsent(
                    path,
                    unused -> ownPosition
                            ? new IncrementPoll(options, collector)
                            : new CursorPoll(options, transforms, collector));
            RepeatFilter told = notes.computeIfAbsent(path, unused -> new RepeatFilter());
            try {
                told.onlyNew(poll.run(table)).forEach(listener::notice);
                return Optional.empty();
            } catch (RuntimeException e) {
                if (Collector.Lost.caused(e)) {
                    throw e;
                } else if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                collector.abort();
                LandfallException failure = LandfallException.from(e);
                told.onlyNew(List.of(path + ": " + failure.getMessage())).forEach(listener::notice);
                return Optional.of(failure);
            } finally {
                // A cursor's position is valid only for a snapshot that is taken after the position was found.
                table.source().release();
            }
        }

        /** Disconnects from the source. The next poll connects again. */
        @Override
        public void close() {
            Source source = connected;
            connected = null;
            if (source != null) {
                source.close();
            }
        }
    }

    private static boolean isOutage(LandfallException failure) {
        return failure.kind() == LandfallException.Kind.TRANSIENT;
    }
}
