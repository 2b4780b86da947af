package dev.landfall.filetarget;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.write.CsvRowWriter;
import dev.landfall.formats.write.CsvStyle;
import dev.landfall.formats.write.JsonLinesRowWriter;
import dev.landfall.formats.write.RowFileWriter;
import dev.landfall.formats.write.XlsxRowWriter;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a table's files are written. It is stored as JSON, so its fields keep their names.
 *
 * @param csv null unless the kind is CSV or TSV
 */
record FileFormat(
        ExportOptions.Format kind, boolean gzip, @Nullable CsvStyle csv) {
    private static final Pattern ENDING =
            Pattern.compile("(?i)(?<=[^/])\\.(csv|tsv|jsonl|ndjson|parquet|xlsx)(\\.gz)?\\z");

    static boolean hasEnding(String path) {
        return ENDING.matcher(path).find();
    }

    static String withoutEnding(String path) {
        return ENDING.matcher(path).replaceFirst("");
    }

    static LandfallException unknown() {
        return LandfallException.usage(
                ("The target is a path, but its name tells no format. End it in .csv, .tsv or .jsonl (with .gz if you like), in .parquet or .xlsx, or"
                                + " in / for a folder, or give %s. A database is written like postgresql://user@host:5432/database.")
                        .formatted(ExportOptions.FORMAT));
    }

    /** The format that the options or else a file's name give. Fails if the options do not suit it. */
    static Optional<FileFormat> of(String path, Options options) {
        return options.get(ExportOptions.FORMAT)
                .or(() -> ENDING.matcher(path)
                        .results()
                        .findFirst()
                        .map(name -> ExportOptions.Format.valueOf(
                                name.group(1).toUpperCase(Locale.ROOT).replace("NDJSON", "JSONL"))))
                .map(kind -> of(kind, path.toLowerCase(Locale.ROOT).endsWith(".gz"), options));
    }

    private static FileFormat of(ExportOptions.Format kind, boolean gzip, Options options) {
        if (kind == ExportOptions.Format.CSV || kind == ExportOptions.Format.TSV) {
            return new FileFormat(
                    kind, gzip, ExportOptions.csvStyle(options, kind == ExportOptions.Format.TSV ? '\t' : ','));
        }
        FileFormat format = new FileFormat(kind, gzip, null);
        for (Option<?> option : ExportOptions.SEPARATED) {
            if (options.has(option)) {
                throw LandfallException.usage(
                        "%s is for CSV and TSV, not for %s files.".formatted(option, format.ending()));
            }
        }
        if (gzip && !format.writesText()) {
            throw LandfallException.usage(
                    "A ." + Parsers.word(kind) + " file is compressed already. Leave out the .gz.");
        }
        return format;
    }

    String ending() {
        return "." + Parsers.word(kind) + (gzip ? ".gz" : "");
    }

    boolean writesText() {
        return csv != null || kind == ExportOptions.Format.JSONL;
    }

    /**
     * In a text file, a date that the user has given a format or a zone is text, and a nested value is JSON. PostgreSQL's
     * arrays and composites are JSON in JSON Lines, and keep PostgreSQL's text in CSV.
     */
    DataType storedType(Column column, Options options) {
        TypeKind type = column.type().kind();
        if (kind == ExportOptions.Format.PARQUET) {
            return ParquetFiles.storedType(column);
        } else if (kind == ExportOptions.Format.XLSX) {
            return XlsxRowWriter.storedType(column);
        }
        boolean formatted = (options.has(MappingOptions.DATE_FORMAT) && type.family() == TypeKind.Family.DATE)
                || (options.has(MappingOptions.LOCAL_ZONE) && type == TypeKind.INSTANT);
        if (formatted) {
            return DataType.of(TypeKind.TEXT);
        }
        return kind == ExportOptions.Format.JSONL || type.isNested()
                ? NestedTypes.jsonIfStructured(column.type())
                : column.type();
    }

    /** This format for rows that will follow others in one file. */
    FileFormat withoutHead() {
        return new FileFormat(kind, gzip, csv == null ? null : csv.withoutHead());
    }

    /** Whether the bytes of such rows can simply follow one another. An encoding such as UTF-16 starts each file with a mark. */
    boolean concatenates() {
        return csv == null
                ? writesText()
                : "a".getBytes(csv.charset()).length * 2 == "aa".getBytes(csv.charset()).length;
    }

    /** Any compression is left to the caller. */
    RowFileWriter writer(TableSchema schema, OutputStream out) {
        return switch (kind) {
            case CSV, TSV -> new CsvRowWriter(schema, requireNonNull(csv), out);
            case JSONL -> new JsonLinesRowWriter(schema, out);
            case PARQUET -> ParquetFiles.writer(schema, out);
            case XLSX -> new XlsxRowWriter(schema, out);
        };
    }

    /** Fails if the format cannot have these columns. */
    void check(TableSchema schema) {
        writer(schema, OutputStream.nullOutputStream()).close();
    }
}
