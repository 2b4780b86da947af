package dev.landfall.formats.connect;

/** A message or a value that is not what it claims to be. It has no stack trace, since a topic may raise millions. */
final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    Malformed(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
