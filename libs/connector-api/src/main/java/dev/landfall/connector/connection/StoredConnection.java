package dev.landfall.connector.connection;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * One connection's file.
 *
 * @param url as it was typed, so it may hold a password too
 */
record StoredConnection(String url, @Nullable String password) {
    private static final int FORMAT = 1;

    static Optional<StoredConnection> read(Path file) {
        JsonNode json;
        try {
            json = JsonMapper.shared().readTree(Files.readAllBytes(file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw LandfallException.usage("Cannot read " + file + ". Check its owner, and LANDFALL_HOME.");
        } catch (JacksonException e) {
            // The parser's message would quote the file.
            throw damaged(file);
        }
        JsonNode format = json.path("format");
        if (format.isInt() && format.intValue() > FORMAT) {
            throw LandfallException.usage("%s has format %s, but this Landfall knows only %s. Upgrade Landfall."
                    .formatted(file, format, FORMAT));
        }
        if (!format.isInt() || !json.path("url").isString()) {
            throw damaged(file);
        }
        JsonNode password = json.path("password");
        return Optional.of(
                new StoredConnection(json.path("url").asString(), password.isString() ? password.asString() : null));
    }

    private static LandfallException damaged(Path file) {
        return LandfallException.usage(file + " is damaged. Remove the connection, and add it again.");
    }

    void write(Path file) throws IOException {
        Home.write(
                file,
                JsonNodeFactory.instance
                        .objectNode()
                        .put("format", FORMAT)
                        .put("url", url)
                        .put("password", password)
                        .toPrettyString());
    }

    Endpoint endpoint(Endpoint.Role role) {
        Endpoint endpoint = Endpoint.parse(role, url);
        return password == null ? endpoint : endpoint.withPassword(password);
    }

    @Override
    public String toString() {
        return endpoint(Endpoint.Role.SOURCE).url();
    }
}
