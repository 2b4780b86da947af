package dev.landfall.cdc.flow;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.connector.util.Retry;
import dev.landfall.transform.UnusedRules;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The change source that copies a database and then follows its change log.
 *
 * <p>For each connection it opens a {@link SourceLog}, reads the last {@link Checkpoint}, and runs a
 * {@link CaptureSession} from there. When the session fails, this class aborts what was not committed and connects
 * again. It stops if the log no longer reaches back to the checkpoint, or keeps failing at one position, unless the
 * user has asked for every table to be copied afresh.
 */
public final class Capture implements ChangeSource {
    private static final Retry RETRY = Retry.every(Duration.ofSeconds(1));
    private static final String EVERY_TABLE = "*";

    private final Options options;
    private final Supplier<SourceLog<?>> logs;
    private final MaskGuard maskGuard;
    private final Set<String> reported = new HashSet<>();
    private final RepeatedFailure failures = new RepeatedFailure();
    private List<String> recopy;
    private boolean begun;

    public Capture(Options options, Supplier<SourceLog<?>> logs) {
        this.options = options;
        this.logs = logs;
        this.maskGuard = new MaskGuard(options);
        this.recopy = options.all(CaptureOptions.RECOPY);
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        boolean afresh = false;
        boolean skippedFailure = false;
        Retry.Attempts attempts = RETRY.start();
        while (true) {
            try (SourceLog<?> log = logs.get()) {
                follow(log, collector, listener, afresh);
            } catch (SourceLog.Gap gap) {
                collector.abort();
                checkMayCopyAfresh(String.valueOf(gap.getMessage()), afresh, listener);
                afresh = true;
            } catch (LandfallException e) {
                if (Collector.Lost.caused(e) || (!begun && e.kind() != LandfallException.Kind.TRANSIENT)) {
                    throw e;
                }
                collector.abort();
                afresh = failures.hasRunOutOfTries();
                if (afresh) {
                    checkMayCopyAfresh(
                            "The capture has failed %s times at the same place in the source's log. %s Unless that is mended, the log cannot be read past that place."
                                    .formatted(RepeatedFailure.MOST_TRIES, e.getMessage()),
                            skippedFailure,
                            listener);
                    skippedFailure = true;
                    failures.forget();
                } else if (e.kind() == LandfallException.Kind.USAGE) {
                    listener.refused(e);
                } else {
                    listener.problem(e.getMessage());
                }
                attempts.awaitNext();
            }
        }
    }

    /** Stops the capture, unless the options ask for every table to be copied and that has not been tried. */
    private void checkMayCopyAfresh(String why, boolean tried, Listener listener) {
        if (tried || !options.all(CaptureOptions.RECOPY).contains(EVERY_TABLE)) {
            throw LandfallException.failed("%s Start once with %s '%s' to copy every table afresh."
                    .formatted(why, CaptureOptions.RECOPY, EVERY_TABLE));
        }
        listener.notice(why + " Every table is copied afresh.");
    }

    private <S extends LogSchema> void follow(SourceLog<S> log, Collector collector, Listener listener, boolean afresh)
            throws InterruptedException {
        log.check(notice -> {
            if (reported.add(notice)) {
                listener.notice(notice);
            }
        });
        Source source = log.source();
        String origin = source.identity();
        ChangeSender sender =
                new ChangeSender(collector, options.get(SyncOptions.NAME).orElseGet(source::name), origin);
        Checkpoint last = Checkpoint.read(collector).orElse(null);
        String startFrom = options.get(CursorOptions.START_FROM).orElse(null);
        boolean adopts = startFrom != null && (last == null || !startFrom.equals(last.startFrom()));
        if (last == null && (options.has(SyncOptions.TABLE) || options.has(SyncOptions.EXCLUDE_TABLE))) {
            // At the first start, a name that matches nothing is more likely misspelt than a table that is yet to be
            // created.
            TableSelection.of(options, source, missing -> {
                throw missing;
            });
        }
        if (!begun && (options.has(TransformOptions.TRANSFORM) || options.has(MappingOptions.EXCLUDE_COLUMN))) {
            List<SourceTable> chosen = CaptureSelection.of(options, source).chosenTables();
            List<TableSchema> earlier = Stream.ofNullable(last)
                    .flatMap(checkpoint -> checkpoint.states(log.logSchemaType()).stream())
                    .flatMap(state -> Stream.ofNullable(state.logSchema()))
                    .map(LogSchema::schema)
                    .toList();
            UnusedRules.checkExclusions(options, source, chosen, earlier).forEach(listener::notice);
        }
        if (last == null || afresh || adopts) {
            last = begin(log, sender, last, origin, adopts && !afresh ? startFrom : null);
        } else if (!last.origin().equals(origin)) {
            throw new SourceLog.Gap(
                    "This job has followed %s, not %s. If that is another source, give it its own %s; if it has taken the other's place, its position can be given with %s and %s."
                            .formatted(
                                    last.origin(),
                                    origin,
                                    SyncOptions.NAME,
                                    CursorOptions.START_FROM,
                                    SyncOptions.TAKE_OVER));
        }
        try (CaptureSession<S> session =
                new CaptureSession<>(options, maskGuard, log, sender, listener, failures, last)) {
            session.start(recopy);
            recopy = List.of();
            begun = true;
            session.run();
        }
    }

    /** Commits a new position, at which no table has been copied. */
    private <S extends LogSchema> Checkpoint begin(
            SourceLog<S> log,
            ChangeSender sender,
            @Nullable Checkpoint last,
            String origin,
            @Nullable String startFrom) {
        List<TableState<S>> states = last == null
                ? List.of()
                : last.states(log.logSchemaType()).stream()
                        .map(state -> new TableState<>(
                                state.path(),
                                state.logSchema(),
                                state.need() == TableState.Need.GONE ? state.need() : TableState.Need.COPY,
                                false,
                                null,
                                null,
                                state.provenance()))
                        .toList();
        Checkpoint first = new Checkpoint(
                last == null ? 1 : last.number() + 1,
                origin,
                log.begin(startFrom, last == null ? null : last.position()),
                options.get(CursorOptions.START_FROM).orElse(null),
                startFrom != null,
                last == null ? 0 : last.lastChange(),
                Checkpoint.pack(states));
        first.commit(sender);
        return first;
    }
}
