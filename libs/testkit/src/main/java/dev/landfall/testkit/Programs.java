package dev.landfall.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds installed programs, also where Debian keeps its servers off an ordinary user's PATH. */
final class Programs {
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

    static String require(String name) {
        return find(name)
                .orElseThrow(() -> new IllegalStateException(
                        "Tests need Docker or " + name + ", and found neither. Run scripts/test, which gets it."))
                .toString();
    }
}
