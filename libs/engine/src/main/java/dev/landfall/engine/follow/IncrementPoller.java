package dev.landfall.engine.follow;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.engine.plan.TableSelection;
import dev.landfall.engine.source.RecordRules;
import dev.landfall.formats.option.FormatOptions;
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
public final class IncrementPoller implements ChangeSource {

    private static final Option<WriteOptions.Mode> MODE = Option.one(
            "mode",
            "MODE",
            Parsers.choice(WriteOptions.Mode.class),
            "replace sends a table whole each time it changes. Default: as in a sync.");

    private final Options options;
    private final SourceConnector connector;
    private final Endpoint endpoint;
    private final Map<TablePath, Long> sentWhole = new HashMap<>();
    private final Map<TablePath, List<String>> told = new HashMap<>();
    private boolean begun;

    public IncrementPoller(Options typed) {
        this.endpoint = EndpointOptions.SOURCE.resolve(typed);
        this.options = FormatOptions.withModelsTable(typed).with(CursorOptions.FOLLOW, List.of("true"));
        this.connector = Connectors.serving(SourceConnector.class, endpoint)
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
    public void run(Collector collector, Listener listener) throws InterruptedException {
        sentWhole.clear();
        while (true) {
            try (Source source = connector.open(endpoint, options)) {
                source.reportWaitsTo(listener::notice);
                poll(source, collector, listener);
            } catch (LandfallException e) {
                if (Collector.Lost.caused(e) || (!begun && e.kind() == LandfallException.Kind.USAGE)) {
                    throw e;
                }
                listener.trouble(e.getMessage());
            }
            Thread.sleep(options.get(CursorOptions.INTERVAL)
                    .orElse(Duration.ofSeconds(5))
                    .toMillis());
        }
    }

    private void poll(Source source, Collector collector, Listener listener) throws InterruptedException {
        Instant started = Instant.now();
        List<SourceTable> tables = TableSelection.of(options, source, missing -> {});
        List<LandfallException> failures = new ArrayList<>();
        Set<SourceName> polled = new HashSet<>();
        for (SourceTable table : tables) {
            List<String> notes;
            try {
                SourceName from = new SourceName(options.get(SyncOptions.NAME).orElseGet(source::name), table.path());
                notes = send(source, table, from, collector);
                polled.add(from);
            } catch (RuntimeException e) {
                if (Collector.Lost.caused(e)) {
                    throw e;
                } else if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                collector.abort();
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

    private List<String> send(Source source, SourceTable table, SourceName from, Collector collector) {
        String name = JsonMapper.shared().writeValueAsString(List.of(source.identity(), from));
        String before = collector.checkpoint(name).orElse(null);
        Scan increment = source.scan(table, Selection.ALL, before);
        if (increment.scope() != Scan.Scope.NOTHING) {
            SplitPlan splits = increment.split(new SplitHints(1, null, null));
            RecordRules.checkNotEmptying(increment, splits, options, () -> before != null);
            boolean whole = increment.scope() == Scan.Scope.WHOLE
                    && options.get(MODE).orElse(WriteOptions.Mode.REPLACE) == WriteOptions.Mode.REPLACE;
            BatchHeader header = new BatchHeader(
                    from,
                    source.identity(),
                    RecordRules.keyed(increment.schema(), options),
                    whole ? BatchHeader.Effect.SNAPSHOT : BatchHeader.Effect.ROWS,
                    null,
                    null,
                    false);
            long digest = whole ? digest(increment, splits) : 0;
            if (!whole || !Objects.equals(sentWhole.remove(table.path()), digest)) {
                collector.send(ChangeBatch.mark(header.superseding(increment.superseded()), ChangeBatch.Piece.FIRST));
                each(
                        increment,
                        splits,
                        batch -> collector.send(new ChangeBatch(header, ChangeBatch.Piece.MIDDLE, batch)));
                collector.send(ChangeBatch.mark(header, ChangeBatch.Piece.LAST));
                collector.commit(name, increment.position());
                sentWhole.put(table.path(), digest);
                return increment.notes();
            }
            sentWhole.put(table.path(), digest);
        }
        if (before != null && !before.equals(increment.position())) {
            collector.commit(name, increment.position());
        }
        return increment.notes();
    }

    private static long digest(Scan increment, SplitPlan splits) {
        SeenRows seen = new SeenRows(true);
        each(increment, splits, batch -> seen.add(batch, seen));
        return seen.digest();
    }

    /** In order, since the later of two rows with one key holds. */
    private static void each(Scan increment, SplitPlan splits, Consumer<RowBatch> action) {
        for (Split split : splits.splits()) {
            try (SplitReader reader = increment.open(split)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    action.accept(batch);
                }
            }
        }
    }
}
