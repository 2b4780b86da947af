package dev.landfall.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One of Landfall's processes, and its log. */
record Child(Process process, Path log) {
    void signal(String name) {
        Programs.run("sh", new byte[0], List.of("-c", "kill -" + name + " " + process.pid() + " || true"));
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    boolean hasEnded() {
        return !process.isAlive();
    }

    String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String ending() {
        List<String> lines = output().lines().toList();
        return "%s exited with %s: %s"
                .formatted(
                        log.getFileName(),
                        process.exitValue(),
                        String.join(" | ", lines.subList(Math.max(0, lines.size() - 5), lines.size())));
    }
}
