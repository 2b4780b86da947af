package dev.landfall.filetarget;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.formats.write.CsvStyle;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The options of files as a target. */
final class ExportOptions {
    /** These names are stored. */
    enum Format {
        CSV,
        TSV,
        JSONL,
        PARQUET,
        XLSX
    }

    /** What becomes of other files whose names start like the target's. */
    enum Prefixed {
        ADD,
        REPLACE,
        REFUSE
    }

    private static final OptionGroup GROUP = new OptionGroup("export", "Files as a target");

    static final Option<Format> FORMAT = Option.one(
                    "target-format",
                    "FORMAT",
                    Parsers.choice(Format.class),
                    "For files as a target: csv, tsv, jsonl, parquet or xlsx. Default: by the file's name, or csv in a folder.")
            .in(GROUP)
            .basic();
    static final Option<String> PARTITION_BY = Option.list(
                    "partition-by",
                    "COLUMNS",
                    "Write each table as a folder with a subfolder for each value of these columns, as Hive does.")
            .in(GROUP)
            .basic();
    static final Option<Integer> ROLL_SIZE = Option.one(
                    "roll-size",
                    "SIZE",
                    Parsers.size(2047),
                    "Write each table as a folder, and start a new file when one has about this size.")
            .withDefault("256MB", ", where a table is a folder for another reason")
            .in(GROUP);
    static final Option<Duration> ROLL_INTERVAL = Option.one(
                    "roll-interval",
                    "TIME",
                    Parsers::duration,
                    "In a job that runs until it is stopped, gather a table's rows for this long, or up to --roll-size, before they are written.")
            .withDefault("5m", ", but a log or an API waits only if this is given")
            .in(GROUP);
    static final Option<Character> SEPARATOR = Option.one(
                    "target-separator",
                    "CHAR",
                    ExportOptions::separator,
                    "What parts an exported CSV file's values: one character, tab, or a code such as \\u0001. Default: a comma, or a tab in TSV.")
            .in(GROUP);
    static final Option<Charset> ENCODING = Option.one(
                    "target-encoding",
                    "NAME",
                    ExportOptions::encoding,
                    "An exported CSV file's encoding. A row that it cannot hold is rejected.")
            .withDefault("UTF-8")
            .in(GROUP);
    static final Option<Boolean> BOM = Option.flag(
                    "target-bom", "Start an exported CSV file with the mark by which Excel knows UTF-8.")
            .in(GROUP);
    static final Option<Boolean> NO_HEADER = Option.flag(
                    "target-no-header", "Leave the columns' names out of an exported CSV file.")
            .in(GROUP);
    static final Option<String> NULL_TEXT = Option.one(
                    "target-null-text",
                    "TEXT",
                    text -> text,
                    "What stands for NULL in an exported CSV file. A value that reads the same is quoted. Default: nothing.")
            .in(GROUP);
    static final Option<CsvStyle.Text> TEXT = Option.one(
                    "target-text",
                    "RULE",
                    Parsers.choice(CsvStyle.Text.class),
                    "Text that a spreadsheet would run as a formula, in an exported CSV file: guarded (with a ' before it), exact, or plain (exact, and never quoted).")
            .withDefault("guarded")
            .in(GROUP);
    static final Option<String> HEADER = Option.many(
                    "target-header",
                    "TEXT",
                    text -> text,
                    "A field of an exported CSV file's first line, in place of the columns' names; repeatable.")
            .in(GROUP);
    static final Option<Prefixed> PREFIXED = Option.one(
                    "target-prefixed",
                    "RULE",
                    Parsers.choice(Prefixed.class),
                    "The target is the start of a file's name: add a new file to those that start so, replace them, or refuse if there is one.")
            .in(GROUP);

    /** Those that only CSV and TSV have. */
    static final List<Option<?>> SEPARATED = List.of(SEPARATOR, ENCODING, BOM, NO_HEADER, HEADER, NULL_TEXT, TEXT);

    static final List<Option<?>> ALL = Stream.concat(
                    Stream.<Option<?>>of(FORMAT, PARTITION_BY, ROLL_SIZE, ROLL_INTERVAL, PREFIXED), SEPARATED.stream())
            .toList();

    private ExportOptions() {}

    /** The style that the options give a CSV or TSV file. Fails if such a file could not be read. */
    static CsvStyle csvStyle(Options options, char usualSeparator) {
        CsvStyle style = new CsvStyle(
                options.get(SEPARATOR).orElse(usualSeparator),
                options.value(ENCODING).name(),
                options.isOn(BOM),
                !options.isOn(NO_HEADER),
                options.all(HEADER),
                options.get(NULL_TEXT).orElse(""),
                options.value(TEXT));
        if (style.bom() && !style.charset().equals(UTF_8)) {
            throw LandfallException.usage(BOM + " is for UTF-8, so it cannot go with " + ENCODING + ".");
        }
        if (style.nullText().chars().anyMatch(letter -> letter == style.separator() || "\"\r\n".indexOf(letter) >= 0)) {
            throw LandfallException.usage(NULL_TEXT + " cannot hold the separator, a quote or a line break.");
        }
        if (!style.holds(style.separator() + style.nullText())) {
            throw LandfallException.usage(
                    "%s cannot hold the %s or the %s.".formatted(style.charset(), SEPARATOR, NULL_TEXT));
        }
        return style;
    }

    private static char separator(String typed) {
        String text = Parsers.unspelt(typed);
        if (text.length() != 1 || text.matches("[\"\r\n]") || Character.isSurrogate(text.charAt(0))) {
            throw new IllegalArgumentException("one character that is no quote or line break");
        }
        return text.charAt(0);
    }

    private static Charset encoding(String name) {
        Charset charset = Parsers.charset(name);
        if (!charset.canEncode()) {
            throw new IllegalArgumentException("an encoding that can be written");
        }
        return charset;
    }
}
