package dev.landfall.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.Redaction;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Every secret that the API has been given, so that its own words can be shown without them. */
final class Secrets {
    private static final int LONGEST_QUOTE = 300;

    /** The longest first, since one may be a part of another. */
    private final Set<String> known =
            new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    synchronized String add(String secret) {
        if (!secret.isBlank()) {
            known.addAll(List.of(
                    secret, Address.encode(secret), URLEncoder.encode(secret, UTF_8), secret.replace("/", "\\/")));
        }
        return secret;
    }

    /** Short secrets count only as a whole text, since they turn up by chance within others. */
    synchronized boolean areIn(String text) {
        return known.stream().anyMatch(secret -> secret.length() < 8 ? text.equals(secret) : text.contains(secret));
    }

    /** A server's text, on one short line. */
    synchronized String quote(String text) {
        String safe = text;
        for (String secret : known) {
            safe = Redaction.of(safe, secret);
        }
        safe = safe.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
        return safe.length() > LONGEST_QUOTE ? safe.substring(0, LONGEST_QUOTE) + "..." : safe;
    }
}
