package dev.landfall.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.api.cursor.CursorParameter;
import dev.landfall.api.cursor.CursorProgress;
import dev.landfall.api.cursor.Watermark;
import dev.landfall.api.http.Client;
import dev.landfall.api.http.Request;
import dev.landfall.api.http.Spool;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.api.paging.Pager;
import dev.landfall.api.paging.Pull;
import dev.landfall.api.reply.PageReader;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.table.InputProfile;
import dev.landfall.formats.table.SchemaInference;
import dev.landfall.transform.TextColumns;
import dev.landfall.transform.Transforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An API's one list. Each increment is a pull of its pages, and can be read until the next is made. */
final class ApiSource implements Source {
    private static final int MOST_ATTEMPTS = 3;

    private final HttpUrl url;
    private final Request request;
    private final Client client;
    private final Options options;
    private final ReadSettings settings;
    private final @Nullable CursorParameter since;
    private volatile @Nullable Spool spool;

    ApiSource(HttpUrl url, Request request, Client client, Options options) {
        this.url = url;
        this.request = request;
        this.client = client;
        this.options = options;
        this.settings = FormatOptions.settings(options);
        this.since = CursorParameter.of(options).orElse(null);
        Pager.of(request, options);
        PageReader.check(options);
    }

    @Override
    public void reportWaitsTo(Consumer<String> notices) {
        client.tellWaits(notices);
    }

    /** What narrows the list is there as a digest, since it may hold a key that has an unusual name. */
    @Override
    public String identity() {
        String body = request.body();
        for (String secret : ApiOptions.BODY.secretsIn(body)) {
            body = body.replace(secret, "");
        }
        String narrowing = Stream.of(
                        url.withoutSecrets().parameters().stream().sorted(),
                        Stream.of(body, requireNonNullElse(settings.records(), "")),
                        options.all(ApiOptions.HEADER).stream()
                                .filter(header ->
                                        ApiOptions.HEADER.secretsIn(header).isEmpty())
                                .sorted())
                .flatMap(parts -> parts)
                .collect(joining("\n"));
        return request
                + (narrowing.isBlank()
                        ? ""
                        : " (query, body, headers and records "
                                + Digest.of(narrowing).substring(0, 12) + ")");
    }

    @Override
    public List<SourceTable> tables() {
        String name = Stream.of(url.path().split("/", -1))
                .map(part -> Endpoint.decode(part)
                        .replaceFirst("(?i)(\\.(jsonl?|ndjson|xml|[ct]sv|xlsx|txt|php|aspx?|gz))+$", ""))
                .filter(part -> !part.matches("(?i)v?[\\d\\p{Punct}\\s]*"))
                .reduce(url.host().replaceFirst(":\\d+$", ""), (earlier, later) -> later);
        return List.of(new SourceTable(
                new TablePath(
                        "", name.replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", "_").replaceAll("^_+|_+$", "")),
                SourceTable.Kind.TABLE));
    }

    @Override
    public Scan scan(SourceTable table, Selection selection, @Nullable String stored) {
        Position before = Position.parse(stored);
        boolean following = options.isOn(CursorOptions.FOLLOW);
        boolean whole = since == null || options.get(WriteOptions.MODE).equals(Optional.of(WriteOptions.Mode.REPLACE));
        String cursor = since == null ? "" : since.toString();
        String from = options.get(CursorOptions.START_FROM).orElse("");
        boolean goesOn = !whole
                && cursor.equals(before.cursor())
                && (from.isEmpty() || (following && from.equals(before.startedFrom())));
        Watermark mark = goesOn ? before.mark() : Watermark.NONE;
        Reading reading = read(before, mark);
        PageReader reader = reading.reader();
        Pages pages = reading.pages();

        List<String> notes = new ArrayList<>(reading.pull().notes());
        if (reading.pull().hasShifted()) {
            notes.add(
                    "The list changed while it was being paged. A record that was added or changed meanwhile comes with the next pull."
                            + (since == null ? "" : " The cursor stays where it was."));
        } else if (since != null && pages.records() > 0) {
            mark = reading.progress().reached();
        }
        boolean unchanged =
                following && stored != null && pages.digest() == before.digest() && cursor.equals(before.cursor());
        if (!whole && pages.records() == 0) {
            return Scan.nothing(table.path(), before.toJson(), notes);
        } else if (unchanged && (whole || goesOn)) {
            return Scan.nothing(
                    table.path(),
                    new Position(before.shape(), before.habits(), cursor, mark, from, before.digest()).toJson(),
                    notes);
        }
        SchemaInference inference = new SchemaInference(reader.settings(), table.path(), before.shape(), List.of())
                .keepingAsText(TextColumns.of(options, table.path(), before.shape(), selection.targetTable()))
                .allowingText(new Transforms(options).makesTextOf(table.path()));
        List<InputProfile> scans = pages.inputs().stream().map(inference::scan).toList();
        Watermark reached = mark;
        PulledRecords pulled = new PulledRecords(
                whole ? Scan.Scope.WHOLE : Scan.Scope.ADDED,
                pages,
                inference,
                scans,
                inference.layout(Map.of()),
                shape -> new Position(shape, reader.habits(), cursor, reached, from, pages.digest()).toJson(),
                notes);
        return pulled.layout().hasColumns()
                ? pulled
                : Scan.nothing(
                        table.path(),
                        before.toJson(),
                        List.of("The API has no records yet, so there is no table to make."));
    }

    private record Reading(Pull pull, PageReader reader, CursorProgress progress, Pages pages) {}

    /** Pulls every page, and starts again if a record has slipped between two of them. */
    private Reading read(Position before, Watermark mark) {
        String field = since == null ? "" : since.field();
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            CursorProgress progress =
                    new CursorProgress(field, options.all(SyncOptions.KEY).equals(List.of(field)), mark);
            PageReader reader = new PageReader(options, settings, before.habits(), client, progress);
            Pull pull = new Pull(
                    client, freshSpool(), reader, since == null ? request : since.narrow(request, mark), options);
            Pages pages = new Pages(request.toString());
            pull.run(pages::add);
            if (!pull.hasMissedARecord()) {
                return new Reading(pull, reader, progress, pages);
            }
        }
        throw client.giveUp(
                "%s changed while it was being paged, %s times in a row, so that records slipped between its pages. None have landed. Page by its links or cursors if it has any, or else ask for a fixed order and a larger %s.%s"
                        .formatted(
                                request,
                                MOST_ATTEMPTS,
                                ApiOptions.PAGE_SIZE,
                                options.has(SyncOptions.KEY)
                                        ? ""
                                        : " With " + SyncOptions.KEY
                                                + ", a record that only changes is not taken for another."));
    }

    private Spool freshSpool() {
        dropSpool();
        Spool fresh = new Spool();
        spool = fresh;
        return fresh;
    }

    private void dropSpool() {
        Spool last = spool;
        if (last != null) {
            last.close();
        }
    }

    @Override
    public void close() {
        client.close();
        dropSpool();
    }
}
