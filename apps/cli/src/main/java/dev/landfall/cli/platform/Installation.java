package dev.landfall.cli.platform;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the platform takes from a checkout or an unpacked tarball. It runs copies of the jars, since a build rewrites
 * them in place, and an upgrade removes them.
 */
final class Installation {
    static final String KAFKA = "kafka-broker.jar";
    static final String SKIPPER = "spring-cloud-skipper-server.jar";
    static final String DATAFLOW = "dataflow-server.jar";
    static final String SHELL = "spring-cloud-dataflow-shell.jar";

    /** Landfall's classes for Skipper and the shell, and Boot's launcher that adds them to those jars. */
    static final String ADDITIONS = "dataflow-additions.jar";

    static final String ADDING_LAUNCHER = "org.springframework.boot.loader.PropertiesLauncher";

    private static final Pattern REGISTRATION =
            Pattern.compile("(\\w+)\\.([\\w-]+)=maven://[^:]+:([^:]+):jar:([^:]+):(\\S+)");

    /** An app of the registration file. Data Flow reads its version from the name of the copy. */
    record App(String type, String name, String version, Path built) {
        String copyName() {
            return name + "-" + version + ".jar";
        }
    }

    private final Path root;
    private final boolean checkout;
    private final List<App> apps = new ArrayList<>();
    private final Map<String, Path> jars = new LinkedHashMap<>();

    Installation() throws IOException {
        String launcher = System.getProperty("landfall.root");
        if (launcher == null) {
            throw LandfallException.usage("Run this through the landfall script, which knows where the servers are.");
        }
        root = Path.of(launcher);
        checkout = Files.exists(root.resolve("pom.xml"));
        jars.put(KAFKA, find("apps/kafka-broker", KAFKA));
        for (String name : List.of(SKIPPER, ADDITIONS, DATAFLOW, SHELL)) {
            jars.put(name, find("apps/dataflow-server", name));
        }
        for (String line : Files.readAllLines(definitions().resolve("apps.properties"))) {
            Matcher entry = REGISTRATION.matcher(line);
            if (entry.matches()) {
                String name = entry.group(2);
                String module = entry.group(1).equals("task") ? "apps/" + name : "app-" + name + "/app";
                String jar = "%s-%s-%s.jar".formatted(entry.group(3), entry.group(5), entry.group(4));
                App app = new App(entry.group(1), name, entry.group(5), find(module, jar));
                apps.add(app);
                jars.put(app.copyName(), app.built());
            }
        }
        if (!checkout) {
            // A tarball's apps share their libraries.
            try (Stream<Path> libraries = Files.list(root.resolve("platform/lib"))) {
                libraries.forEach(library -> jars.put("lib/" + library.getFileName(), library));
            }
        }
    }

    private Path find(String module, String jar) {
        return root.resolve(checkout ? module + "/target" : "platform").resolve(jar);
    }

    Path definitions() {
        return root.resolve("dataflow-definitions");
    }

    List<App> apps() {
        return apps;
    }

    /** The names of the jars whose copies are missing or from another build. */
    List<String> rebuilt(PlatformFolder folder) throws IOException {
        List<String> rebuilt = new ArrayList<>();
        for (Map.Entry<String, Path> jar : jars.entrySet()) {
            if (!Files.exists(jar.getValue())) {
                throw LandfallException.failed(jar.getValue() + " is missing. "
                        + (checkout ? "Build it: mvn -DskipTests package" : "Unpack the tarball again."));
            }
            Path copy = folder.jar(jar.getKey());
            if (!Files.exists(copy) || Files.mismatch(copy, jar.getValue()) >= 0) {
                rebuilt.add(jar.getKey());
            }
        }
        return rebuilt;
    }

    void copy(String name, PlatformFolder folder) throws IOException {
        Path draft = Files.copy(requireNonNull(jars.get(name)), folder.jar("draft"), REPLACE_EXISTING);
        Files.move(draft, folder.jar(name), ATOMIC_MOVE);
    }
}
