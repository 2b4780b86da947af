package dev.landfall.engine.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.source.Split;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * How far a table has been sent.
 *
 * @param shape the origin, the columns and whatever else makes its rows; anything new here has it read from the start
 * @param startFrom the {@code --start-from} under which it was read, which is obeyed once
 * @param digest of all rows, for a table that is sent whole
 */
record TableCheckpoint(
        List<String> shape,
        @Nullable String startFrom,
        @Nullable String position,
        long digest,
        @Nullable Unfinished unfinished) {
    /** The splits that a read has left, and its position once they have been sent. */
    record Unfinished(List<Split> splits, String position) {}

    static List<String> shape(BatchHeader header) {
        return Stream.concat(
                        Stream.of(Digest.of(Arrays.asList(
                                        header.origin(),
                                        header.effect(),
                                        header.schema().key(),
                                        header.cursor(),
                                        header.operation())
                                .toString())),
                        header.schema().columns().stream().map(TableCheckpoint::spell))
                .toList();
    }

    /** Not as messages show a type, since another wording there would have every table sent again. */
    private static String spell(Column column) {
        DataType type = column.type();
        return column.name() + " " + type.kind().name() + ":" + type.size() + ":" + type.scale() + ":"
                + URLEncoder.encode(type.kind().isNested() ? type.toString() : type.nativeName(), UTF_8);
    }

    /** The names in a shape. */
    static List<String> columns(List<String> shape) {
        return shape.stream()
                .skip(1)
                .map(column -> column.substring(0, column.lastIndexOf(' ')))
                .toList();
    }

    static TableCheckpoint parse(String json) {
        return JsonMapper.shared().readValue(json, TableCheckpoint.class);
    }

    String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
