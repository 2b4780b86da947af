package dev.landfall.engine.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.RowChecksum;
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
 * The checkpoint of a {@link CursorPoll}, which says how far a table has been sent.
 *
 * @param shape a digest of the origin and the settings that decide the rows, followed by each column with its type. If
 *     the table now has an entry that is not in this list, it is read from the start
 * @param startFrom the {@code --start-from} under which the table was read. Each value of that option is obeyed only
 *     once
 * @param position the cursor's position, for a table that is read by a cursor
 * @param digest the {@link RowChecksum} of all rows, for a table that is sent whole
 */
record TableCheckpoint(
        List<String> shape,
        @Nullable String startFrom,
        @Nullable String position,
        long digest,
        @Nullable Unfinished unfinished) {
    /** The splits that an interrupted poll has not sent, and the position that holds once they have been sent. */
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

    /**
     * This spelling is stored, so it is kept apart from the one in messages. A change would have every table sent
     * again.
     */
    private static String spell(Column column) {
        DataType type = column.type();
        return column.name() + " " + type.kind().name() + ":" + type.size() + ":" + type.scale() + ":"
                + URLEncoder.encode(type.kind().isNested() ? type.toString() : type.nativeName(), UTF_8);
    }

    /** The names of the columns in a shape. */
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
