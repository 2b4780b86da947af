package dev.landfall.formats.option;

import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.model.ModelFile;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.ReadSettings;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The options that say how the records of files, replies and messages are read. */
public final class FormatOptions {

    public static final Option<Format> FORMAT = Option.one(
                    "format",
                    "FORMAT",
                    Parsers.choice(Format.class),
                    "csv, tsv, json, jsonl, xml, xlsx, parquet or lines. Default: by a file's name or a reply's type; json for messages.")
            .in(OptionGroup.FORMATS)
            .basic();
    public static final Option<String> MODEL = Option.text(
                    "model",
                    "FILE",
                    "A YAML model: the columns, their types and where they are found. Default: inferred.")
            .in(OptionGroup.FORMATS)
            .basic();
    public static final Option<String> RECORDS = Option.text(
                    "records",
                    "PATH",
                    "Where the records are in JSON ($.data.items) or XML (/shop/order). Default: the list that it holds.")
            .in(OptionGroup.FORMATS);
    public static final Option<String> PATTERN = Option.text(
                    "pattern",
                    "REGEX",
                    "A regular expression for lines. Each group, such as (?<status>\\d+), is a column.")
            .in(OptionGroup.FORMATS);
    public static final Option<Charset> ENCODING = Option.one(
                    "encoding", "NAME", Parsers::charset, "The text's encoding, such as GBK.")
            .withDefault("UTF-8")
            .in(OptionGroup.FORMATS);
    public static final Option<String> SEPARATOR = Option.one(
                    "separator",
                    "TEXT",
                    Parsers::separator,
                    "What stands between CSV's fields; tab for a tab. Default: found out.")
            .in(OptionGroup.FORMATS);
    public static final Option<Character> QUOTE = Option.one(
                    "quote", "CHAR", FormatOptions::quote, "What quotes CSV's fields, or none.")
            .withDefault("\"")
            .in(OptionGroup.FORMATS);
    public static final Option<String> COLUMNS = Option.list(
                    "columns", "NAME", "The fields' names, in order, for CSV that has no header.")
            .in(OptionGroup.FORMATS);
    public static final Option<String> NULL_TEXT = Option.many(
                    "null-text", "TEXT", Parsers::text, "Text that stands for NULL, such as \\N or n/a. Repeatable.")
            .in(OptionGroup.FORMATS);
    public static final Option<Character> DECIMAL_MARK = Option.one(
                    "decimal-mark", "MARK", FormatOptions::mark, "point or comma. Default: as the numbers show.")
            .in(OptionGroup.FORMATS);
    public static final Option<ReadSettings.DateOrder> DATE_ORDER = Option.one(
                    "date-order",
                    "ORDER",
                    Parsers.choice(ReadSettings.DateOrder.class),
                    "dmy or mdy, for dates such as 03/04/2026. Default: as the other dates show.")
            .in(OptionGroup.FORMATS);
    public static final Option<Integer> MAX_COLUMNS = Option.one(
                    "max-columns",
                    "N",
                    Parsers.between(1, 1500),
                    "How many columns are inferred. Further fields are kept together in _extra.")
            .withDefault("500")
            .in(OptionGroup.FORMATS);

    /** A row of InnoDB holds under 200 columns of text, and a stream's source cannot ask what its target is. */
    private static final Option<Integer> MAX_MESSAGE_COLUMNS =
            MAX_COLUMNS.withDefault("150").in(OptionGroup.MESSAGES);

    public static final Option<String> SHEET = Option.text(
                    "sheet", "NAME", "A workbook's sheet, by name or number. Default: the only one with rows.")
            .in(OptionGroup.FORMATS);
    public static final Option<Integer> HEADER_ROW = Option.one(
                    "header-row",
                    "LINE",
                    Parsers.between(0, 1_000_000),
                    "The header's line, or 0 if there is none. Default: found out.")
            .in(OptionGroup.FORMATS);
    public static final Option<Integer> DATA_ROW = Option.one(
                    "data-row",
                    "LINE",
                    Parsers.between(1, 1_000_000),
                    "The first line of data. Default: the one after the header.")
            .in(OptionGroup.FORMATS);
    public static final Option<ReadSettings.TotalRows> TOTALS = Option.one(
                    "totals",
                    "RULE",
                    Parsers.choice(ReadSettings.TotalRows.class),
                    "What to do with rows of totals and subtotals: skip or keep. Default: they stop the file.")
            .in(OptionGroup.FORMATS);
    public static final Option<Character> ESCAPE = Option.one(
                    "escape",
                    "CHAR",
                    FormatOptions::escape,
                    "What escapes a quote, a separator or a line break in CSV, such as a backslash. Default: quotes are doubled.")
            .in(OptionGroup.FORMATS);
    public static final Option<Integer> FOOTER_ROWS = Option.one(
                    "footer-rows",
                    "N",
                    Parsers.between(0, 1000),
                    "How many rows at the end are no data, such as a total.")
            .in(OptionGroup.FORMATS);

    /** Those that {@link #settings} reads for messages. */
    public static final List<Option<?>> OF_MESSAGES = List.of(
            FORMAT,
            MODEL,
            RECORDS,
            PATTERN,
            ENCODING,
            SEPARATOR,
            QUOTE,
            COLUMNS,
            NULL_TEXT,
            DECIMAL_MARK,
            DATE_ORDER,
            MAX_MESSAGE_COLUMNS);

    public static final List<Option<?>> ALL = Stream.concat(
                    OF_MESSAGES.stream().filter(option -> !option.equals(MAX_MESSAGE_COLUMNS)),
                    Stream.of(MAX_COLUMNS, SHEET, HEADER_ROW, DATA_ROW, FOOTER_ROWS, TOTALS, ESCAPE))
            .toList();

    private FormatOptions() {}

    /** Reads the model too, if one is named. */
    public static ReadSettings settings(Options options) {
        return settings(options, MAX_COLUMNS);
    }

    public static ReadSettings settingsOfMessages(Options options) {
        return settings(options, MAX_MESSAGE_COLUMNS);
    }

    private static ReadSettings settings(Options options, Option<Integer> maxColumns) {
        Optional<Model> model = model(options);
        return new ReadSettings(
                options.get(FORMAT).orElse(null),
                options.get(ENCODING).orElse(null),
                options.get(SEPARATOR).orElse(null),
                new ReadSettings.Quoting(
                        options.value(QUOTE),
                        options.has(QUOTE),
                        options.get(ESCAPE).orElse(null)),
                new ReadSettings.Rows(
                        options.get(HEADER_ROW).orElse(null),
                        options.get(DATA_ROW).orElse(null),
                        options.get(FOOTER_ROWS).orElse(null),
                        options.all(COLUMNS)),
                options.get(TOTALS).orElse(null),
                options.get(SHEET).orElse(null),
                options.get(RECORDS).or(() -> model.map(Model::records)).orElse(null),
                options.get(PATTERN).or(() -> model.map(Model::pattern)).orElse(null),
                options.all(NULL_TEXT),
                options.get(DECIMAL_MARK).orElse(null),
                options.get(DATE_ORDER).orElse(null),
                MappingOptions.formats(options),
                options.value(maxColumns),
                model.orElse(null));
    }

    /** The options with the table that their model names, unless they name one themselves. */
    public static Options withModelsTable(Options options) {
        return options.has(SyncOptions.TARGET_TABLE)
                ? options
                : options.with(
                        SyncOptions.TARGET_TABLE,
                        model(options).map(Model::table).stream().toList());
    }

    private static Optional<Model> model(Options options) {
        return options.get(MODEL).map(file -> ModelFile.read(Path.of(file)));
    }

    private static Character quote(String typed) {
        if (!typed.equalsIgnoreCase("none") && !typed.matches("[^\\s,;]")) {
            throw new IllegalArgumentException("one character, or none");
        }
        return typed.length() == 1 ? typed.charAt(0) : '\0';
    }

    private static Character escape(String typed) {
        if (!typed.matches("[^\\s,;\"']")) {
            throw new IllegalArgumentException("one character that is no quote");
        }
        return typed.charAt(0);
    }

    private static Character mark(String typed) {
        return switch (typed.toLowerCase(Locale.ROOT)) {
            case "point", "." -> '.';
            case "comma", "," -> ',';
            default -> throw new IllegalArgumentException("point or comma");
        };
    }
}
