package dev.landfall.dataflow.access;

/** A request that the server will not carry out. The message says what to do instead, and never quotes a secret. */
public final class Refusal extends RuntimeException {
    public Refusal(String message) {
        super(message);
    }
}
