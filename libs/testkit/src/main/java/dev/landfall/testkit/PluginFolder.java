package dev.landfall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds plugins from their source, and installs them in the home that the build gives to tests. Closing it removes them. */
public final class PluginFolder implements AutoCloseable {
    private final Path folder;

    public PluginFolder() throws IOException {
        String home = System.getenv("LANDFALL_HOME");
        if (home == null || !Path.of(home).endsWith("target/home")) {
            throw new IllegalStateException("Set LANDFALL_HOME to the module's target/home, as the build does.");
        }
        folder = Path.of(home, "plugins");
        close();
        keepPrivate(Files.createDirectories(folder));
    }

    public Path path() {
        return folder;
    }

    /** Where a class was loaded from, as an entry of a class path. */
    public static String locationOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }

    /**
     * Writes files into a folder, and compiles those that are Java there.
     *
     * @param files their texts by their paths
     */
    public static Path compile(Path classes, String classPath, Map<String, String> files) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-encoding", "UTF-8", "-cp", classPath, "-d", classes.toString()));
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = classes.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
            if (file.getKey().endsWith(".java")) {
                arguments.add(path.toString());
            }
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new)) != 0) {
            throw new AssertionError(errors.toString(UTF_8));
        }
        return classes;
    }

    /** Packs a folder of classes into a jar, at a path within the plugins folder. */
    public Path install(String name, Path classes) throws IOException {
        Path jar = folder.resolve(name);
        keepPrivate(Files.createDirectories(jar.getParent()));
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
        keepPrivate(jar);
        return jar;
    }

    private static void keepPrivate(Path path) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
