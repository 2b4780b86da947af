package dev.landfall.connector.util;

import java.util.concurrent.CompletableFuture;

/** Turns SIGTERM and Ctrl-C into a request to stop, so that the command can finish and give its own exit code. */
public final class StopSignal implements AutoCloseable {
    private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();

    private static volatile boolean awaited;

    private final Thread hook;

    public StopSignal(Runnable stop) {
        this.hook = new Thread(
                () -> {
                    stop.run();
                    Runtime.getRuntime().halt(EXIT_CODE.join());
                },
                "stop");
        Runtime.getRuntime().addShutdownHook(hook);
        await(true);
    }

    /** Declares that this process has a shutdown hook of its own, which lets it finish its work and close what it has opened. */
    public static void declareOwnHook() {
        await(true);
    }

    /** Whether a signal would leave the command running for a while. */
    public static boolean isAwaited() {
        return awaited;
    }

    private static void await(boolean now) {
        awaited = now;
    }

    /** Ends the process, whether or not a signal has begun to. */
    public static void exit(int code) {
        EXIT_CODE.complete(code);
        System.exit(code);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            await(false);
        } catch (IllegalStateException e) {
            // The signal has come, and the hook is waiting for the exit code.
        }
    }
}
