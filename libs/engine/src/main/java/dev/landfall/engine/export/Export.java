package dev.landfall.engine.export;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.connector.util.Channels;
import dev.landfall.connector.util.RateLimit;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.plan.ExportPlanner;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.throttle.Throttle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sync whose target is files. It has no ledger: each file is written whole or not at all. One table's failure stops no other. */
public final class Export {
    /** How reports say that a table is written. */
    public static final String MODE = "export";

    private final Options options;
    private final Throttle throttle;
    private final Consumer<String> notices;
    private final long started = System.nanoTime();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile List<TableExport> tables = List.of();
    private volatile List<GoneTable> gone = List.of();
    private volatile @Nullable Source source;
    private volatile @Nullable LandfallException failure;
    private volatile @Nullable LandfallException stopReason;

    /** Checks the options, and connects to nothing. */
    public Export(Options typed, Consumer<String> notices) {
        this.options = ExportRules.settle(typed);
        this.notices = notices;
        this.throttle = new Throttle(RateLimit.of(options));
    }

    /** Plans, and changes nothing. */
    public List<TablePreview> preview() {
        try (Destination destination = destination();
                Source open = Sources.open(options)) {
            return assign(open, destination).stream().map(TableExport::preview).toList();
        }
    }

    public SyncReport run() {
        options.get(SyncOptions.TIMEOUT)
                .ifPresent(limit -> CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> stop("The run took longer than " + SyncOptions.TIMEOUT + " "
                                + options.typed(SyncOptions.TIMEOUT).get(0) + ".")));
        try (Destination destination = destination()) {
            String server;
            try (Source open = connect()) {
                server = open.identity();
                tables = assign(open, destination);
                gone = findGone(open, destination);
                write(tables);
            }
            for (int retry = 0; retry < options.get(SyncOptions.RETRIES).orElse(6) && awaitRetry(retry); retry++) {
                writeAgain(server);
            }
        } catch (RuntimeException e) {
            failure = Objects.requireNonNullElse(stopReason, LandfallException.from(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            source = null;
        }
        LandfallException reason = stopReason;
        if (reason != null) {
            interrupted().forEach(table -> table.fail(reason));
        }
        return report();
    }

    private Destination destination() {
        Endpoint target = EndpointOptions.TARGET.resolve(options);
        return Connectors.find(ExportConnector.class, target).open(target, options);
    }

    private Source connect() {
        Source open = Sources.open(options);
        source = open;
        return open;
    }

    private List<TableExport> assign(Source open, Destination destination) {
        List<SourceTable> selected = TableSelection.of(options, open);
        String prefix = options.get(SyncOptions.NAME).orElse(open.name());
        List<SourceName> names = selected.stream()
                .map(table -> new SourceName(prefix, table.path()))
                .toList();
        List<Destination.File> files = destination.files(names, open.identity());
        List<TableExport> all = IntStream.range(0, selected.size())
                .mapToObj(i -> new TableExport(selected.get(i), names.get(i), files.get(i), options))
                .toList();
        plan(open, all, all.size()).forEach(notices);
        return all;
    }

    /** The files that this run would have written, as runs before it did, had its source still had their tables. */
    private List<GoneTable> findGone(Source open, Destination destination) {
        if (options.has(SourceOptions.QUERY)) {
            return List.of();
        }
        // A run of other tables keeps a list of its own, so that it takes none of these for lost.
        String job = open.identity() + "\n" + open.name() + "\n"
                + Stream.of(SyncOptions.NAME, SyncOptions.TABLE, SourceOptions.MERGE)
                        .map(options::typed)
                        .toList();
        Map<SourceName, String> others = destination.others(
                tables.stream().map(table -> table.report().source()).toList(), job);
        Map<TablePath, SourceTable.Kind> listed = others.isEmpty() ? Map.of() : Sources.tableKinds(open);
        List<GoneTable> found = new ArrayList<>();
        others.forEach((table, file) -> {
            SourceTable.Kind kind = listed.get(table.table());
            if (kind != SourceTable.Kind.TABLE && TableSelection.covers(options, open, table.table())) {
                found.add(new GoneTable(table, new TablePath("", file), kind != null, true));
            }
        });
        return found;
    }

    /** Fails where a misspelt column would get into the files, and returns the warnings about other slips. */
    private List<String> plan(Source open, List<TableExport> due, int selected) {
        ExportPlanner planner = new ExportPlanner(options, open, selected);
        Channels.each(SyncOptions.channels(options), due, table -> table.plan(open, planner));
        return planner.unusedRules().check();
    }

    private void write(List<TableExport> due) {
        Channels.each(SyncOptions.channels(options), due, table -> table.write(throttle, this::checkNotStopped));
    }

    private void writeAgain(String server) {
        List<TableExport> due = interrupted();
        try (Source open = connect()) {
            if (!open.identity().equals(server)) {
                throw LandfallException.failed("The source's address now leads to another server.");
            }
            plan(open, due, tables.size());
            write(due);
        } catch (LandfallException e) {
            due.forEach(table -> table.fail(e));
        }
    }

    private List<TableExport> interrupted() {
        return tables.stream().filter(TableExport::isInterrupted).toList();
    }

    private boolean awaitRetry(int failures) throws InterruptedException {
        if (interrupted().isEmpty() || stopReason != null) {
            return false;
        }
        TableReport first = interrupted().get(0).report();
        Duration wait = Retry.OUTAGE.pauseAfter(failures);
        notices.accept("%s: %s Trying again in %s s.".formatted(first.target(), first.error(), wait.toSeconds()));
        return !stopped.await(wait.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Breaks the run off, from any thread. Files that are not yet published stay as they were. */
    public void stop(String why) {
        stopReason = LandfallException.retryable(why);
        stopped.countDown();
        Source open = source;
        if (open != null) {
            open.close();
        }
    }

    private void checkNotStopped() {
        LandfallException reason = stopReason;
        if (reason != null) {
            throw reason;
        }
    }

    /** How each table stands at this moment. Any thread may ask. */
    public List<TableProgress> progress() {
        return tables.stream().map(TableExport::progress).toList();
    }

    public SyncReport report() {
        return new SyncReport(
                null,
                tables.stream().map(TableExport::report).toList(),
                failure,
                Duration.ofNanos(System.nanoTime() - started),
                gone);
    }
}
