package dev.landfall.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.connection.Home;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Each part's configuration, which is how secrets reach it: in an owner-only file, never in its arguments. */
final class Settings {
    private static final Pattern BLANK = Pattern.compile("\\{([a-z.]+)}");

    /** Skipper reads these before its configuration file, and would look for servers elsewhere. */
    private static final String SKIPPER_OPTIONS = """
            -Dspring.cloud.config.enabled=false
            -Dspring.cloud.kubernetes.enabled=false
            -Dspring.cloud.inetutils.ignored-interfaces=.*
            -Dloader.path=jars/%s
            """.formatted(Installation.ADDITIONS);

    private final PlatformFolder folder;
    private final Map<String, String> values = new HashMap<>();

    /** The embedded server's URL holds its user and password. */
    Settings(PlatformFolder folder, Ports ports, URI postgres) throws IOException {
        this.folder = folder;
        values.put("folder", folder.path().toString());
        values.put("folder.uri", folder.path().toUri().toASCIIString());
        values.put("dataflow.port", Integer.toString(ports.dataflow()));
        values.put("skipper.port", Integer.toString(ports.skipper()));
        values.put("kafka.port", Integer.toString(ports.kafka()));
        values.put("controller.port", Integer.toString(ports.controller()));
        values.put("postgres.port", Integer.toString(postgres.getPort()));
        String[] login = postgres.getUserInfo().split(":", 2);
        values.put("postgres.user", login[0]);
        values.put("postgres.password", login[1]);
        for (String user : List.of("admin", "operator", "viewer", "skipper", "kafka")) {
            values.put(user + ".password", folder.password(user));
        }
    }

    /** Whether the part was last started with other settings than these. */
    boolean differFor(Part part) throws IOException {
        Path file = file(part);
        return !Files.exists(file) || !Files.readString(file).equals(properties(part));
    }

    void write(Part part) throws IOException {
        Home.write(file(part), properties(part));
        Home.write(folder.config(part.id() + ".options"), jvmOptions(part));
        if (!Files.isExecutable(folder.program(part))
                || !Files.readString(folder.program(part)).equals(resource("part.sh"))) {
            Home.write(folder.program(part), resource("part.sh"));
            Files.setPosixFilePermissions(folder.program(part), PosixFilePermissions.fromString("rwx------"));
        }
    }

    Path file(Part part) {
        return folder.config(part.id() + ".properties");
    }

    private String properties(Part part) throws IOException {
        return BLANK.matcher(resource(part.id() + ".properties"))
                .replaceAll(blank -> Matcher.quoteReplacement(escape(requireNonNull(values.get(blank.group(1))))));
    }

    private String jvmOptions(Part part) {
        // Spring reads a comma or a semicolon as the start of another location.
        String location = file(part).toUri().toASCIIString().replace(",", "%2C").replace(";", "%3B");
        return """
                %s -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError -Dfile.encoding=UTF-8
                "-Dspring.config.additional-location=%s"
                %s""".formatted(part.jvmOptions(), location, part == Part.SKIPPER ? SKIPPER_OPTIONS : "");
    }

    /** A properties file is read as Latin-1. */
    private static String escape(String value) {
        return value.chars()
                .mapToObj(c -> c > '~' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(joining());
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Settings.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
