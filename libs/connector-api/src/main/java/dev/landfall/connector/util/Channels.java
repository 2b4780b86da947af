package dev.landfall.connector.util;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** Does work on a few threads at once. */
public final class Channels {
    private Channels() {}

    /** Starts the items in order, and returns their results in that order once all are done. */
    public static <T, R> List<R> map(int channels, List<T> items, Function<T, R> work) {
        ExecutorService threads = Executors.newFixedThreadPool(channels, task -> {
            Thread thread = new Thread(task, "channel");
            thread.setDaemon(true);
            return thread;
        });
        try {
            List<R> results = new ArrayList<>();
            for (Future<R> result : threads.invokeAll(items.stream()
                    .<Callable<R>>map(item -> () -> work.apply(item))
                    .toList())) {
                results.add(result.get());
            }
            return results;
        } catch (ExecutionException e) {
            throw LandfallException.from(requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed("The run was stopped.");
        } finally {
            threads.shutdownNow();
        }
    }

    public static <T> void each(int channels, List<T> items, Consumer<T> work) {
        map(channels, items, item -> {
            work.accept(item);
            return item;
        });
    }
}
