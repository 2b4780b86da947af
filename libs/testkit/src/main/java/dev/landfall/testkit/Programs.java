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
    static final boolean ROOT = "root".equals(System.getProperty("user.name"));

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

    /** A file of one of the servers that scripts/test-servers gets. */
    static Path ofServer(String server, String file) {
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
        Path folder = Path.of(cache, "landfall-test-servers", server);
        if (!Files.exists(folder.resolve("complete"))) {
            throw new IllegalStateException("Tests need " + folder + ". Run scripts/test, which gets it.");
        }
        return folder.resolve(file);
    }

    /** The command as it must be run if the program refuses root: as nobody, who can still reach root's files. */
    static List<String> withoutRoot(List<String> command) {
        Stream<String> asNobody = Stream.of(
                "setpriv",
                "--reuid=nobody",
                "--regid=65534",
                "--clear-groups",
                "--securebits=+no_setuid_fixup",
                "--inh-caps=+dac_override",
                "--ambient-caps=+dac_override");
        return ROOT ? Stream.concat(asNobody, command.stream()).toList() : command;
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
