package dev.landfall.filesystem;

import dev.landfall.connector.error.LandfallException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the errors of all stores, so that each failure is worded alike. */
final class Failures {
    private Failures() {}

    static LandfallException denied(String action, String place, @Nullable Throwable cause) {
        return of(
                LandfallException.Kind.USAGE,
                action,
                place,
                "permission denied. Grant it, or use another login",
                cause);
    }

    static LandfallException missing(String action, String place, @Nullable Throwable cause) {
        return failed(action, place, "it is not there, or no longer", cause);
    }

    static LandfallException failed(String action, String place, String reason, @Nullable Throwable cause) {
        return of(LandfallException.Kind.FAILED, action, place, reason, cause);
    }

    /** An upload's temporary file has gone. */
    static LandfallException overtaken(String place) {
        return of(LandfallException.Kind.ALREADY_RUNNING, "write", place, "another run has started to write it", null);
    }

    static LandfallException lost(String action, String place, Throwable cause) {
        return of(
                LandfallException.Kind.TRANSIENT,
                action,
                place,
                "the connection failed (" + reason(cause) + ")",
                cause);
    }

    static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    static String reason(Throwable failure) {
        Throwable root = root(failure);
        return root instanceof UnknownHostException || root instanceof UnresolvedAddressException
                ? "the host name is unknown"
                : Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    private static LandfallException of(
            LandfallException.Kind kind, String action, String place, String reason, @Nullable Throwable cause) {
        return new LandfallException(
                kind,
                "Cannot %s %s: %s.".formatted(action, place, reason.strip().replaceFirst("\\.$", "")),
                cause);
    }
}
