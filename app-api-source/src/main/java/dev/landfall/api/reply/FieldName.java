package dev.landfall.api.reply;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * What the words in the name of a field or a header suggest that it holds. A name that suggests nothing is not taken
 * for harmless, so a word that is missing here can cause a needless stop, but cannot hide a full page's cursor.
 *
 * @param words in lower case, with a space before and after each
 */
record FieldName(String words) {
    private static final Pattern CURSOR = Pattern.compile(
            "cursor|token|marker|continu|bookmark|scroll|resum|locator| next| after | paging state | last .*(key|id|seen) ");
    private static final Pattern PAGING = anyOf("page paging pagination offset limit skip range");
    private static final Pattern NO_PAGING = anyOf("""
            sync delta csrf xsrf auth access session security refresh retry rate ratelimit quota update prev previous
            speed""");
    private static final Pattern COUNT = anyOf(
            "count total size length len returned found num number nb n result record row item hit entries cnt dist");

    /** Such as nbHits or numberMatched, but not total_weight. */
    private static final Pattern WHOLE_COUNT = Pattern.compile(
            "(?=.* (total|matched|found|hits|available|remaining) )"
                    + "( (total|matched|found|hits|available|remaining|count|cnt|nb|num|number|of|(item|record|result|row)s?))+ ");

    private static final Pattern MORE = anyOf("more next truncated partial incomplete");
    private static final Pattern END = anyOf("done complete completed finished eof end last final");

    private static final Pattern IDENTIFIER = anyOf("""
            request req trace span correlation transaction log debug uuid guid etag hash checksum digest signature
            version revision name account user customer tenant org organization company project shop store server host
            node app""");

    private static final Pattern DESCRIPTIVE = anyOf("""
            status stat state code cod success succeeded ok error err errcode errmsg errno ret retcode warning message msg
            reason notice note api schema xmlns context type kind object format encoding charset namespace time
            timestamp ts date day month year period at asof updated modified created generated fetched published
            expires ttl took elapsed duration latency ms timed timezone tz zone utc title subtitle label description
            summary comment category author creator owner publisher provider source generator copyright license
            licence attribution credit disclaimer terms docs documentation help contact email link self url uri href
            first image icon logo language lang locale country region city currency base unit symbol interval latitude
            longitude lat lon elevation bbox crs query q search filter param parameter sort sorted order field column
            header facet aggregation env environment service method cache cached amount sum price balance average avg
            scanned shard score empty""");

    /** HTTP's own headers, and those of the servers, proxies and frameworks that stand before an API. */
    private static final Pattern TRANSPORT = anyOf("""
            content transfer connection keep accept allow age vary via pragma cookie location alt upgrade www strict
            policy options protection origin permitted permissions referrer expect report reporting nel p3p priority
            preference deprecation sunset robots ua dns download powered served runtime timer timing traceparent
            tracestate forwarded proxy upstream backend gateway edge cdn pop ray cf amz amzn azure goog envoy kong b3
            fastly akamai varnish vercel nf fly heroku github oauth aspnet odata ip""");

    static FieldName of(String name) {
        return new FieldName((" " + name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ") + " ")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", " "));
    }

    private static Pattern anyOf(String words) {
        return Pattern.compile(" (" + String.join("|", words.split("\\s+", -1)) + ")(s|id)? ");
    }

    private boolean has(Pattern pattern) {
        return pattern.matcher(words).find();
    }

    boolean isMissing() {
        return words.isBlank();
    }

    boolean suggestsCursor() {
        return has(CURSOR) && !has(NO_PAGING);
    }

    boolean suggestsPaging() {
        return (has(CURSOR) || has(PAGING)) && !has(NO_PAGING);
    }

    boolean suggestsCount() {
        return has(COUNT) && !suggestsPaging();
    }

    /** Whether a number of this name says that the list has more than a page's records. */
    boolean countsMoreThan(long records, long number) {
        return WHOLE_COUNT.matcher(words).matches() && number > (words.contains(" remaining ") ? 0 : records);
    }

    /** Whether a flag of this name is true while there are more pages. */
    boolean suggestsMore() {
        return has(MORE);
    }

    /** Whether a flag of this name is true on the last page. */
    boolean suggestsEnd() {
        return has(END);
    }

    /** Whether it is about the request, the server or the data, as a status, a time or a title is. */
    boolean isDescriptive() {
        return has(DESCRIPTIVE) || isIdentifier();
    }

    /** Whether an opaque value is to be expected under it, as under a request's id or a checksum. */
    boolean isIdentifier() {
        return has(IDENTIFIER) || has(NO_PAGING) || words.matches(" (id|self|first) ");
    }

    boolean isOfTransport() {
        return has(TRANSPORT);
    }
}
