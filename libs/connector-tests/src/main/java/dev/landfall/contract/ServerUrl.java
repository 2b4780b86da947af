package dev.landfall.contract;

import java.util.concurrent.Callable;

/** Lets a user run a connector's tests on a server of their own, in place of the one that the test would start. */
final class ServerUrl {
    private ServerUrl() {}

    /** The value of {@code LANDFALL_URL_} and the test's simple name, or else the test's own URL. */
    static String of(Class<?> test, Callable<String> own) throws Exception {
        String given = System.getenv("LANDFALL_URL_" + test.getSimpleName());
        return given == null || given.isEmpty() ? own.call() : given;
    }
}
