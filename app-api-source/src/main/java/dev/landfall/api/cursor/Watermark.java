package dev.landfall.api.cursor;

import org.jspecify.annotations.Nullable;

/**
 * Where a cursor stands between pulls.
 *
 * @param safe no record that is still unread has a lower value
 * @param seen the highest value so far, which may be ahead of that
 */
public record Watermark(@Nullable String safe, @Nullable String seen) {
    public static final Watermark NONE = new Watermark(null, null);
}
