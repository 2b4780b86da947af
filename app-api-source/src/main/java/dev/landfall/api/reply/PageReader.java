package dev.landfall.api.reply;

import dev.landfall.api.cursor.CursorProgress;
import dev.landfall.api.http.Client;
import dev.landfall.api.http.Reply;
import dev.landfall.api.http.Request;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.read.Outline;
import dev.landfall.formats.read.Readers;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import dev.landfall.formats.record.ReadSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Makes pages of the replies of one pull, and refuses a reply that is something else. */
public final class PageReader {
    private static final int START_BYTES = 1 << 16;

    private final Options options;
    private final ReadSettings told;
    private final Client client;
    private final PageInspector pageInspector;
    private final CursorProgress progress;
    private final ErrorDetector.@Nullable Success success;
    private ReplyProfile habits;
    private @Nullable String header;
    private int pages;
    private boolean rereading;

    /** A reply with a good status that is no page. Past the end of its list, an API may answer so. */
    public static final class Complaint extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Complaint(String message) {
            super(message);
        }

        public LandfallException failure() {
            return LandfallException.failed(String.valueOf(getMessage()));
        }
    }

    /** Refuses the options that are malformed. */
    public static void check(Options options) {
        PaginationFields.check(options);
        options.get(ApiOptions.SUCCESS).ifPresent(ErrorDetector.Success::parse);
    }

    public PageReader(Options options, ReadSettings told, ReplyProfile habits, Client client, CursorProgress progress) {
        this.progress = progress;
        this.options = options;
        this.told = told;
        this.client = client;
        this.pageInspector = new PageInspector(told, options, value -> {
            if (!rereading) {
                progress.value(value);
            }
        });
        this.success = options.get(ApiOptions.SUCCESS)
                .map(ErrorDetector.Success::parse)
                .orElse(null);
        boolean afresh = options.isOn(SyncOptions.TAKE_OVER) && !options.isOn(CursorOptions.FOLLOW);
        this.habits =
                !afresh && (told.format() == null || told.format() == habits.format()) ? habits : ReplyProfile.NONE;
    }

    public ReplyProfile habits() {
        return habits;
    }

    /** The user's settings, with the records' path that the replies have shown. */
    public ReadSettings settings() {
        return told.records() == null && habits.records() != null ? told.withRecords(habits.records()) : told;
    }

    public Page read(Reply reply) {
        String name = "Page " + (pages + 1) + " of " + reply;
        try {
            progress.page(reply.date());
            Page page = read(reply, name);
            pages++;
            return page;
        } catch (BadInput e) {
            throw new BadInput(client.quote(e.what())).in(name);
        } catch (CharacterCodingException e) {
            throw new BadInput(Readers.wrongBytes(told.charset(input(reply, name, Format.JSON)))).in(name);
        } catch (IOException e) {
            throw new BadInput("it is damaged or cut short").in(name);
        }
    }

    /** Reads a page that will not land, and so must not move the cursor. */
    public Page reread(Reply reply) {
        rereading = true;
        try {
            return read(reply);
        } finally {
            rereading = false;
        }
    }

    private Input input(Reply reply, String name, Format format) {
        return new Input(name, format, reply.opener(), told.encoding() == null ? Formats.charset(reply) : null);
    }

    private Page read(Reply reply, String name) throws IOException {
        String start = reply.start(START_BYTES, told.encoding()).replaceFirst("^[\\uFEFF\\s]+", "");
        Format expected = told.format() == null ? habits.format() : told.format();
        if (reply.status() == 202) {
            throw complaint(reply, "says that the result is not ready", "Try again later.");
        }
        if (start.isEmpty() && isShort(reply)) {
            if (pages > 0 && reply.status() != 204 && (expected == Format.JSON || expected == Format.XML)) {
                throw complaint(reply, "is blank, unlike the pages before it", "Try again later.");
            }
            return page(
                    reply,
                    input(reply, name, Format.JSON),
                    JsonNodeFactory.instance.missingNode(),
                    List.of(),
                    PageInspector.Count.NONE);
        }
        if (Formats.isWebPage(start)) {
            throw new Complaint(reply
                    + " answered with a web page, such as a login form, and no data. Check the URL and the login.");
        }
        Format seen = start.isEmpty() ? Format.JSON : Formats.of(reply, start).orElse(null);
        Format format = expected == null ? seen : expected;
        boolean structured = seen == Format.JSON || seen == Format.JSONL || seen == Format.XML;
        boolean fits = (format == Format.JSON || format == Format.JSONL)
                ? seen == Format.JSON || seen == Format.JSONL
                : format == Format.XML
                        ? seen == Format.XML
                        : format == Format.LINES
                                || (!structured
                                        && (seen != null
                                                || told.format() != null
                                                || start.strip().equals(header)
                                                || start.matches("[^\\n]*[,;\\t|]\\S.*")));
        if (format == null || !fits) {
            throw complaint(
                    reply,
                    expected == null ? "is in no known format" : "is not " + expected,
                    "If it is no error, give " + FormatOptions.FORMAT + ".");
        }
        Input input = input(reply, name, format);
        if (format == Format.JSON
                || format == Format.XML
                || (format == Format.JSONL && reply.mediaType().endsWith("/json"))) {
            Outline outline = Outline.of(input, told);
            if (format != Format.JSONL && !outline.several()) {
                return document(reply, input, outline);
            }
            if (!outline.several()) {
                judge(reply, outline.tree(), ErrorDetector.isError(outline.tree(), "", false));
            } else if (habits.records() != null) {
                throw complaint(reply, "goes on after its JSON has ended", "Try again later.");
            }
            input = input(reply, name, Format.JSONL);
        }
        return rows(reply, input, start.lines().findFirst().orElse(""));
    }

    /** A damaged body has no start either, but throws here. */
    private static boolean isShort(Reply reply) throws IOException {
        try (InputStream body = reply.opener().open()) {
            return body.readNBytes(START_BYTES).length < START_BYTES;
        }
    }

    private Page rows(Reply reply, Input input, String firstLine) throws IOException {
        boolean headed = (input.format() == Format.CSV || input.format() == Format.TSV)
                && !Objects.equals(told.rows().header(), 0);
        if (headed && header != null && !header.equals(firstLine)) {
            throw complaint(reply, "does not start with the header of the pages before it", "Try again later.");
        }
        header = firstLine;
        habits = habits.with(input.format(), null, List.of());
        return page(reply, input, JsonNodeFactory.instance.missingNode(), List.of(), pageInspector.take(input, told));
    }

    private Page document(Reply reply, Input input, Outline outline) throws IOException {
        JsonNode tree = outline.tree();
        boolean xml = input.format() == Format.XML;
        JsonNode top = xml ? tree.values().iterator().next() : tree;
        String path = settings().records();
        // A stored position may have the path "$" for a reply that only wraps its list.
        if (path == null
                || (told.records() == null
                        && path.equals("$")
                        && Lists.wrapped(tree).isPresent())) {
            judge(reply, tree, ErrorDetector.isError(tree, "", false) || ErrorDetector.isError(top, "", false));
            path = xml
                    ? Optional.of(outline.records().get())
                            .filter(found -> found.matches("/.+/[^*]+"))
                            .orElse(null)
                    : Lists.find(tree, reply).orElse(null);
        }
        List<String> steps = path == null
                ? Stream.concat(xml ? tree.propertyNames().stream() : Stream.empty(), Stream.of(""))
                        .toList()
                : Lists.steps(input.format(), path, tree);
        JsonNode list = new ValuePath(steps).in(tree);
        boolean empty = list.isMissingNode() || list.isNull() || (list.isArray() && list.isEmpty());
        String named = told.records() == null
                ? ""
                : steps.stream().skip(xml ? 1 : 0).findFirst().orElse("");
        judge(
                reply,
                tree,
                ErrorDetector.isError(top, named, empty)
                        || (xml && ErrorDetector.isError(tree, steps.isEmpty() ? "" : steps.get(0), empty)));
        if (!xml && !empty && !list.isArray() && (told.records() == null || !list.isObject())) {
            throw complaint(
                    reply,
                    "has no list at " + path,
                    "If it is no error, say where the records are with " + FormatOptions.RECORDS + ".");
        }
        Page blank = page(reply, input, tree, steps, PageInspector.Count.NONE);
        // Many APIs leave an empty list out. Such a reply has no field that the good ones lacked, as a message would
        // be.
        if (list.isMissingNode()
                && !(top.isObject()
                        ? habits.fields().containsAll(top.propertyNames())
                        : xml && top.asString("").isEmpty())
                && !blank.signs().total().equals(Optional.of(0L))
                && !(xml
                        && steps.size() > 2
                        && !new ValuePath(steps.subList(0, steps.size() - 1))
                                .in(tree)
                                .isMissingNode())) {
            throw complaint(
                    reply,
                    path == null ? "has no list of records" : "has no records at " + path,
                    "If it is no error, say where they are with %s; %s makes one row of it all."
                            .formatted(FormatOptions.RECORDS, xml ? "/*" : "$"));
        }
        habits = habits.with(input.format(), empty ? habits.records() : path, top.propertyNames());
        return empty ? blank : page(reply, input, tree, steps, pageInspector.take(input, settings()));
    }

    private void judge(Reply reply, JsonNode tree, boolean looksWrong) {
        if (success == null ? looksWrong : !success.isIn(tree)) {
            throw complaint(
                    reply,
                    "reports an error",
                    success == null
                            ? "If that is a good reply, say what marks one with " + ApiOptions.SUCCESS + "."
                            : "It lacks what " + ApiOptions.SUCCESS + " asks for.");
        }
    }

    private Page page(Reply reply, Input input, JsonNode tree, List<String> list, PageInspector.Count count) {
        // An error may come in the list's own form: as a line of JSON, a row of CSV, or a list of messages.
        if (!habits.columns().isEmpty()
                && !count.columns().isEmpty()
                && Collections.disjoint(habits.columns(), count.columns())) {
            throw complaint(
                    reply,
                    "has none of the fields that its records had before",
                    "If it is no error, run once with " + SyncOptions.TAKE_OVER + ".");
        }
        habits = habits.withColumns(count.columns());
        return new Page(
                reply,
                input,
                new PaginationFields(reply, tree, () -> whole(input, tree), list, options),
                count.records(),
                count.digest(),
                count.keys());
    }

    /** An outline shortens lists and texts, and has fractions as text. */
    private JsonNode whole(Input input, JsonNode outline) {
        if (input.format() != Format.JSON) {
            return outline;
        }
        try (InputStream body = input.opener().open()) {
            return Request.EXACT.readTree(
                    new String(body.readAllBytes(), told.charset(input)).replaceFirst("^\\uFEFF", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Complaint complaint(Reply reply, String what, String remedy) {
        String text = client.quote(reply.start(START_BYTES, told.encoding()));
        return new Complaint(
                "The reply of %s %s%s. %s".formatted(reply, what, text.isEmpty() ? "" : " (" + text + ")", remedy));
    }
}
