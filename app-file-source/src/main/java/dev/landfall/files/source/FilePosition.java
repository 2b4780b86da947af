package dev.landfall.files.source;

import dev.landfall.formats.table.InferredSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a table has had from its files. Those that have been taken away are remembered too, since they may come back.
 *
 * @param files by name, in the order in which they were loaded
 * @param newest the file that last replaced the table, unless others have been added since
 */
record FilePosition(
        InferredSchema shape,
        Map<String, Loaded> files,
        @Nullable String newest,
        List<Tail> tails) {

    /** @param digest of its bytes, unpacked; empty if it was passed over for a newer one */
    record Loaded(String version, long size, String digest, boolean empty) {}

    /**
     * How far a log has been read. It is known by its bytes, since rotation changes its name.
     *
     * @param version of the file when it was read to its end; empty while a last line waits
     * @param head the digest of its first bytes
     * @param last the digest of the bytes just before the offset
     */
    record Tail(String name, String version, long offset, long lines, String head, String last) {}

    static FilePosition parse(@Nullable String json) {
        return json == null
                ? new FilePosition(InferredSchema.NONE, Map.of(), null, List.of())
                : JsonMapper.shared().readValue(json, FilePosition.class);
    }

    String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
