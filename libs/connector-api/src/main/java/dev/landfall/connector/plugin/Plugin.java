package dev.landfall.connector.plugin;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Connector;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A jar, or a folder of jars, with connectors in it. None of its code runs until {@link #connectors} is called. */
public final class Plugin {
    private final Path path;
    private final List<Path> jars;
    private final Descriptor descriptor;
    private final boolean inHome;
    private final Map<Class<?>, List<? extends Connector>> loaded = new HashMap<>();
    private @Nullable ClassLoader loader;

    private Plugin(Path path, List<Path> jars, Descriptor descriptor, boolean inHome) {
        this.path = path;
        this.jars = jars;
        this.descriptor = descriptor;
        this.inHome = inHome;
    }

    /**
     * Reads a plugin's descriptor.
     *
     * @param inHome whether the user put it there. A plugin of the installation is trusted as Landfall's own jars are
     */
    static Plugin read(Path path, boolean inHome) {
        List<Path> jars = List.of(path);
        List<Descriptor> descriptors = new ArrayList<>();
        Path reading = path;
        try {
            if (Files.isDirectory(path)) {
                try (Stream<Path> files = Files.list(path)) {
                    jars = files.filter(Plugin::isJar).sorted().toList();
                }
            }
            for (Path jar : jars) {
                reading = jar;
                try (ZipFile zip = new ZipFile(jar.toFile())) {
                    ZipEntry entry = zip.getEntry(Descriptor.RESOURCE);
                    if (entry != null) {
                        descriptors.add(Descriptor.read(zip.getInputStream(entry)));
                    }
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw unusable(path, "%s cannot be read (%s). Install it again.".formatted(reading.getFileName(), e));
        }
        if (descriptors.size() != 1) {
            throw unusable(
                    path,
                    descriptors.isEmpty()
                            ? "It has no %s. A plugin's libraries go in one folder with its own jar."
                                    .formatted(Descriptor.RESOURCE)
                            : "Several of its jars are plugins. Remove old versions, and give each plugin its own folder.");
        }
        if (descriptors.get(0).schemes().isEmpty()) {
            throw unusable(path, "Its %s names no schemes.".formatted(Descriptor.RESOURCE));
        }
        return new Plugin(path, jars, descriptors.get(0), inHome);
    }

    /** Hidden files are left out, since macOS writes one beside each file that it copies to another system. */
    static boolean isJar(Path file) {
        return file.getFileName().toString().matches("[^.].*\\.jar");
    }

    public Path path() {
        return path;
    }

    /** The URL schemes that it declares. */
    public List<String> schemes() {
        return descriptor.schemes();
    }

    /** Loads its connectors of a type, or fails with the reason why it cannot be used. */
    public synchronized <C extends Connector> List<C> connectors(Class<C> type) {
        return loaded.computeIfAbsent(type, unused -> load(type)).stream()
                .map(type::cast)
                .toList();
    }

    private <C extends Connector> List<C> load(Class<C> type) {
        ClassLoader classes = loader();
        Thread thread = Thread.currentThread();
        ClassLoader caller = thread.getContextClassLoader();
        thread.setContextClassLoader(classes);
        try {
            List<C> connectors = new ArrayList<>();
            for (C connector : ServiceLoader.load(type, classes)) {
                if (!schemes().containsAll(connector.schemes())) {
                    throw unusable(
                            path,
                            "%s serves %s, but %s names only %s."
                                    .formatted(
                                            connector.getClass().getName(),
                                            String.join(", ", connector.schemes()),
                                            Descriptor.RESOURCE,
                                            String.join(", ", schemes())));
                }
                connectors.add(type.cast(new ContextProxy(connector, classes, this::broken).proxy()));
            }
            return connectors;
        } catch (LandfallException e) {
            throw e;
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            throw broken(e);
        } finally {
            thread.setContextClassLoader(caller);
        }
    }

    /** Libraries keep locks and native code in static fields, so a plugin has one loader for the life of the process. */
    private ClassLoader loader() {
        if (loader != null) {
            return loader;
        }
        if (!descriptor.api().equals(Descriptor.CURRENT_API)) {
            throw unusable(
                    path,
                    "Its %s says api=%s, but this Landfall has version %s of the connector API. Build the plugin for that version."
                            .formatted(Descriptor.RESOURCE, descriptor.api(), Descriptor.CURRENT_API));
        }
        try {
            if (inHome) {
                WriteAccess.firstRisk(path, jars).ifPresent(risk -> {
                    throw unusable(path, "A plugin runs with your rights and passwords, and " + risk);
                });
            }
            List<URL> urls = new ArrayList<>();
            for (Path jar : jars) {
                urls.add(jar.toUri().toURL());
            }
            loader = new PluginClassLoader(path.getFileName().toString(), urls.toArray(URL[]::new));
            return loader;
        } catch (IOException e) {
            throw unusable(path, "It cannot be read (" + e + ").");
        }
    }

    private LandfallException broken(Throwable failure) {
        Throwable cause = requireNonNullElse(failure.getCause(), failure);
        String why;
        if (cause instanceof ClassNotFoundException) {
            why = "It needs the class %s. Put the jar with that class in one folder with the plugin's own."
                    .formatted(cause.getMessage());
        } else if (cause instanceof UnsupportedClassVersionError) {
            why = "It was compiled for a later Java than %d, which Landfall is running on."
                    .formatted(Runtime.version().feature());
        } else if (cause instanceof IncompatibleClassChangeError) {
            why = "It was built for another version of Landfall or of a library (%s). Build it again.".formatted(cause);
        } else {
            why = "It failed to start (%s).".formatted(cause);
        }
        return new LandfallException(LandfallException.Kind.USAGE, message(path, why), failure);
    }

    private static LandfallException unusable(Path path, String why) {
        return LandfallException.usage(message(path, why));
    }

    private static String message(Path path, String why) {
        return "The plugin %s cannot be used. %s".formatted(path, why);
    }
}
