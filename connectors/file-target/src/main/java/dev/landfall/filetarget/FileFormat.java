package dev.landfall.filetarget;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TableSchema;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the files of one export are written. */
record FileFormat(ExportOptions.Format kind, boolean gzip, Options options) {
    private static final Pattern ENDING = Pattern.compile("(?is).*\\.(csv|tsv|jsonl|ndjson)(\\.gz)?");

    static Optional<ExportOptions.Format> byName(String path) {
        return Optional.of(ENDING.matcher(path))
                .filter(Matcher::matches)
                .map(name -> ExportOptions.Format.valueOf(
                        name.group(1).toUpperCase(Locale.ROOT).replace("NDJSON", "JSONL")));
    }

    static FileFormat of(String path, Options options) {
        FileFormat format = new FileFormat(
                options.get(ExportOptions.FORMAT)
                        .or(() -> byName(path))
                        .orElseThrow(() -> LandfallException.usage(
                                ("The target is a path, but its name tells no format. End it in .csv, .tsv or .jsonl (with .gz if you like), or"
                                                + " in / for a folder, or give %s. A database is written like postgresql://user@host:5432/database.")
                                        .formatted(ExportOptions.FORMAT))),
                path.toLowerCase(Locale.ROOT).endsWith(".gz"),
                options);
        for (Option<?> option : ExportOptions.SEPARATED) {
            if (format.kind == ExportOptions.Format.JSONL && options.has(option)) {
                throw LandfallException.usage(option + " is for CSV and TSV, not for JSON Lines.");
            }
        }
        if (options.isOn(ExportOptions.BOM) && !format.charset().equals(StandardCharsets.UTF_8)) {
            throw LandfallException.usage(
                    ExportOptions.BOM + " is for UTF-8, so it cannot go with " + ExportOptions.ENCODING + ".");
        }
        if (format.nullText()
                .chars()
                .anyMatch(letter -> letter == format.separator() || "\"\r\n".indexOf(letter) >= 0)) {
            throw LandfallException.usage(
                    ExportOptions.NULL_TEXT + " cannot hold the separator, a quote or a line break.");
        }
        if (!format.holds(format.separator() + format.nullText())) {
            throw LandfallException.usage("%s cannot hold the %s or the %s."
                    .formatted(format.charset(), ExportOptions.SEPARATOR, ExportOptions.NULL_TEXT));
        }
        return format;
    }

    Charset charset() {
        return options.get(ExportOptions.ENCODING).orElse(StandardCharsets.UTF_8);
    }

    char separator() {
        return options.get(ExportOptions.SEPARATOR).orElse(kind == ExportOptions.Format.TSV ? '\t' : ',');
    }

    String nullText() {
        return options.get(ExportOptions.NULL_TEXT).orElse("");
    }

    boolean holds(String text) {
        return holds(charset(), text);
    }

    /** Some encodings write a letter that they lack as another, so only reading it back tells. */
    static boolean holds(Charset charset, String text) {
        return new String(text.getBytes(charset), charset).equals(text);
    }

    Lines lines(TableSchema table) {
        return kind == ExportOptions.Format.JSONL ? new JsonLines(table) : new SeparatedLines(table, this);
    }
}
