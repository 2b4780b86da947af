package dev.landfall.cli.platform;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts, finds and stops the platform's processes. Each has a record: a file named by its part and id, and dated from
 * its start. An id alone proves nothing, since the system gives it to another process sooner or later.
 */
final class Processes {
    /** The system works a start time out from its clock, which is adjusted now and then. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);

    /** Job control gives the server a process group of its own, out of reach of the terminal's signals. */
    private static final String DETACH = "set -m; \"${@:2}\" </dev/null & : >\"$1.$!\"";

    private final PlatformFolder folder;

    Processes(PlatformFolder folder) {
        this.folder = folder;
    }

    void start(Part part, List<String> arguments) throws IOException, InterruptedException {
        Path log = folder.log(part.id());
        if (Files.exists(log)) {
            Files.move(log, folder.log(part.id() + "-previous"), REPLACE_EXISTING);
        }
        List<String> command = new ArrayList<>(List.of(
                "bash",
                "-c",
                DETACH,
                "bash",
                folder.processes().resolve(part.id()).toString(),
                folder.program(part).toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.path().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(folder.environment());
        builder.start().waitFor();
    }

    boolean isRunning(Part part) throws IOException {
        if (!running(part).isEmpty()) {
            return true;
        }
        // A process has no command line in the instant when it replaces its program.
        LockSupport.parkNanos(POLL.toNanos());
        return !running(part).isEmpty();
    }

    /** Asks the parts' processes to end, kills those that do not, and returns how many there were. */
    int stop(Part... parts) throws IOException {
        Set<ProcessHandle> asked = new HashSet<>();
        long begun = System.nanoTime();
        for (List<ProcessHandle> left = running(parts); !left.isEmpty(); left = running(parts)) {
            Duration waited = Duration.ofNanos(System.nanoTime() - begun);
            if (waited.compareTo(TIME_TO_FINISH.multipliedBy(2)) > 0) {
                throw new IOException("process " + left.get(0).pid() + " does not end, even when killed");
            }
            for (ProcessHandle process : left) {
                if (asked.add(process)) {
                    process.destroy();
                } else if (waited.compareTo(TIME_TO_FINISH) > 0) {
                    process.destroyForcibly();
                }
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return asked.size();
    }

    private List<ProcessHandle> running(Part... parts) throws IOException {
        List<ProcessHandle> running = new ArrayList<>();
        for (Part part : parts) {
            try (DirectoryStream<Path> records = Files.newDirectoryStream(folder.processes(), part.id() + ".[0-9]*")) {
                for (Path record : records) {
                    verified(part, record).ifPresent(running::add);
                }
            }
        }
        return running;
    }

    private Optional<ProcessHandle> verified(Part part, Path record) throws IOException {
        String id = record.getFileName().toString().substring(part.id().length() + 1);
        Optional<ProcessHandle> process = ProcessHandle.of(Long.parseLong(id));
        if (process.isEmpty()) {
            Files.deleteIfExists(record);
            return process;
        }
        Instant recorded = Files.getLastModifiedTime(record).toInstant();
        ProcessHandle.Info info = process.get().info();
        boolean sameStart = info.startInstant()
                .filter(start -> Duration.between(start, recorded).abs().compareTo(CLOCK_SLACK) < 0)
                .isPresent();
        boolean sameProgram =
                info.commandLine().orElse("").contains(folder.program(part).toString());
        return process.filter(found -> sameStart && sameProgram);
    }
}
