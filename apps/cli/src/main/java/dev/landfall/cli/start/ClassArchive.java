package dev.landfall.cli.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.connection.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.springframework.util.FileSystemUtils;

/**
 * The JVM's archive of the classes that earlier runs have loaded, parsed and checked ahead of time. It has a folder for
 * each JDK and installation. The JVM refuses one that is damaged or from another build, and then it is made anew.
 */
public final class ClassArchive {
    /** Fewer classes than this load too quickly to be worth a new archive. */
    private static final int WORTH_ADDING = 100;

    private static final Duration KEPT = Duration.ofDays(30);
    private static final String OFFERED = ".offered";
    private static final String KNOWN = ".known";

    /** A class or a lambda. The ids and other lines that some JDKs add hold only within their own list. */
    private static final Pattern ENTRY = Pattern.compile("(@lambda-.+|[^@# ]+)(?: id: \\d+)?");

    private final Path folder;
    private final Path archive;
    private final Path list;

    ClassArchive(Path folder) {
        this.folder = folder;
        this.archive = folder.resolve("classes.jsa");
        this.list = folder.resolve("classes.txt");
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[0]);
        try (FileChannel lock =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            ClassArchive archive = new ClassArchive(folder);
            archive.update();
            archive.removeOldOnes();
        }
    }

    /** Whether this JVM runs without the archive although there is one. */
    boolean wasRefused() {
        return !System.getProperty("java.vm.info", "").contains("sharing") && Files.exists(archive);
    }

    void offer(String kind, String classes) throws IOException {
        // The JVM may be in the middle of the last line.
        Home.write(folder.resolve(kind + OFFERED), classes.substring(0, classes.lastIndexOf('\n') + 1));
    }

    void updateInBackground() throws IOException {
        ProcessBuilder updater =
                java("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", ClassArchive.class.getName(), folder.toString());
        updater.command().add(0, "nice");
        updater.start();
    }

    private void update() throws IOException, InterruptedException {
        if (Files.exists(archive) && !isSound(archive)) {
            Files.delete(archive);
            for (Path kind : find(folder, "*" + KNOWN)) {
                Files.delete(kind);
            }
        }
        Set<String> entries = new LinkedHashSet<>(Files.exists(list) ? entries(list) : List.of());
        int archived = Files.exists(archive) ? entries.size() : 0;
        List<Path> offers = find(folder, "*" + OFFERED);
        for (Path offer : offers) {
            entries.addAll(entries(offer));
        }
        if (entries.size() - archived >= WORTH_ADDING) {
            make(entries);
        }
        for (Path offer : offers) {
            Files.write(Path.of(offer.toString().replaceFirst("\\.\\w+$", KNOWN)), new byte[0]);
            Files.delete(offer);
        }
    }

    /** A run that has the old archive open keeps it, and none can see half of the new one. */
    private void make(Set<String> entries) throws IOException, InterruptedException {
        Path draftList = Files.write(folder.resolve("draft.txt"), entries);
        Path draft = folder.resolve("draft.jsa");
        if (succeeds(java("-Xshare:dump", "-XX:SharedClassListFile=" + draftList, "-XX:SharedArchiveFile=" + draft))
                && isSound(draft)) {
            Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
            Files.move(draftList, list, StandardCopyOption.ATOMIC_MOVE);
        } else {
            Files.deleteIfExists(draft);
            Files.deleteIfExists(list);
        }
    }

    /** Those of earlier releases and JDKs. One that is still in use is simply made again. */
    private void removeOldOnes() throws IOException {
        for (Path other : find(folder.resolve(".."), "landfall-classes-*")) {
            if (Files.getLastModifiedTime(other)
                    .toInstant()
                    .isBefore(Instant.now().minus(KEPT))) {
                FileSystemUtils.deleteRecursively(other);
            }
        }
    }

    private boolean isSound(Path file) throws IOException, InterruptedException {
        return succeeds(java("-Xshare:on", "-XX:+VerifySharedSpaces", "-XX:SharedArchiveFile=" + file, "-version"));
    }

    private static boolean succeeds(ProcessBuilder program) throws IOException, InterruptedException {
        return program.start().waitFor() == 0;
    }

    /** A JVM with this one's class path, and with none of the user's passwords or JVM options in its environment. */
    private ProcessBuilder java(String... arguments) {
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx1g")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        java.command().addAll(List.of(arguments));
        java.environment().keySet().retainAll(List.of("LANG", "LC_ALL", "LC_CTYPE"));
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return java;
    }

    private static List<String> entries(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8)
                .lines()
                .map(ENTRY::matcher)
                .filter(Matcher::matches)
                .map(entry -> entry.group(1))
                .toList();
    }

    private static List<Path> find(Path folder, String glob) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
            return StreamSupport.stream(files.spliterator(), false).toList();
        }
    }
}
