package dev.landfall.connector.error;

import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show as it is: it names the cause and the remedy, and holds no secret. */
public final class LandfallException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What went wrong, as far as it decides what happens next. */
    public enum Kind {
        /** Trying again as things stand would fail again. */
        FAILED(1),
        /** A lost connection, a restart, a deadlock or a table changing under a read: worth trying again. */
        TRANSIENT(1),
        /** A change to the table's model waits for someone's decision. */
        HELD(1),
        /** An option, login, privilege or name is wrong. */
        USAGE(2),
        REJECT_LIMIT(3),
        ALREADY_RUNNING(4);

        private final int exitCode;

        Kind(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }
    }

    private final Kind kind;

    public LandfallException(Kind kind, String message, @Nullable Throwable cause) {
        // A URL that was typed in the wrong place comes back as the name of a file or as a wrong value.
        super(Redaction.ofUrls(message), cause);
        this.kind = kind;
    }

    public static LandfallException usage(String message) {
        return new LandfallException(Kind.USAGE, message, null);
    }

    public static LandfallException failed(String message) {
        return new LandfallException(Kind.FAILED, message, null);
    }

    public static LandfallException retryable(String message) {
        return new LandfallException(Kind.TRANSIENT, message, null);
    }

    /** The failure itself if it is one of ours, otherwise one that describes it. */
    public static LandfallException from(Throwable failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof OutOfMemoryError) {
                return new LandfallException(
                        Kind.FAILED,
                        "A row does not fit in memory. Use fewer --channels, or more: LANDFALL_JAVA_OPTS=-Xmx4g.",
                        failure);
            }
        }
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof LandfallException ours) {
                return ours;
            }
        }
        return new LandfallException(Kind.FAILED, "Unexpected error: " + failure, failure);
    }

    /** This failure as the user's mistake, led by a sentence that says which; or as it is, if it may pass. */
    public LandfallException asMistake(String which) {
        return kind == Kind.TRANSIENT ? this : new LandfallException(Kind.USAGE, which + " " + getMessage(), this);
    }

    /** Where it came from, as a stack trace without the causes' messages: a library's may quote a secret. */
    public String trace() {
        StringJoiner lines = new StringJoiner("\n");
        for (Throwable link = this; link != null; link = link.getCause()) {
            lines.add((link.equals(this) ? "" : "Caused by: ") + link.getClass().getName());
            Stream.of(link.getStackTrace()).forEach(frame -> lines.add("\tat " + frame));
        }
        return lines.toString();
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
