package dev.landfall.connector.connection;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.Redaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The named connections of one home. Each has a file of its own, so that changes to two of them cannot collide. */
public record Connections(Path home) {
    /** With no dot, colon or slash, a name is never a URL. Some file systems ignore case. */
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_-]{0,62}");

    private static final String SUFFIX = ".json";

    public static Connections local() {
        return new Connections(Home.path());
    }

    public static boolean isName(String typed) {
        return NAME.matcher(typed).matches();
    }

    /** What was typed for a source or target, without any password: a name stays a name. */
    public static String shown(Endpoint.Role role, String typed) {
        return isName(typed)
                ? typed
                : Redaction.ofUrls(Endpoint.parse(role, typed).url());
    }

    /** Whether what was typed holds a secret itself. */
    public static boolean holdsSecret(Endpoint.Role role, String typed) {
        return !isName(typed) && Endpoint.parse(role, typed).hasSecret();
    }

    /** What a name, a URL or a path stands for, with its password. A bare word is a path only if it is no name. */
    public Endpoint resolve(Endpoint.Role role, String typed) {
        if (!isName(typed)) {
            return Endpoint.parse(role, typed);
        }
        if (isEmbedded(typed)) {
            return EmbeddedAddress.of(home, typed).endpoint(role);
        }
        return StoredConnection.read(file(typed))
                .map(stored -> stored.endpoint(role))
                .or(() -> Optional.of(typed)
                        .filter(word -> Files.exists(Path.of(word)))
                        .map(path -> Endpoint.parse(role, path)))
                .orElseThrow(() -> unknown(typed + ", and no file or folder of that name in "
                        + Path.of("").toAbsolutePath()));
    }

    /** Whether this is a name for a database of the embedded PostgreSQL that the user has not given to another. */
    public boolean isEmbedded(String typed) {
        return EmbeddedAddress.NAMES.contains(typed) && Files.notExists(file(typed));
    }

    /** The names that the user has defined, in order. */
    public List<String> names() {
        try (Stream<Path> files = Files.list(folder())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(SUFFIX))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                    .filter(Connections::isName)
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    /** Defines a name, in place of any earlier definition. */
    public void put(String name, String url, @Nullable String password) {
        try {
            new StoredConnection(url, password).write(file(name));
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    public void remove(String name) {
        try {
            if (!Files.deleteIfExists(file(name))) {
                throw EmbeddedAddress.NAMES.contains(name)
                        ? LandfallException.usage("The name " + name + " is built in, and cannot be removed.")
                        : unknown(name);
            }
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    private LandfallException unknown(String name) {
        return LandfallException.usage(
                ("There is no connection named %s. Give a URL like postgresql://user@host:5432/database, or one of: %s."
                                + " Define others with landfall connection add.")
                        .formatted(
                                name,
                                Stream.concat(names().stream(), EmbeddedAddress.NAMES.stream())
                                        .distinct()
                                        .collect(joining(", "))));
    }

    private Path folder() {
        return home.resolve("connections");
    }

    private Path file(String name) {
        if (!isName(name)) {
            throw LandfallException.usage("A connection's name is a lower-case letter, and then up to 62 lower-case"
                    + " letters, digits, - and _.");
        }
        return folder().resolve(name + SUFFIX);
    }

    private LandfallException failure(String action, IOException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "Cannot %s the connections in %s (%s). Check LANDFALL_HOME."
                        .formatted(action, folder(), cause.getClass().getSimpleName()),
                cause);
    }
}
