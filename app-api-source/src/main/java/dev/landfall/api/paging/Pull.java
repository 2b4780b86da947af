package dev.landfall.api.paging;

import dev.landfall.api.http.Client;
import dev.landfall.api.http.Reply;
import dev.landfall.api.http.Request;
import dev.landfall.api.http.Spool;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.api.reply.Page;
import dev.landfall.api.reply.PageReader;
import dev.landfall.api.reply.PaginationFields;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One walk through an API's pages. It gives every page once, or fails. */
public final class Pull {
    private static final int MOST_EMPTY_PAGES = 100;
    private static final Set<Integer> PAST_THE_END = Set.of(400, 404, 416, 422);

    private final Client client;
    private final Spool spool;
    private final PageReader reader;
    private final Options options;
    private final Pager pager;
    private final Request base;
    private final int limit;
    private final RecordCounter counter = new RecordCounter();
    private final Boundaries boundaries = new Boundaries();
    private final List<String> notes = new ArrayList<>();
    private long lastDigest;
    private boolean morePromised;
    private int pages;

    public Pull(Client client, Spool spool, PageReader reader, Request request, Options options) {
        this.client = client;
        this.spool = spool;
        this.reader = reader;
        this.options = options;
        this.pager = Pager.of(request, options);
        String name = options.value(ApiOptions.LIMIT_PARAM);
        Optional<Integer> typed =
                request.parameter(name).filter(text -> text.matches("\\d{1,9}")).map(Integer::valueOf);
        this.limit = options.get(ApiOptions.PAGE_SIZE)
                .or(() -> typed)
                .orElse(isCounted() || options.has(ApiOptions.LIMIT_PARAM) ? 100 : 0);
        this.base = limit == 0 || typed.equals(Optional.of(limit))
                ? request
                : request.with(name, Integer.toString(limit), true);
    }

    private boolean isCounted() {
        return pager instanceof Pager.ByNumber;
    }

    private boolean isKeyed() {
        return options.has(SyncOptions.KEY);
    }

    private boolean isPagingSet() {
        return options.has(ApiOptions.PAGING) || options.has(ApiOptions.NEXT_PATH);
    }

    /** Hands over each page that has records. */
    public void run(Consumer<Page> taker) {
        int empty = 0;
        Request request = pager.first(base);
        while (true) {
            Page page = fetch(request);
            if (page == null) {
                break;
            }
            if (counter.hasHad(page)) {
                checkRepeat(page);
                break;
            }
            take(request, page, taker);
            Optional<Request> next = page.signs().saysLast() ? Optional.empty() : pager.next(request, page);
            if (next.isEmpty()) {
                checkLast(page);
                break;
            }
            empty = page.records() == 0 ? empty + 1 : 0;
            if (isCounted() ? counter.isSurelyOver() : empty > 0 && leadsNowhere(request, next.get(), page)) {
                break;
            }
            if (empty > MOST_EMPTY_PAGES) {
                throw failure("has given %s empty pages in a row, each pointing to another. Choose another %s."
                        .formatted(MOST_EMPTY_PAGES, ApiOptions.PAGING));
            }
            request = next.get();
        }
        if (pager instanceof Pager.ByNumber counted && counted.guessed() && !counter.hasReachedTotal()) {
            tryPageZero(counted, taker);
        }
        if (!isKeyed() && counter.repeats() > 0) {
            throw client.giveUp(
                    "%s gave %s on two pages, so none have landed. Its list changed meanwhile, has no fixed order, or counts from another start (%s). Try again, or give %s and %s upsert, which land each once; if the list does hold records that are alike, another %s."
                            .formatted(
                                    base,
                                    Plurals.counted(counter.repeats(), "record"),
                                    ApiOptions.FIRST_PAGE,
                                    SyncOptions.KEY,
                                    WriteOptions.MODE,
                                    ApiOptions.PAGE_SIZE));
        }
        if (counter.fallsShort() && !(pager instanceof Pager.Single)) {
            throw client.giveUp(
                    "%s says that it has %s records, but its pages gave %s, so none have landed. %s If that total is not the records', give %s none."
                            .formatted(
                                    base,
                                    counter.total(),
                                    counter.distinct(),
                                    pages == 1 && !isPagingSet()
                                            ? "Say how it pages, such as %1$s page or offset, or give %1$s none for this page alone."
                                                    .formatted(ApiOptions.PAGING)
                                            : "Check the paging; if the API caps a list, ask for less at a time.",
                                    ApiOptions.TOTAL_PATH));
        }
    }

    /** Null if the API's answer is its way of saying that the list has ended. */
    private @Nullable Page fetch(Request request) {
        boolean mayBeOver =
                isCounted() && pages > 0 && !morePromised && (counter.hasReachedTotal() || counter.endsShort(limit));
        Reply reply = client.fetch(request, spool);
        if (!reply.isGood()) {
            if (mayBeOver && PAST_THE_END.contains(reply.status())) {
                return null;
            }
            throw client.refusal(reply);
        }
        try {
            return reader.read(reply);
        } catch (PageReader.Complaint e) {
            if (mayBeOver && counter.hasReachedTotal() && counter.endsShort(limit)) {
                return null;
            }
            throw e.failure();
        }
    }

    private void take(Request request, Page page, Consumer<Page> taker) {
        int most = options.value(ApiOptions.MAX_PAGES);
        if (++pages > most && page.records() > 0) {
            throw failure("goes on after %s pages. Raise %s or %s."
                    .formatted(most, ApiOptions.PAGE_SIZE, ApiOptions.MAX_PAGES));
        }
        counter.add(page, isCounted() || !isKeyed());
        if (!isKeyed() && page.keys().size() < page.records()) {
            counter.allowTwins();
        }
        morePromised = page.signs().saysMore() || page.signs().countsPagesBeyond(pages);
        if (page.records() > 0) {
            if (pager instanceof Pager.ByNumber counted) {
                boundaries.add(counted.numberOf(request), page);
            }
            lastDigest = page.digest();
            taker.accept(page);
        }
    }

    private boolean leadsNowhere(Request request, Request next, Page page) {
        return !page.signs().saysMore() && (next.equals(request) || counter.hasReachedTotal());
    }

    /** A server may repeat its last page for any later one. It does the same when it ignores the parameter. */
    private void checkRepeat(Page page) {
        if (page.signs().saysLast()
                || counter.fallsShort()
                || (counter.hasReachedTotal() && counter.records() != limit)) {
            return;
        }
        long size = page.records();
        boolean onlyPage = size == counter.records();
        boolean looksFull = size == limit
                || (PaginationFields.isUsualPageSize(size) && !page.signs().areIgnored());
        boolean pointsOn = !isCounted()
                || page.signs().hint(true).isPresent()
                || page.signs().unexplained(size, base.values(), true).isPresent();
        if (page.signs().saysMore()
                || (morePromised && isCounted())
                || (onlyPage && (looksFull || pointsOn) && !counter.hasReachedTotal())) {
            throw failure(
                    "gave the same page twice, and seems to have more. Name the parameter that it pages by with %s. If %s records are all that it has, give a larger %s and %s none."
                            .formatted(
                                    ApiOptions.PAGE_PARAM,
                                    counter.records(),
                                    ApiOptions.PAGE_SIZE,
                                    ApiOptions.MORE_PATH));
        }
        if (!isCounted() && page.digest() != lastDigest && !counter.hasReachedTotal()) {
            throw failure("pages in a circle: page %s is an earlier one again. Check %s."
                    .formatted(pages + 1, ApiOptions.PAGING));
        }
        if (onlyPage && !counter.hasReachedTotal()) {
            notes.add(
                    "The second page repeats the first, which is taken for the only one. If it is not, name the parameter that the API pages by with "
                            + ApiOptions.PAGE_PARAM + ".");
        }
    }

    private void checkLast(Page page) {
        if (pager instanceof Pager.Single || page.signs().saysLast()) {
            return;
        }
        boolean unpaged = pages == 1 && !isPagingSet();
        // Some APIs call the count of one page its total.
        boolean complete = counter.hasReachedTotal() && !(unpaged && PaginationFields.isUsualPageSize(page.records()));
        // A server that filters a page after it has cut it can send an empty one with a way on.
        boolean mayGoOn = page.records() > 0 || unpaged;
        Optional<PaginationFields.Hint> hint = page.signs()
                .hint(pages == 1)
                .or(() -> unpaged && !complete && page.records() > 0
                        ? page.signs().faintHint(page.records())
                        : Optional.empty())
                .filter(found -> page.signs().saysMore() || (!isCounted() && mayGoOn && !counter.isSurelyOver()));
        if (hint.isPresent()) {
            throw failure(
                    "has more pages, as its %s shows, but %s, so none have landed. Try %s; or %s none, for this page alone."
                            .formatted(
                                    hint.get().field(),
                                    isPagingSet() ? "this paging finds no way to the next" : "no paging is set",
                                    hint.get().advice(),
                                    ApiOptions.PAGING));
        }
        if (pages == 1 && mayGoOn && !complete && !counter.fallsShort()) {
            checkOnly(page);
        }
    }

    /** No list of names covers every API, so the only page must have nothing that could lead to a second. */
    private void checkOnly(Page page) {
        Optional<PaginationFields.Hint> value = page.signs().unexplained(page.records(), base.values(), !isPagingSet());
        if (value.isPresent()) {
            throw failure(
                    "may have more pages, so none have landed: beside its %s it has %s, which could lead to the next. If it pages, try %s. If %s, give %s none."
                            .formatted(
                                    Plurals.counted(page.records(), "record"),
                                    value.get().field(),
                                    value.get().advice(),
                                    isPagingSet() ? "the paging is right as it is" : "it has only one page",
                                    isPagingSet() ? ApiOptions.MORE_PATH : ApiOptions.PAGING));
        }
        if (isPagingSet()) {
            notes.add("The first reply points to no other, and is taken for the only one. If it is not, give "
                    + ApiOptions.NEXT_PATH + ".");
        }
    }

    /** Starting at 1 would silently skip the first page of an API that counts from 0. */
    private void tryPageZero(Pager.ByNumber counted, Consumer<Page> taker) {
        Reply reply = client.probe(counted.at(base, 0), spool);
        Page page;
        try {
            page = reply.isGood() ? reader.read(reply) : null;
        } catch (PageReader.Complaint e) {
            return;
        }
        if (page == null || page.records() == 0 || counter.hasHad(page)) {
            return;
        }
        if (counter.records() > 0
                && page.signs()
                        .total()
                        .filter(total -> total == counter.distinct() + page.records())
                        .isEmpty()) {
            throw failure("has other records on page 0 than on page 1. Say where its pages start: %s 0, or 1."
                    .formatted(ApiOptions.FIRST_PAGE));
        }
        take(counted.at(base, 0), page, taker);
    }

    /** Whether a second reading of numbered pages shows a record that slipped between two of them during the first. */
    public boolean hasMissedARecord() {
        if (!(pager instanceof Pager.ByNumber counted)) {
            return false;
        } else if (options.isOn(ApiOptions.NO_RECHECK)) {
            return counter.hasShrunk();
        }
        return boundaries.hideARecord(limit, number -> reread(counted.at(base, number)));
    }

    /** Null if the list has become too short to have this page. */
    private @Nullable Page reread(Request request) {
        try (Spool scratch = new Spool()) {
            Reply reply = client.fetch(request, scratch);
            if (PAST_THE_END.contains(reply.status())) {
                return null;
            } else if (!reply.isGood()) {
                throw client.refusal(reply);
            }
            return reader.reread(reply);
        } catch (PageReader.Complaint e) {
            throw e.failure();
        }
    }

    private LandfallException failure(String what) {
        return LandfallException.failed(base + " " + what);
    }

    /** Whether a record may have moved to a page that had been read already, as one does when it is changed. */
    public boolean hasShifted() {
        return isCounted() && counter.hasShifted();
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }
}
