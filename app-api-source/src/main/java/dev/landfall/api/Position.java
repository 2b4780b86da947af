package dev.landfall.api;

import dev.landfall.api.cursor.Watermark;
import dev.landfall.api.reply.ReplyProfile;
import dev.landfall.formats.table.InferredSchema;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What one pull leaves for the next.
 *
 * @param cursor the field and the parameter that the mark is of; empty for none
 * @param startedFrom the {@code --start-from} that led to the mark; empty for none
 * @param digest of the pull's records
 */
record Position(
        InferredSchema shape, ReplyProfile habits, String cursor, Watermark mark, String startedFrom, long digest) {
    static Position parse(@Nullable String json) {
        return json == null
                ? new Position(InferredSchema.NONE, ReplyProfile.NONE, "", Watermark.NONE, "", 0)
                : JsonMapper.shared().readValue(json, Position.class);
    }

    String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
