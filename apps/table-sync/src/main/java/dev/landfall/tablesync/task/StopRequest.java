package dev.landfall.tablesync.task;

import dev.landfall.connector.error.LandfallException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A request to stop, which may come before there is a run to stop. */
final class StopRequest {
    private static final int GRACE_SECONDS = 25;

    private final CompletableFuture<Boolean> made = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    private StopRequest() {}

    /** One that SIGTERM makes. The process then lives until its end is recorded, and exits with the task's own code. */
    static StopRequest onSignal() {
        StopRequest request = new StopRequest();
        Runtime.getRuntime().addShutdownHook(new Thread(request::stopAndWait, "stop"));
        return request;
    }

    private void stopAndWait() {
        if (!exitCode.isDone()) {
            CompletableFuture<Integer> end = exitCode.completeOnTimeout(
                    LandfallException.Kind.FAILED.exitCode(), GRACE_SECONDS, TimeUnit.SECONDS);
            make();
            Runtime.getRuntime().halt(end.join());
        }
    }

    void make() {
        made.complete(true);
    }

    boolean isMade() {
        return made.isDone();
    }

    void whenMade(Runnable action) {
        var unused = made.thenRun(action);
    }

    void finished(int code) {
        exitCode.complete(code);
    }
}
