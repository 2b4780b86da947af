package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.TransformOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The secret of a keyed hash. */
final class HashKey {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec secret;

    private HashKey(String secret) {
        this.secret = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    }

    /** A wrong reference is not echoed, since it may be the key itself. */
    static HashKey of(String reference) {
        String secret = reference.startsWith("env:")
                ? System.getenv(reference.substring("env:".length()))
                : reference.startsWith("file:") ? read(reference.substring("file:".length())) : null;
        if (secret == null || secret.isEmpty()) {
            throw LandfallException.usage(
                    TransformOptions.TRANSFORM
                            + " hash has no key. After the column, write env:NAME for a variable that is set, or file:PATH for a file of text that can be read; never the key itself.");
        }
        return new HashKey(secret);
    }

    private static @Nullable String read(String file) {
        try {
            return Files.readString(Path.of(file)).replaceFirst("\\r?\\n\\z", "");
        } catch (IOException | InvalidPathException e) {
            return null;
        }
    }

    /** A hash function for one thread. */
    UnaryOperator<byte[]> hasher() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            return mac::doFinal;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Tells this key from another, and no more of it than any hashed value does. */
    String check() {
        return HexFormat.of().formatHex(hasher().apply("landfall key check".getBytes(UTF_8)), 0, 4);
    }
}
