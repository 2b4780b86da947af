package dev.landfall.files.fields;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Parsers;
import dev.landfall.formats.option.FormatOptions;

/** The options of {@code text://} and {@code generate://}, whose rows are declared field by field. */
public final class FieldOptions {
    /** How a text file is packed. */
    public enum Compression {
        GZIP,
        BZIP2,
        ZIP
    }

    public static final Option<String> PATH = Option.many(
                    "path",
                    "FILE",
                    Parsers::text,
                    "For text://: a file, a folder or a pattern, read whole at every run; repeatable.")
            .basic();
    public static final Option<Field> FIELD = Option.many(
                    "field",
                    "FIELD",
                    Field::parse,
                    "For text:// and generate://: a column, such as 'long #1', 'date(dd/MM/yyyy) #3', 'string =eu' or 'long random 1,9'. Repeatable.")
            .basic();
    public static final Option<Compression> COMPRESSION = Option.one(
            "compression",
            "KIND",
            Parsers.choice(Compression.class),
            "For text://: gzip, bzip2 or zip. Default: none.");
    public static final Option<Boolean> TRIM_FIELDS =
            Option.flag("trim-fields", "For text://: drop the spaces and tabs round a field that is not quoted.");
    public static final Option<Boolean> EMPTY_IS_NULL =
            Option.flag("empty-is-null", "For text://: an empty field is NULL.");
    public static final Option<Long> ROWS = Option.one(
                    "rows", "N", FieldOptions::count, "For generate://: how many rows to make.")
            .basic();

    /** Other sources look at a file to find these two out. */
    public static final Option<String> SEPARATOR =
            FormatOptions.SEPARATOR.withDefault(",", " (a comma)").in(OptionGroup.OTHERS);

    public static final Option<Integer> DATA_ROW =
            FormatOptions.DATA_ROW.withDefault("1").in(OptionGroup.OTHERS);

    private FieldOptions() {}

    private static long count(String text) {
        if (!text.matches("\\d{1,15}")) {
            throw new IllegalArgumentException("a whole number");
        }
        return Long.parseLong(text);
    }
}
