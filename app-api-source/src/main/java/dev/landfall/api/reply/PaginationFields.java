package dev.landfall.api.reply;

import dev.landfall.api.http.Reply;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.api.reply.Envelope.Field;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What a reply says of the pages beyond it: where the user's options point, or else in fields with the usual names. */
public final class PaginationFields {
    private static final String NONE = "none";
    static final String HEADER = "header:";
    private static final Pattern TOTAL = Pattern.compile(
            "total(count|size|records?|items?|elements|results|rows?|entries|num|number|hits|recordcount|itemcount)?"
                    + "|odatacount|recordstotal|numfound");
    private static final Pattern COUNT = Pattern.compile("count");
    private static final Pattern PAGES = Pattern.compile("totalpages?|pagecount|(num)?pages|lastpage");
    private static final Pattern SIZE = Pattern.compile("limit|perpage|pagesize|maxresults");
    private static final Pattern MORE = Pattern.compile(
            "(has)?more(results|records|items|data|pages?|itemsincollection)?|hasnext(page)?|istruncated"
                    + "|exceededtransferlimit");
    private static final Pattern LAST = Pattern.compile("(is)?last(page)?|endofstream");
    private static final Pattern NEXT = Pattern.compile(
            "(odata)?next(page|records)?(url|uri|link|href|cursor|token|continuationtoken|marker|offset|start|number|(max)?id|key)?");
    private static final Pattern CURSOR =
            Pattern.compile("endcursor|continuation(token)?|after|cursor|pagetoken|scrollid");
    private static final Pattern OFFSET = Pattern.compile("offset");

    private static final String ANY_PAGING = "%s page, offset, or cursor with %s and %s"
            .formatted(ApiOptions.PAGING, ApiOptions.PAGE_PARAM, ApiOptions.NEXT_PATH);

    private final Reply reply;
    private final JsonNode outline;
    private final Supplier<JsonNode> whole;
    private final Envelope envelope;
    private final Options options;

    /** A field that shows that there are more pages, and the options that would probably fetch them. */
    public record Hint(String field, String advice) {}

    PaginationFields(Reply reply, JsonNode outline, Supplier<JsonNode> whole, List<String> list, Options options) {
        this.reply = reply;
        this.outline = outline;
        this.whole = whole;
        this.envelope = new Envelope(outline, list);
        this.options = options;
    }

    /** Refuses a path that is malformed. */
    static void check(Options options) {
        for (Option<String> option : List.of(ApiOptions.NEXT_PATH, ApiOptions.TOTAL_PATH, ApiOptions.MORE_PATH)) {
            options.get(option)
                    .filter(path -> !path.startsWith(HEADER))
                    .ifPresent(path -> ValuePath.parse(option, path));
        }
    }

    /** The field that an option names, or else those that are found. */
    private Stream<Field> chosen(Option<String> option, Stream<Field> found) {
        return options.get(option)
                .map(path -> path.equals(NONE)
                        ? Stream.<Field>empty()
                        : path.startsWith(HEADER)
                                ? headers(path.substring(HEADER.length()).strip())
                                : Stream.of(new Field(
                                        path, "", ValuePath.parse(option, path).in(outline))))
                .orElse(found);
    }

    private Stream<Field> headers(String... names) {
        return Stream.of(names)
                .flatMap(name -> reply.header(name).stream()
                        .map(value -> new Field(HEADER + name, "", JsonNodeFactory.instance.stringNode(value))));
    }

    public Optional<Long> total() {
        return total(envelope.named(COUNT));
    }

    private Optional<Long> total(Stream<Field> counts) {
        Stream<Field> found = Stream.of(
                        headers(
                                "X-Total-Count",
                                "X-Total",
                                "Total-Count",
                                "X-WP-Total",
                                "X-Pagination-Total-Count",
                                "X-Total-Results"),
                        range(),
                        envelope.named(TOTAL),
                        counts)
                .flatMap(fields -> fields);
        return chosen(ApiOptions.TOTAL_PATH, found)
                .flatMap(PaginationFields::number)
                .findFirst();
    }

    /** Whether the total is only a "count", which is as often that of this page. */
    public boolean hasVagueTotal() {
        return total(Stream.empty()).isEmpty() && !hasEmptyNext();
    }

    private Stream<Field> pageCounts() {
        return Stream.concat(envelope.named(PAGES), headers("X-Total-Pages"));
    }

    /** Whether the reply says that there are more pages in all than this. */
    public boolean countsPagesBeyond(long page) {
        return pageCounts().flatMap(PaginationFields::number).anyMatch(pages -> pages > page);
    }

    /** As in {@code Content-Range: 0-24/250}. */
    private Stream<Field> range() {
        return reply.header("Content-Range").stream()
                .filter(range -> !range.startsWith("bytes"))
                .map(range -> new Field(
                        "", "", JsonNodeFactory.instance.stringNode(range.substring(range.indexOf('/') + 1))));
    }

    private static Stream<Long> number(Field field) {
        // Elasticsearch wraps its total in an object, and says "gte" if it has stopped counting there.
        long uncounted = text(field.value().path("relation")).equals("gte") ? 1 : 0;
        return Stream.of(text(field.value().isObject() ? field.value().path("value") : field.value()))
                .filter(text -> text.matches("\\d{1,18}"))
                .map(text -> Long.parseLong(text) + uncounted);
    }

    private static String text(JsonNode value) {
        return value.isValueNode() && !value.isNull() ? value.asString().strip() : "";
    }

    private Optional<Field> flag() {
        // A "last" of 1 is a page's number.
        Stream<Field> last = envelope.named(LAST)
                .filter(field ->
                        !field.name().startsWith("last") || field.value().isBoolean());
        return chosen(ApiOptions.MORE_PATH, Stream.concat(envelope.named(MORE), last))
                .filter(field -> text(field.value()).matches("(?i)true|false|yes|no|[01yn]"))
                .findFirst();
    }

    private static boolean meansMore(Field flag) {
        return text(flag.value()).matches("(?i)true|yes|[1y]")
                != LAST.matcher(flag.name()).matches();
    }

    public boolean saysMore() {
        return flag().filter(PaginationFields::meansMore).isPresent();
    }

    public boolean saysLast() {
        return flag().filter(flag -> !meansMore(flag)).isPresent();
    }

    public Optional<String> nextUrl() {
        return chosen(ApiOptions.NEXT_PATH, urls())
                .map(field -> link(field.value()))
                .filter(link -> !link.isEmpty() && !link.equals("false"))
                .findFirst()
                .or(() -> options.has(ApiOptions.NEXT_PATH) ? Optional.empty() : reply.nextLink());
    }

    private Stream<Field> urls() {
        return envelope.named(NEXT)
                .filter(field -> link(field.value()).matches("(?is)(https?://|/).*|[^?]*\\?.*=.*")
                        || (field.name().matches(".*(url|uri|link|href)")
                                && !link(field.value()).isEmpty()));
    }

    private static String link(JsonNode value) {
        return Stream.concat(
                        Stream.of(value),
                        Stream.of("href", "@href", "url", "uri", "link").map(value::path))
                .map(PaginationFields::text)
                .filter(link -> !link.isEmpty())
                .findFirst()
                .orElse("");
    }

    public Optional<JsonNode> nextCursor() {
        Stream<Field> found = Stream.concat(
                nextValues().filter(field -> !text(field.value()).matches("(?is)https?://.*")),
                // Where a "next" is there and empty, any other cursor is that of this page.
                hasEmptyNext() ? Stream.empty() : envelope.named(CURSOR));
        return chosen(ApiOptions.NEXT_PATH, found)
                .filter(field -> pointsOn(field) || (options.has(ApiOptions.NEXT_PATH) && hasContent(field.value())))
                .map(field -> field.value().isContainer()
                        ? ValuePath.parse(ApiOptions.NEXT_PATH, field.path()).in(whole.get())
                        : field.value())
                .findFirst();
    }

    private static boolean hasContent(JsonNode cursor) {
        return cursor.values().stream().anyMatch(part -> !text(part).isEmpty() || hasContent(part));
    }

    private boolean hasEmptyNext() {
        return envelope.named(NEXT)
                .anyMatch(field -> field.value().isNull()
                        || (field.value().isString() && text(field.value()).isEmpty()));
    }

    private Stream<Field> nextValues() {
        return Stream.of(
                        envelope.named(NEXT),
                        envelope.named(OFFSET)
                                .filter(field -> !text(field.value()).matches("-?\\d*")),
                        headers(
                                "X-Next-Page",
                                "X-Next-Cursor",
                                "X-Continuation-Token",
                                "X-Ms-Continuation",
                                "X-Ms-ContinuationToken"))
                .flatMap(fields -> fields)
                .filter(this::pointsOn);
    }

    private boolean pointsOn(Field field) {
        String text = text(field.value());
        return !text.matches("|true|false") && (!text.matches("0|-1") || saysMore());
    }

    /** Any plain sign of a further page, whatever paging the user has set. */
    public Optional<Hint> hint(boolean firstPage) {
        return Stream.of(
                        reply.nextLink().stream().map(link -> new Hint("Link header", ApiOptions.PAGING + " link")),
                        urls().map(field -> new Hint(field.path(), ApiOptions.PAGING + " next-url")),
                        nextValues().map(PaginationFields::cursorHint),
                        flag().filter(PaginationFields::meansMore).stream()
                                .map(field -> new Hint(field.path(), ANY_PAGING)),
                        pageCounts()
                                .filter(field -> firstPage && number(field).anyMatch(pages -> pages > 1))
                                .map(field -> new Hint(field.path(), ApiOptions.PAGING + " page")))
                .flatMap(hints -> hints)
                .findFirst();
    }

    /** What a last page may have too, and so counts only if the user has not said how the API pages. */
    public Optional<Hint> faintHint(long records) {
        if (showsEnd()) {
            return Optional.empty();
        }
        return Stream.concat(
                        envelope.named(CURSOR).filter(this::pointsOn).map(PaginationFields::cursorHint),
                        envelope.named(SIZE)
                                .filter(field -> number(field).anyMatch(size -> size == records))
                                .map(field -> new Hint(field.path(), ApiOptions.PAGING + " page or offset")))
                .findFirst();
    }

    /** Whether a first page has a place for the way on and nothing in it, or counts the pages. */
    private boolean showsEnd() {
        return hasEmptyNext()
                || pageCounts().flatMap(PaginationFields::number).findAny().isPresent()
                || chosen(ApiOptions.NEXT_PATH, Stream.empty())
                        .anyMatch(field ->
                                !field.value().isMissingNode() && !pointsOn(field) && !hasContent(field.value()));
    }

    /** Whether the user has said that no field tells of more pages, so that only the paging decides. */
    public boolean areIgnored() {
        return options.get(ApiOptions.MORE_PATH).equals(Optional.of(NONE));
    }

    /**
     * A value of any name that a first page has and that nothing explains, if the page looks full.
     *
     * @param asked the values in the request
     * @param anySize whether a value that is named or shaped like a cursor counts beside a short page too
     */
    public Optional<Hint> unexplained(long records, Set<String> asked, boolean anySize) {
        if (showsEnd() || areIgnored()) {
            return Optional.empty();
        }
        List<UnexplainedValues.Value> values = new UnexplainedValues(reply, envelope, records, asked)
                .find().stream()
                        .filter(value -> !options.has(ApiOptions.TOTAL_PATH)
                                || !FieldName.of(value.path()).suggestsCount())
                        .toList();
        String count = Long.toString(records);
        boolean stated = records > 1
                && (asked.contains(count)
                        || values.stream().anyMatch(value -> value.text().equals(count)));
        boolean full = (stated || isUsualPageSize(records))
                && (hasVagueTotal() || !total().equals(Optional.of(records)))
                && envelope.named(SIZE)
                        .flatMap(PaginationFields::number)
                        .noneMatch(size -> size > records && !asked.contains(size.toString()));
        return values.stream()
                .filter(value -> full || (anySize && (value.likelyCursor() || value.countsMore())))
                .min(Comparator.comparing(value -> !value.likelyCursor()))
                .map(value -> new Hint(
                        value.path(),
                        value.text().matches("(?i)true|false") || value.countsMore()
                                ? ANY_PAGING
                                : cursorAdvice(value.path())
                                        + (value.likelyCursor()
                                                ? ""
                                                : ", or " + ApiOptions.PAGING + " page, offset or next-url")));
    }

    /** Whether servers commonly cut their lists at this many records. */
    public static boolean isUsualPageSize(long records) {
        return records >= 10
                && (records % 10 == 0 || records % 25 == 0 || records == 15 || Long.bitCount(records) == 1);
    }

    private static Hint cursorHint(Field field) {
        return new Hint(field.path(), cursorAdvice(field.path()));
    }

    /** A shell would read the {@code $[} of a path inside double quotes. */
    private static String cursorAdvice(String path) {
        return "%s cursor %s %s %s NAME"
                .formatted(
                        ApiOptions.PAGING,
                        ApiOptions.NEXT_PATH,
                        "'" + path.replace('\'', '"') + "'",
                        ApiOptions.PAGE_PARAM);
    }
}
