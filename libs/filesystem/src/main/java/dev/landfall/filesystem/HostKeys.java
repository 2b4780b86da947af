package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;

/** The keys by which an SFTP server may prove who it is. No other is ever accepted, and none is ever learnt. */
final class HostKeys {
    static final String HOST_KEY = "host-key";
    static final String KNOWN_HOSTS = "known-hosts";

    private final StoreUrl url;
    private final String origin;
    private final Set<String> trusted = new HashSet<>();
    private final Set<String> revoked = new HashSet<>();

    HostKeys(StoreUrl url, int port) {
        this.url = url;
        Optional<List<String>> given = url.setting(HOST_KEY, HostKeys::fingerprints);
        if (given.isPresent()) {
            origin = HOST_KEY + "= in the URL";
            trusted.addAll(given.get());
            return;
        }
        Path file = url.file(KNOWN_HOSTS).orElseGet(() -> Path.of(LocalStore.withHome("~/.ssh/known_hosts")));
        origin = file.toString();
        try {
            for (String line :
                    Files.exists(file) ? Files.readAllLines(file, StandardCharsets.ISO_8859_1) : List.<String>of()) {
                read(line, port);
            }
        } catch (IOException e) {
            throw LandfallException.usage(
                    "Cannot read " + file + ". Name another with " + KNOWN_HOSTS + "= in the URL.");
        }
    }

    private static List<String> fingerprints(String text) {
        List<String> each = List.of(text.replace("=", "").split(",", -1));
        if (!each.stream().allMatch(one -> one.matches("SHA256:[A-Za-z0-9+/]{43}"))) {
            throw new IllegalArgumentException("a fingerprint as ssh-keygen -l shows it, SHA256: and 43 characters");
        }
        return each;
    }

    private void read(String line, int port) {
        try {
            KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(line);
            if (entry == null || !entry.isHostMatch(url.address().toLowerCase(Locale.ROOT), port)) {
                return;
            }
            PublicKey key = entry.getKeyEntry().resolvePublicKey(null, PublicKeyEntryResolver.FAILING);
            if (entry.getMarker() == null) {
                trusted.add(KeyUtils.getFingerPrint(key));
            } else if (entry.getMarker().equals("revoked")) {
                revoked.add(KeyUtils.getFingerPrint(key));
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // As with ssh, a line that cannot be read vouches for nothing and spoils no other.
        }
    }

    boolean accepts(PublicKey key) {
        String fingerprint = KeyUtils.getFingerPrint(key);
        return trusted.contains(fingerprint) && !revoked.contains(fingerprint);
    }

    boolean isEmpty() {
        return trusted.isEmpty();
    }

    LandfallException refusal(PublicKey key) {
        String fingerprint = KeyUtils.getFingerPrint(key);
        if (revoked.contains(fingerprint)) {
            return LandfallException.usage(
                    "The host key of %s, %s, is revoked in %s.".formatted(url.host(), fingerprint, origin));
        }
        return LandfallException.usage(
                "The host key of %s is %s (%s), %s. If the server's owner confirms it, put %s=%s in the %s's URL."
                        .formatted(
                                url.host(),
                                fingerprint,
                                KeyUtils.getKeyType(key),
                                trusted.isEmpty()
                                        ? "which is not in " + origin
                                        : "not the one that " + origin + " gives. Someone may be posing as the server",
                                (url.settings().isEmpty() ? "?" : url.settings().containsKey(HOST_KEY) ? "" : "&")
                                        + HOST_KEY,
                                fingerprint,
                                url.endpoint().role()));
    }
}
