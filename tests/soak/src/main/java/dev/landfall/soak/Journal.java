package dev.landfall.soak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A scenario's folder of logs, its own log there, and what it has found wrong. */
final class Journal {
    private final Path folder;
    private final List<String> findings = new CopyOnWriteArrayList<>();
    private final AtomicInteger logs = new AtomicInteger();
    private volatile String lastFault = "the start";

    Journal(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
    }

    Path folder() {
        return folder;
    }

    Path newLog(String name) {
        return folder.resolve("%03d-%s.log".formatted(logs.incrementAndGet(), name));
    }

    synchronized void note(String text) {
        try {
            Files.writeString(
                    folder.resolve("journal.log"),
                    Instant.now() + " " + text + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void struck(Fault fault) {
        lastFault = fault.name();
        note("FAULT " + lastFault);
    }

    void found(String text) {
        findings.add("After " + lastFault + ": " + text);
        note("FOUND " + text);
    }

    List<String> findings() {
        return List.copyOf(findings);
    }
}
