package dev.landfall.connector.option;

import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;

/** The options of files as a target. */
public final class ExportOptions {
    public enum Format {
        CSV,
        TSV,
        JSONL
    }

    /** What becomes of text that a spreadsheet would take for a formula. */
    public enum Text {
        GUARDED,
        EXACT,
        /** With no quotes either. */
        PLAIN
    }

    /** What becomes of other files whose names start like the target's. */
    public enum Prefixed {
        ADD,
        REPLACE,
        REFUSE
    }

    public static final Option<Format> FORMAT = Option.one(
            "target-format",
            "FORMAT",
            Parsers.choice(Format.class),
            "For files as a target: csv, tsv or jsonl. Default: by the file's name, or csv in a folder.");
    public static final Option<Character> SEPARATOR = Option.one(
            "target-separator",
            "CHAR",
            ExportOptions::separator,
            "What parts an exported CSV file's values: one character, tab, or a code such as \\u0001. Default: a comma, or a tab in TSV.");
    public static final Option<Charset> ENCODING = Option.one(
            "target-encoding",
            "NAME",
            ExportOptions::encoding,
            "An exported CSV file's encoding. A row that it cannot hold is rejected. Default: UTF-8.");
    public static final Option<Boolean> BOM =
            Option.flag("target-bom", "Start an exported CSV file with the mark by which Excel knows UTF-8.");
    public static final Option<Boolean> NO_HEADER =
            Option.flag("target-no-header", "Leave the columns' names out of an exported CSV file.");
    public static final Option<String> NULL_TEXT = Option.one(
            "target-null-text",
            "TEXT",
            text -> text,
            "What stands for NULL in an exported CSV file. A value that reads the same is quoted. Default: nothing.");
    public static final Option<Text> TEXT = Option.one(
            "target-text",
            "RULE",
            Parsers.choice(Text.class),
            "Text that a spreadsheet would run as a formula, in an exported CSV file: guarded (with a ' before it), exact, or plain (exact, and never quoted). Default: guarded.");
    public static final Option<String> HEADER = Option.many(
            "target-header",
            "TEXT",
            text -> text,
            "A field of an exported CSV file's first line, in place of the columns' names; repeatable.");
    public static final Option<Prefixed> PREFIXED = Option.one(
            "target-prefixed",
            "RULE",
            Parsers.choice(Prefixed.class),
            "The target is the start of a file's name: add a new file to those that start so, replace them, or refuse if there is one.");

    /** Those that only CSV and TSV have. */
    public static final List<Option<?>> SEPARATED =
            List.of(SEPARATOR, ENCODING, BOM, NO_HEADER, HEADER, NULL_TEXT, TEXT);

    public static final List<Option<?>> ALL = Stream.concat(Stream.<Option<?>>of(FORMAT, PREFIXED), SEPARATED.stream())
            .toList();

    private ExportOptions() {}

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
