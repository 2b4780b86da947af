package dev.landfall.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition. The limit only ends a hung test, so it is far above any honest wait. */
public final class Await {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new AssertionError("Waited " + LIMIT.toSeconds() + " s in vain until " + what);
            }
            try {
                Thread.sleep(20);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted while waiting until " + what, e);
            }
        }
    }

    /** Waits until the clock shows another second. MariaDB gives the times of its start and its tables in whole seconds. */
    public static void nextSecond() {
        long now = System.currentTimeMillis() / 1000;
        until("the next second", () -> System.currentTimeMillis() / 1000 > now);
    }

    /** Waits until a server that has just been started listens on loopback. */
    public static void listening(Process server, int port, Path log) {
        until("the server of " + log + " listens", () -> {
            if (!server.isAlive()) {
                throw new IllegalStateException("The server has ended; see " + log);
            }
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
    }
}
