package dev.landfall.connector.plugin;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The plugins in the installation's folder and in the user's. Finding them reads their descriptors and runs none of their code.
 *
 * @param unreadable a message for each one whose descriptor cannot be read, so that its schemes are unknown
 */
public record Plugins(List<Plugin> readable, List<String> unreadable) {
    /** The launcher sets this variable, and the tasks and stream apps of {@code landfall up} inherit it. */
    private static final String INSTALLATION = "LANDFALL_PLUGINS";

    private static final Map<Path, Plugin> KNOWN = new ConcurrentHashMap<>();

    /** Whether there is a folder of plugins at all. This is much quicker than {@link #find}. */
    public static boolean mayExist() {
        return folders().anyMatch(Files::isDirectory);
    }

    public static Plugins find() {
        List<Plugin> readable = new ArrayList<>();
        List<String> unreadable = new ArrayList<>();
        for (Path folder : folders().filter(Files::isDirectory).toList()) {
            try (Stream<Path> entries = Files.list(folder)) {
                for (Path entry : entries.filter(Plugins::isPlugin).sorted().toList()) {
                    try {
                        readable.add(KNOWN.computeIfAbsent(entry, path -> Plugin.read(path, folder.equals(inHome()))));
                    } catch (LandfallException e) {
                        unreadable.add(e.getMessage());
                    }
                }
            } catch (IOException e) {
                unreadable.add("The plugins in %s cannot be listed (%s).".formatted(folder, e));
            }
        }
        return new Plugins(readable, unreadable);
    }

    public List<Plugin> declaring(String scheme) {
        return readable.stream()
                .filter(plugin -> plugin.schemes().contains(scheme))
                .toList();
    }

    /** Whether a plugin on the class path declares a scheme. A plugin is there while its own tests run. */
    public static boolean onClassPath(String scheme) {
        try {
            for (URL descriptor :
                    Collections.list(Plugins.class.getClassLoader().getResources(Descriptor.RESOURCE))) {
                if (Descriptor.read(descriptor.openStream()).schemes().contains(scheme)) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isPlugin(Path entry) {
        return Plugin.isJar(entry)
                || (Files.isDirectory(entry) && !entry.getFileName().toString().startsWith("."));
    }

    private static Stream<Path> folders() {
        Stream<Path> installed = Stream.ofNullable(System.getenv(INSTALLATION))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder).toAbsolutePath().normalize());
        return Stream.concat(installed, Stream.of(inHome())).distinct();
    }

    private static Path inHome() {
        return Home.path().resolve("plugins").toAbsolutePath().normalize();
    }
}
