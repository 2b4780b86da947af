package dev.landfall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds installed programs, also where Debian keeps its servers off an ordinary user's PATH. */
public final class Programs {
    private Programs() {}

    static Optional<Path> find(String name) {
        Stream<String> debianPostgres = IntStream.iterate(30, major -> major >= 13, major -> major - 1)
                .mapToObj(major -> "/usr/lib/postgresql/" + major + "/bin");
        Stream<String> path = Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator, -1));
        return Stream.concat(debianPostgres, path)
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static String require(String name) {
        return find(name)
                .orElseThrow(() -> new IllegalStateException(
                        "Tests need " + name + ", and did not find it. Run scripts/test, which gets it."))
                .toString();
    }

    /** Runs a program on this input, and returns what it printed. Fails with that unless it succeeds. */
    public static String run(String name, byte[] input, List<String> arguments) {
        try {
            Process process = new ProcessBuilder(Stream.concat(Stream.of(require(name)), arguments.stream())
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input);
            }
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(name + " failed: " + printed);
            }
            return printed;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
