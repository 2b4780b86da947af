package dev.landfall.api.option;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Parsers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of a source that is an HTTP API. */
public final class ApiOptions {
    /** How a request is sent. */
    public enum Method {
        GET,
        POST
    }

    /** How the source's password proves who is asking. */
    public enum Auth {
        BASIC,
        BEARER,
        API_KEY,
        OAUTH2
    }

    /** How the page after this one is asked for. */
    public enum Paging {
        LINK,
        NEXT_URL,
        CURSOR,
        PAGE,
        OFFSET,
        NONE
    }

    /** Where the parameters that Landfall adds go. */
    public enum ParamsIn {
        QUERY,
        BODY
    }

    public static final Option<Method> METHOD = Option.one(
            "method", "METHOD", Parsers.choice(Method.class), "An API's GET or POST. Default: POST if it has a body.");

    public static final Option<String> BODY = Option.text("body", "BODY", "The request's body: JSON, XML or a form.")
            .withSecrets(ApiOptions::secretFields);

    public static final Option<String> BODY_FILE =
            Option.text("body-file", "FILE", "A file that holds the request's body.");
    public static final Option<String> HEADER = Option.many(
                    "header", "NAME:VALUE", Parsers::text, "A header of each request; repeatable.")
            .withSecrets(ApiOptions::secretHeader)
            .basic();
    public static final Option<String> HEADER_ENV = Option.many(
            "header-env",
            "NAME=VARIABLE",
            Parsers::text,
            "A header whose value an environment variable holds; repeatable.");
    public static final Option<String> HEADER_FILE =
            Option.many("header-file", "NAME=FILE", Parsers::text, "A header whose value a file holds; repeatable.");

    public static final Option<Auth> AUTH = Option.one(
                    "auth",
                    "KIND",
                    Parsers.choice(Auth.class),
                    "How an API gets the source's password: basic, bearer, api-key or oauth2. Default: basic with a user, else bearer.")
            .basic();
    public static final Option<String> API_KEY_HEADER = Option.text(
                    "api-key-header", "NAME", "Send the source's password in this header.")
            .withDefault("X-API-Key");
    public static final Option<String> API_KEY_PARAM =
            Option.text("api-key-param", "NAME", "Send the source's password in this parameter of the query.");
    public static final Option<String> TOKEN_URL = Option.text(
                    "token-url",
                    "URL",
                    "Where OAuth2 gives tokens. The source's user and password are the client's id and secret.")
            .withSecrets(ApiOptions::secretUrl);
    public static final Option<String> TOKEN_PARAM = Option.many(
                    "token-param",
                    "NAME=VALUE",
                    Parsers::text,
                    "What else a token is asked with, such as scope=read; repeatable.")
            .withSecrets(ApiOptions::secretFields);

    public static final Option<Paging> PAGING = Option.one(
                    "paging",
                    "KIND",
                    Parsers.choice(Paging.class),
                    "How an API's pages follow one another: link, next-url, cursor, page, offset or none. Default: link.")
            .basic();
    public static final Option<String> PAGE_PARAM =
            Option.text("page-param", "NAME", "The parameter that says which page. Default: page, offset or cursor.");
    public static final Option<String> LIMIT_PARAM = Option.text(
                    "limit-param", "NAME", "The parameter that says how many records a page has.")
            .withDefault("limit");
    public static final Option<Integer> PAGE_SIZE = Option.one(
            "page-size",
            "N",
            Parsers.between(0, 10_000_000),
            "The records to ask for in a page; 0 leaves it to the API. Default: 100 by page or offset, else 0.");
    public static final Option<Integer> FIRST_PAGE = Option.one(
            "first-page",
            "N",
            Parsers.between(0, 1),
            "The first page's number, or record's offset: 0 or 1. Default: 1, or 0.");
    public static final Option<ParamsIn> PARAMS_IN = Option.one(
            "params-in",
            "PLACE",
            Parsers.choice(ParamsIn.class),
            "Where the parameters of paging and of the cursor go: query or body. Default: a body of JSON or a form.");
    public static final Option<String> NEXT_PATH = Option.text(
            "next-path",
            "PATH",
            "Where a reply has the next page's URL or cursor: a path, or header:NAME. Default: by its name.");
    public static final Option<String> TOTAL_PATH = Option.text(
            "total-path",
            "PATH",
            "Where a reply says how many records there are in all, or none. Default: by its name.");
    public static final Option<String> MORE_PATH = Option.text(
            "more-path", "PATH", "Where a reply says whether there are more pages, or none. Default: by its name.");
    public static final Option<Integer> MAX_PAGES = Option.one(
                    "max-pages", "N", Parsers.between(1, 999_999_999), "Fail a pull that has more pages.")
            .withDefault("100000");
    public static final Option<Boolean> NO_RECHECK = Option.flag(
            "no-recheck", "Read numbered pages only once. A deletion during the pull may then hide another record.");
    public static final Option<String> SUCCESS = Option.text(
            "success",
            "PATH=VALUE",
            "What every good reply has, such as $.code=0. Default: none of the usual signs of an error.");

    public static final Option<String> CURSOR_PARAM = Option.text(
                    "cursor-param",
                    "NAME[=TEXT]",
                    "The parameter that tells an API where the cursor stands; TEXT has {cursor} in it. Needs --cursor and --key.")
            .basic();
    public static final Option<String> CURSOR_START = Option.text(
            "cursor-start", "VALUE", "Where an API's cursor stands before the first pull. Default: it is not sent.");
    public static final Option<String> CURSOR_FORMAT = Option.text(
            "cursor-format",
            "FORMAT",
            "How a time is sent: epoch, epoch-ms, or a pattern. Default: as the records have it.");

    public static final Option<Duration> REQUEST_TIMEOUT = Option.one(
                    "request-timeout",
                    "TIME",
                    Parsers::duration,
                    "How long an API may send nothing before it is asked again.")
            .withDefault("60s");
    public static final Option<Duration> MAX_WAIT = Option.one(
                    "max-wait",
                    "TIME",
                    Parsers::duration,
                    "The longest Retry-After that a run which must end waits for.")
            .withDefault("15m");

    public static final List<Option<?>> ALL = List.of(
            METHOD,
            BODY,
            BODY_FILE,
            HEADER,
            HEADER_ENV,
            HEADER_FILE,
            AUTH,
            API_KEY_HEADER,
            API_KEY_PARAM,
            TOKEN_URL,
            TOKEN_PARAM,
            PAGING,
            PAGE_PARAM,
            LIMIT_PARAM,
            PAGE_SIZE,
            FIRST_PAGE,
            PARAMS_IN,
            NEXT_PATH,
            TOTAL_PATH,
            MORE_PATH,
            MAX_PAGES,
            NO_RECHECK,
            SUCCESS,
            CURSOR_PARAM,
            CURSOR_START,
            CURSOR_FORMAT,
            REQUEST_TIMEOUT,
            MAX_WAIT);

    /** A name with its value, as JSON, XML and a form write them. */
    private static final Pattern FIELD = Pattern.compile(
            "\"([\\w.-]++)\"\\s*+:\\s*+\"([^\"]++)\"|<(?:\\w++:)?([\\w.-]++)[^<>]*+>([^<]++)|(?:^|&)([\\w.-]++)=([^&]++)");

    private ApiOptions() {}

    private static List<String> secretHeader(String header) {
        String[] parts = header.split("[:=]", 2);
        return parts.length < 2 || HttpUrl.isSecret(parts[0]) ? List.of(parts[parts.length - 1].strip()) : List.of();
    }

    private static List<String> secretUrl(String url) {
        return HttpUrl.is(url) && Endpoint.parse(Endpoint.Role.SOURCE, url).hasSecret() ? List.of(url) : List.of();
    }

    /** The values in a body or a parameter whose names say that they are secrets. */
    private static List<String> secretFields(String text) {
        List<String> secrets = new ArrayList<>();
        for (Matcher field = FIELD.matcher(text); field.find(); ) {
            int name = field.group(1) != null ? 1 : field.group(3) != null ? 3 : 5;
            // In a body, a key is most often half of a filter.
            if (HttpUrl.isSecret(field.group(name))
                    && !field.group(name).equalsIgnoreCase("key")
                    && !field.group(name + 1).isBlank()) {
                secrets.add(field.group(name + 1));
            }
        }
        return secrets;
    }
}
