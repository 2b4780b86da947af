package dev.landfall.tablesync.task;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.StopSignal;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A request to stop the task, from SIGTERM or from the dashboard. It may come before there is a job to stop. */
final class StopRequest {
    private static final int GRACE_SECONDS = 25;

    private final CompletableFuture<LocalDateTime> made = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    private StopRequest() {}

    /** Creates a request that SIGTERM will make. The process then lives until its end is recorded, and exits with the task's own code. */
    static StopRequest onSignal() {
        StopRequest request = new StopRequest();
        Runtime.getRuntime().addShutdownHook(new Thread(request::stopAndWait, "stop"));
        StopSignal.declareOwnHook();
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
        made.complete(LocalDateTime.now(ZoneId.systemDefault()));
    }

    Optional<LocalDateTime> madeAt() {
        return made.isDone() ? Optional.of(made.join()) : Optional.empty();
    }

    void whenMade(Runnable action) {
        var unused = made.thenRun(action);
    }

    void finished(int code) {
        exitCode.complete(code);
    }
}
