package dev.landfall.engine.feed;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Increment;
import dev.landfall.core.source.RecordSource;
import dev.landfall.core.source.SourceTable;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitHints;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.SplitReader;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.FormatOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Option;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.Parsers;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.options.WriteOptions;
import dev.landfall.engine.plan.TableSelection;
import dev.landfall.engine.source.RecordConnector;
import dev.landfall.engine.source.RecordRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Polls a source of records, and sends each increment so that it lands whole. A table that fails stops no other. */
public final class IncrementFeed implements Feed {

    private static final Option<WriteOptions.Mode> MODE = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "replace sends a table whole each time it changes. Default: as in a sync.");

    private final Options options;
    private final RecordConnector connector;
    private final Endpoint endpoint;
    private final Map<TablePath, Long> sentWhole = new HashMap<>();
    private final Map<TablePath, List<String>> told = new HashMap<>();
    private boolean begun;

    public IncrementFeed(Options typed) {
        this.endpoint = EndpointOptions.SOURCE.resolve(typed);
        this.options = FormatOptions.withModelsTable(typed).with(CursorOptions.FOLLOW, List.of("true"));
        this.connector = Connector.serving(RecordConnector.class, endpoint)
                .orElseThrow(() -> LandfallException.usage("This app cannot read " + endpoint.scheme() + "://."));
    }

    /** The options of a stream app that runs this feed on a connector with these options of its own. */
    public static List<Option<?>> options(List<Option<?>> own) {
        return Stream.of(
                        EndpointOptions.SOURCE.all(),
                        own,
                        List.<Option<?>>of(
                                SyncOptions.NAME,
                                SyncOptions.KEY,
                                MODE,
                                CursorOptions.INTERVAL,
                                MappingOptions.DATE_FORMAT))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    @Override
    public void run(Outlet outlet, Listener listener) throws InterruptedException {
        sentWhole.clear();
        while (true) {
            try (RecordSource source = connector.open(endpoint, options)) {
                source.tellWaits(listener::notice);
                poll(source, outlet, listener);
            } catch (LandfallException e) {
                if (Outlet.Lost.caused(e) || (!begun && e.kind() == LandfallException.Kind.USAGE)) {
                    throw e;
                }
                listener.trouble(e.getMessage());
            }
            Thread.sleep(options.get(CursorOptions.INTERVAL)
                    .orElse(Duration.ofSeconds(5))
                    .toMillis());
        }
    }

    private void poll(RecordSource source, Outlet outlet, Listener listener) throws InterruptedException {
        Instant started = Instant.now();
        List<SourceTable> tables = TableSelection.of(options, source, missing -> {});
        List<LandfallException> failures = new ArrayList<>();
        Set<SourceName> polled = new HashSet<>();
        for (SourceTable table : tables) {
            List<String> notes;
            try {
                SourceName from = new SourceName(options.get(SyncOptions.NAME).orElseGet(source::name), table.path());
                notes = send(source, table, from, outlet);
                polled.add(from);
            } catch (RuntimeException e) {
                if (Outlet.Lost.caused(e)) {
                    throw e;
                } else if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                outlet.abort();
                failures.add(LandfallException.from(e));
                notes = List.of(LandfallException.from(e).getMessage());
            }
            List<String> before = requireNonNullElse(told.put(table.path(), notes), List.of());
            notes.stream()
                    .filter(note -> !before.contains(note))
                    .forEach(note -> listener.notice(table.path() + ": " + note));
        }
        if (!failures.isEmpty() && failures.size() == tables.size()) {
            throw failures.get(0);
        }
        begun = true;
        listener.trouble(failures.isEmpty() ? null : failures.get(0).getMessage());
        listener.polled(polled, started, failures.isEmpty());
    }

    private List<String> send(RecordSource source, SourceTable table, SourceName from, Outlet outlet) {
        String name = JsonMapper.shared().writeValueAsString(List.of(source.identity(), from));
        String before = outlet.checkpoint(name).orElse(null);
        Increment increment = source.next(table, before, null);
        if (increment.scope() != Increment.Scope.NOTHING) {
            SplitPlan splits = increment.split(new SplitHints(1, null, null));
            RecordRules.checkNotEmptying(increment, splits, options, () -> before != null);
            boolean whole = increment.scope() == Increment.Scope.WHOLE
                    && options.get(MODE).orElse(WriteOptions.Mode.REPLACE) == WriteOptions.Mode.REPLACE;
            Heading heading = new Heading(
                    from,
                    source.identity(),
                    RecordRules.keyed(increment.schema(), options),
                    whole ? Heading.Effect.SNAPSHOT : Heading.Effect.ROWS,
                    null,
                    null,
                    false);
            long digest = whole ? digest(increment, splits) : 0;
            if (!whole || !Objects.equals(sentWhole.remove(table.path()), digest)) {
                outlet.send(Arrival.mark(heading.superseding(increment.superseded()), Arrival.Piece.FIRST));
                each(increment, splits, batch -> outlet.send(new Arrival(heading, Arrival.Piece.MIDDLE, batch)));
                outlet.send(Arrival.mark(heading, Arrival.Piece.LAST));
                outlet.commit(name, increment.position());
                sentWhole.put(table.path(), digest);
                return increment.notes();
            }
            sentWhole.put(table.path(), digest);
        }
        if (before != null && !before.equals(increment.position())) {
            outlet.commit(name, increment.position());
        }
        return increment.notes();
    }

    private static long digest(Increment increment, SplitPlan splits) {
        SeenRows seen = new SeenRows(true);
        each(increment, splits, batch -> seen.add(batch, seen));
        return seen.digest();
    }

    /** In order, since the later of two rows with one key holds. */
    private static void each(Increment increment, SplitPlan splits, Consumer<RowBatch> action) {
        for (Split split : splits.splits()) {
            try (SplitReader reader = increment.open(split)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    action.accept(batch);
                }
            }
        }
    }
}
