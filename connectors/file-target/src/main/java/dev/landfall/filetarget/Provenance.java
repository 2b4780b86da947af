package dev.landfall.filetarget;

import dev.landfall.connector.connection.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * What Landfall last wrote to a file. It is kept in Landfall's home, since a mark beside the file would be one more file
 * for whoever collects them.
 *
 * @param owner tells the exported table from any other
 * @param version the file's in its store, or empty while it is being replaced
 * @param contents the checksums that the file may have: two while it is being replaced
 */
record Provenance(String owner, String version, List<String> contents) {
    private static final int FORMAT = 1;

    /** One that cannot be read vouches for nothing. */
    static Optional<Provenance> read(Path file) {
        try {
            JsonNode json = JsonMapper.shared().readTree(Files.readAllBytes(file));
            return json.path("format").asInt(0) != FORMAT
                    ? Optional.empty()
                    : Optional.of(new Provenance(
                            json.path("owner").asString(),
                            json.path("version").asString(),
                            json.path("contents")
                                    .valueStream()
                                    .map(JsonNode::asString)
                                    .toList()));
        } catch (IOException | JacksonException e) {
            return Optional.empty();
        }
    }

    void write(Path file) throws IOException {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("owner", owner)
                .put("version", version);
        contents.forEach(json.putArray("contents")::add);
        Home.write(file, json.toString());
    }
}
