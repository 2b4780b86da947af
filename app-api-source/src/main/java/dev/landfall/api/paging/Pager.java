package dev.landfall.api.paging;

import static java.util.stream.Collectors.joining;

import dev.landfall.api.http.Request;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.api.option.ApiOptions.Paging;
import dev.landfall.api.reply.Page;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says how each page is asked for. It keeps no state. */
public sealed interface Pager {
    static Pager of(Request request, Options options) {
        Paging paging = options.get(ApiOptions.PAGING)
                .orElse(
                        options.has(ApiOptions.NEXT_PATH) && options.has(ApiOptions.PAGE_PARAM)
                                ? Paging.CURSOR
                                : Paging.LINK);
        only(options, ApiOptions.PAGE_PARAM, paging, Paging.CURSOR, Paging.PAGE, Paging.OFFSET);
        only(options, ApiOptions.FIRST_PAGE, paging, Paging.PAGE, Paging.OFFSET);
        only(options, ApiOptions.NEXT_PATH, paging, Paging.NEXT_URL, Paging.CURSOR);
        String name = options.get(ApiOptions.PAGE_PARAM).orElse(Parsers.word(paging));
        return switch (paging) {
            case LINK -> new ByLink();
            case NEXT_URL -> new ByUrl();
            case CURSOR -> new ByCursor(name);
            case NONE -> new Single();
            case PAGE, OFFSET -> {
                Optional<Long> given = options.get(ApiOptions.FIRST_PAGE)
                        .map(Long::valueOf)
                        .or(() -> request.parameter(name)
                                .filter(typed -> typed.matches("\\d{1,18}"))
                                .map(Long::valueOf));
                boolean pages = paging == Paging.PAGE;
                yield new ByNumber(name, pages, given.orElse(pages ? 1L : 0L), pages && given.isEmpty());
            }
        };
    }

    private static void only(Options options, Option<?> option, Paging chosen, Paging... fitting) {
        if (options.has(option) && !List.of(fitting).contains(chosen)) {
            throw LandfallException.usage("%s needs %s %s."
                    .formatted(
                            option,
                            ApiOptions.PAGING,
                            Stream.of(fitting).map(Parsers::word).collect(joining(" or "))));
        }
    }

    default Request first(Request request) {
        return request;
    }

    /** What to ask after this request has given this page, if the page points on. */
    Optional<Request> next(Request request, Page page);

    /** The user wants one reply, whatever it says of others. */
    record Single() implements Pager {
        @Override
        public Optional<Request> next(Request request, Page page) {
            return Optional.empty();
        }
    }

    /** The {@code Link} header has the next page's URL. */
    record ByLink() implements Pager {
        @Override
        public Optional<Request> next(Request request, Page page) {
            return page.reply().nextLink().map(page.reply().address()::resolve).map(request::at);
        }
    }

    /** The reply has the next page's URL. */
    record ByUrl() implements Pager {
        @Override
        public Optional<Request> next(Request request, Page page) {
            return page.signs().nextUrl().map(page.reply().address()::resolve).map(request::at);
        }
    }

    /** The reply has a value to send back. */
    record ByCursor(String parameter) implements Pager {
        @Override
        public Optional<Request> next(Request request, Page page) {
            return page.signs().nextCursor().map(cursor -> request.with(parameter, cursor));
        }
    }

    /**
     * Pages or records are counted. An offset goes by the records that came, since a server may cap or ignore the limit.
     *
     * @param guessed whether nothing has said that the pages start at 1
     */
    record ByNumber(String parameter, boolean pages, long start, boolean guessed) implements Pager {
        @Override
        public Request first(Request request) {
            return at(request, start);
        }

        Request at(Request request, long number) {
            return request.with(parameter, Long.toString(number), true);
        }

        long numberOf(Request request) {
            return Long.parseLong(request.parameter(parameter).orElseThrow());
        }

        @Override
        public Optional<Request> next(Request request, Page page) {
            long number = numberOf(request);
            boolean goesOn = page.records() > 0
                    || (pages && (page.signs().saysMore() || page.signs().countsPagesBeyond(number)));
            return goesOn ? Optional.of(at(request, number + (pages ? 1 : page.records()))) : Optional.empty();
        }
    }
}
