package dev.landfall.api.cursor;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out how far a pull lets the cursor move.
 *
 * <p>A record may change after its page has been read, and then a later page shows a higher value than that change has.
 * So the cursor moves only to a value that is known to have been there when the pull began.
 */
public final class CursorProgress {
    private static final Pattern TIME_NAME =
            Pattern.compile("(?i:.*(time|date|modif|creat|chang|edit).*|ts|.*_(at|ts))|.*At");

    private final String field;
    private final boolean fixed;
    private final boolean timed;
    private final @Nullable CursorValue safeBefore;
    private final @Nullable CursorValue seenBefore;
    private @Nullable CursorValue safe;
    private @Nullable CursorValue seen;
    private @Nullable CursorValue last;
    private boolean rising = true;
    private Instant began = Instant.MIN;
    private int pages;

    /** @param fixed whether a record keeps its value, as it does its key */
    public CursorProgress(String field, boolean fixed, Watermark before) {
        this.field = field;
        this.fixed = fixed;
        this.timed = TIME_NAME.matcher(field).matches();
        this.safeBefore =
                Optional.ofNullable(before.safe()).flatMap(CursorValue::parse).orElse(null);
        this.seenBefore =
                Optional.ofNullable(before.seen()).flatMap(CursorValue::parse).orElse(null);
    }

    /** A page begins, which the server sent at this time. */
    public void page(Instant sent) {
        if (pages++ == 0) {
            began = sent;
        }
    }

    public void value(String text) {
        CursorValue value = CursorValue.parse(text)
                .filter(parsed -> last == null || isNumber(parsed) == isNumber(last))
                .orElseThrow(() -> LandfallException.usage(
                        "%s %s has values that are not all numbers or all ISO 8601 times, so their order is unknown. Choose another field."
                                .formatted(CursorOptions.CURSOR, field)));
        rising &= last == null || last.compareTo(value) <= 0;
        last = value;
        CursorValue time = timed ? value.asTime() : value;
        // One record that is dated in the future must not hide all that come before then.
        if (!time.isSurelyAfter(began)) {
            seen = higher(seen, value);
            if (pages == 1 || time.isSurelyBefore(began) || (seenBefore != null && value.compareTo(seenBefore) <= 0)) {
                safe = higher(safe, value);
            }
        }
    }

    private static boolean isNumber(CursorValue value) {
        return value.kind() == CursorValue.Kind.NUMBER;
    }

    /** Where the cursor stands once these records have landed. */
    public Watermark reached() {
        if (last == null) {
            throw LandfallException.usage(
                    "No record has a value for %s %s. Give the field's name as the API spells it, or its path."
                            .formatted(CursorOptions.CURSOR, field));
        }
        // Values that rise prove no order by the cursor: one on an earlier page may have changed since, unless it
        // cannot.
        CursorValue reached = higher(safeBefore, rising && fixed && isNumber(last) ? seen : safe);
        CursorValue highest = higher(seenBefore, seen);
        return new Watermark(reached == null ? null : reached.text(), highest == null ? null : highest.text());
    }

    private static @Nullable CursorValue higher(@Nullable CursorValue one, @Nullable CursorValue other) {
        return one == null || (other != null && other.compareTo(one) > 0) ? other : one;
    }
}
