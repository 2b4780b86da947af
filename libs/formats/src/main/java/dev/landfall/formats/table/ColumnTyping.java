package dev.landfall.formats.table;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.record.ReadSettings;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles one column's type from all inputs, and how each of them spells it. */
final class ColumnTyping {

    private final ReadSettings settings;
    private final int index;
    private final InferredSchema.Known before;
    private final List<InputProfile> scans;
    private final boolean mayAsk;
    private Function<ColumnProfile, InferredSchema.Spelling> shows = ColumnProfile::shows;
    private InferredSchema.@Nullable Spelling shown;
    private boolean kept;
    private boolean odd;

    /** @param mayAsk false where nobody can be asked what is meant, so that a doubt makes the column text */
    ColumnTyping(
            ReadSettings settings, int index, InferredSchema.Known before, List<InputProfile> scans, boolean mayAsk) {
        this.settings = settings;
        this.index = index;
        this.before = before;
        this.scans = scans;
        this.mayAsk = mayAsk;
    }

    /** Null if there has been no value. */
    @Nullable
    TypeKind kind() {
        TypeKind kind = null;
        for (InputProfile scan : scans) {
            kind = wider(kind, kindIn(scan));
        }
        // A column that the table has as numbers or dates can only become text.
        return kind == TypeKind.JSONB && before.kind() != null && before.kind() != kind
                ? TypeKind.TEXT
                : wider(before.kind(), kind);
    }

    /**
     * Keeps a column to the numbers, dates or booleans that it has landed as. Gives that kind, or a wider one that loses
     * nothing. A value that fits neither is odd, and has no say in how the others are read.
     */
    TypeKind keep(TypeKind storedKind) {
        kept = true;
        odd = kind() == TypeKind.TEXT;
        overlookOddValues();
        if (storedKind == TypeKind.INT64
                && scans.stream()
                        .anyMatch(scan ->
                                scan.column(index).hasFraction(spellingIn(scan).decimalMark()))) {
            return TypeKind.DECIMAL;
        }
        return storedKind == TypeKind.DATE && any(ColumnProfile::hasTimeOfDay) ? TypeKind.LOCAL_DATETIME : storedKind;
    }

    /** Whether the column is kept, and some of its values must be rejected. */
    boolean hasOddValues() {
        return odd;
    }

    /** Says that the column is no text, so that its values show their spelling although some are neither numbers nor dates. */
    void overlookOddValues() {
        shows = ColumnProfile::showsAmongText;
        shown = null;
    }

    /** The type in which to read a column of text that has values such as the target wants; null if it has none. */
    @Nullable
    DataType typeBesideOddValues(DataType wanted) {
        return switch (wanted.kind()) {
            case INT16, INT32, INT64, DECIMAL, FLOAT32, FLOAT64 -> any(ColumnProfile::hasSpeltNumber) ? wanted : null;
            case DATE, LOCAL_DATETIME, INSTANT -> moment(wanted);
            default -> null;
        };
    }

    /** Whether a time may gain or lose a zone is for the conversion to say. */
    private @Nullable DataType moment(DataType wanted) {
        boolean zoned = any(ColumnProfile::hasInstant);
        if (zoned == any(ColumnProfile::hasLocalMoment)) {
            return null;
        } else if (zoned) {
            return DataType.of(TypeKind.INSTANT);
        }
        return wanted.kind() == TypeKind.DATE ? wanted : DataType.of(TypeKind.LOCAL_DATETIME);
    }

    private boolean any(Predicate<ColumnProfile> test) {
        return scans.stream().map(scan -> scan.column(index)).anyMatch(test);
    }

    private @Nullable TypeKind kindIn(InputProfile scan) {
        ColumnProfile values = scan.column(index);
        TypeKind kind = values.kind(before.kind() == null);
        InferredSchema.Spelling spelling = spellingIn(scan);
        if (kind == TypeKind.DECIMAL) {
            Character mark = spelling.decimalMark();
            return isList(scan, mark) || (mark == null ? !mayAsk && values.openNumber() > 0 : !values.allows(mark))
                    ? TypeKind.TEXT
                    : kind;
        }
        ReadSettings.DateOrder own = values.shows().dateOrder();
        boolean contradicts = own != null && own != spelling.dateOrder();
        return contradicts || (!mayAsk && values.openDate() > 0 && spelling.dateOrder() == null) ? TypeKind.TEXT : kind;
    }

    /** Among decimal points, 1,2 is a list. */
    private boolean isList(InputProfile scan, @Nullable Character mark) {
        return Objects.equals(mark, ',')
                && settings.decimalMark() == null
                && !scan.hintsAtComma()
                && scan.hasPointColumn()
                && !(kept && Objects.equals(before.spelling().decimalMark(), ','));
    }

    private static @Nullable TypeKind wider(@Nullable TypeKind one, @Nullable TypeKind other) {
        if (one == null || other == null || one == other) {
            return one == null ? other : one;
        }
        Set<TypeKind> both = EnumSet.of(one, other);
        if (both.contains(TypeKind.JSONB)) {
            return TypeKind.JSONB;
        } else if (both.equals(EnumSet.of(TypeKind.INT64, TypeKind.DECIMAL))) {
            return TypeKind.DECIMAL;
        }
        return both.equals(EnumSet.of(TypeKind.DATE, TypeKind.LOCAL_DATETIME))
                ? TypeKind.LOCAL_DATETIME
                : TypeKind.TEXT;
    }

    /** What the user said, or else the nearest evidence: the column's own, its input's, other inputs', earlier loads'. */
    InferredSchema.Spelling spellingIn(InputProfile scan) {
        ColumnProfile values = scan.column(index);
        // Another column's 1,2 may be a list, which is too little to make a thousand of 1.234.
        boolean weak = !scan.hintsAtComma()
                && Objects.equals(scan.shows().decimalMark(), ',')
                && values.openNumber() > 0
                && !values.hasOpenComma();
        InferredSchema.Spelling usual =
                new InferredSchema.Spelling(weak || scan.hintsAtComma() || values.hasOpenComma() ? null : '.', null);
        // A batch of messages is too small a sample, and too arbitrary, to overrule the earlier ones.
        InferredSchema.Spelling spelling = new InferredSchema.Spelling(settings.decimalMark(), settings.dateOrder())
                .or(kept && (!mayAsk || values.isMixed()) ? before.spelling() : InferredSchema.Spelling.UNKNOWN)
                .or(shows.apply(values))
                .or(weak ? new InferredSchema.Spelling(null, scan.shows().dateOrder()) : scan.shows())
                .or(shown())
                .or(usual);
        return odd && isList(scan, spelling.decimalMark())
                ? new InferredSchema.Spelling('.', spelling.dateOrder())
                : spelling;
    }

    /** A sentence for the summary, if a value has made text of what looks like numbers or dates. */
    Optional<String> surprise() {
        return scans.stream()
                .filter(scan ->
                        before.kind() != TypeKind.TEXT && scan.column(index).surprisingText() > 0)
                .findFirst()
                .map(scan ->
                        "The column %s is text, to keep the value on line %s of %s as it is. A model's type, or --null-text, reads it otherwise."
                                .formatted(before.name(), scan.column(index).surprisingText(), scan.name()));
    }

    /** What to keep for later loads. */
    InferredSchema.Spelling shown() {
        if (shown != null) {
            return shown;
        }
        List<InferredSchema.Spelling> now =
                scans.stream().map(scan -> shows.apply(scan.column(index))).toList();
        InferredSchema.Spelling agreed = InputProfile.agreed(
                Stream.concat(now.stream(), Stream.of(before.spelling())).toList());
        shown = kept && !mayAsk ? before.spelling().or(agreed) : agreed;
        return shown;
    }

    /** Fails if a value has two meanings in this type, and nothing tells which. */
    void checkClear(DataType type) {
        TypeKind.Family family = type.kind().family();
        for (InputProfile scan : mayAsk ? scans : List.<InputProfile>of()) {
            ColumnProfile values = scan.column(index);
            if (family == TypeKind.Family.DATE
                    && values.openDate() > 0
                    && spellingIn(scan).dateOrder() == null) {
                throw LandfallException.usage(
                        ("In %s, the column %s has a date on line %s that, like 03/04/2026, can be read with the day or the month first."
                                        + " Say which with --date-order dmy or mdy, or with --date-format '%s=dd/MM/yyyy'.")
                                .formatted(scan.name(), before.name(), values.openDate(), before.name()));
            }
            if ((family == TypeKind.Family.LONG || family == TypeKind.Family.DOUBLE)
                    && values.openNumber() > 0
                    && spellingIn(scan).decimalMark() == null) {
                throw LandfallException.usage(
                        ("In %s, the column %s has a number on line %s where, as in 1,234 or 1.234, the mark may set off thousands or decimals."
                                        + " Say which mark is the decimal one with --decimal-mark point or comma.")
                                .formatted(scan.name(), before.name(), values.openNumber()));
            }
        }
    }
}
