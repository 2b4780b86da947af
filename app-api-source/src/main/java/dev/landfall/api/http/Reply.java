package dev.landfall.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.record.Input;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpHeaders;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A whole reply.
 *
 * @param address where it came from, after any redirects
 * @param body as it was sent, so perhaps compressed
 */
public record Reply(Address address, int status, HttpHeaders headers, Spool.Slice body) {
    private static final Pattern LINK = Pattern.compile("<([^>]*+)>((?:[^,\"<]++|\"[^\"]*+\")*+)");
    private static final Pattern REL = Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"([^\"]*)\"|([^;\\s]+))");
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\";\\s]+)");

    public boolean isGood() {
        return status / 100 == 2;
    }

    public Optional<String> header(String name) {
        return headers.firstValue(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    public String mediaType() {
        return header("Content-Type").orElse("").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    public Optional<String> charset() {
        return header("Content-Type")
                .map(CHARSET::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1));
    }

    /** Gives the body, decompressed. It holds on to nothing else of the reply. */
    public Input.Opener opener() {
        Optional<String> coding =
                header("Content-Encoding").filter(name -> name.matches("(?i)br|deflate|zstd|compress"));
        if (coding.isPresent()) {
            throw LandfallException.failed(
                    "%s answered in %s, though it was asked for gzip or no compression.".formatted(this, coding.get()));
        }
        Spool.Slice bytes = body;
        return () -> Gzip.open(bytes);
    }

    /** No more than the first so many bytes of the body, as text. Empty if it is damaged. */
    public String start(int bytes, @Nullable Charset told) {
        try (InputStream text = Gzip.open(body)) {
            return new String(
                    text.readNBytes(bytes),
                    told == null
                            ? charset()
                                    .filter(Reply::isKnown)
                                    .map(Charset::forName)
                                    .orElse(UTF_8)
                            : told);
        } catch (IOException e) {
            return "";
        }
    }

    private static boolean isKnown(String charset) {
        return charset.matches("\\p{Alnum}[\\w.:+-]*") && Charset.isSupported(charset);
    }

    /** The target of the {@code Link} header whose relation is "next". */
    public Optional<String> nextLink() {
        for (Matcher link = LINK.matcher(String.join(",", headers.allValues("Link"))); link.find(); ) {
            Matcher rel = REL.matcher(link.group(2));
            if (rel.find() && requireNonNullElse(rel.group(1), rel.group(2)).matches("(?i)(.*\\s)?next(\\s.*)?")) {
                return Optional.of(link.group(1).strip());
            }
        }
        return Optional.empty();
    }

    /** When it was sent by the server's clock, or else the time now by ours. */
    public Instant date() {
        return header("Date").flatMap(Reply::moment).orElseGet(Instant::now);
    }

    /** How long the server wants to be left alone, if it says. */
    Optional<Duration> retryAfter() {
        return header("Retry-After")
                .flatMap(text -> text.matches("\\d{1,12}(\\.\\d+)?")
                        ? Optional.of(Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000)))
                        : moment(text).map(then -> Duration.between(date(), then)))
                .or(() -> header("X-RateLimit-Reset")
                        .filter(reset -> reset.matches("\\d{10}")
                                && header("X-RateLimit-Remaining").equals(Optional.of("0")))
                        .map(reset -> Duration.between(date(), Instant.ofEpochSecond(Long.parseLong(reset)))))
                .map(wait -> wait.isNegative() ? Duration.ZERO : wait);
    }

    private static Optional<Instant> moment(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
