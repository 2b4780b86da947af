package dev.landfall.jobs.datax;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.jobs.variable.OptionTemplate;
import java.util.List;
import java.util.Map;

/** The parameters of txtfilewriter and streamwriter. */
final class FileWriters {
    private static final Option<?> ENCODING = OptionCatalog.named("target-encoding");
    private static final Option<?> FORMAT = OptionCatalog.named("target-format");
    private static final Option<?> HEADER = OptionCatalog.named("target-header");
    private static final Option<?> NO_HEADER = OptionCatalog.named("target-no-header");
    private static final Option<?> NULL_TEXT = OptionCatalog.named("target-null-text");
    private static final Option<?> PREFIXED = OptionCatalog.named("target-prefixed");
    private static final Option<?> SEPARATOR = OptionCatalog.named("target-separator");
    private static final Option<?> TEXT = OptionCatalog.named("target-text");

    private static final Map<String, String> MODES =
            Map.of("truncate", "replace", "append", "add", "nonConflict", "refuse");

    private FileWriters() {}

    static OptionTemplate text(Node parameter) {
        parameter
                .required()
                .knowing(
                        "path",
                        "fileName",
                        "writeMode",
                        "fileFormat",
                        "fieldDelimiter",
                        "lineDelimiter",
                        "encoding",
                        "compress",
                        "header",
                        "nullFormat",
                        "dateFormat",
                        "format",
                        "suffix",
                        "byteEncoding",
                        "csvWriterConfig",
                        "table",
                        "quoteChar",
                        "commitSize");
        parameter.get("fileFormat").onlyIf("text|csv", "Use text or csv");
        parameter.get("lineDelimiter").onlyIf("\n", "Lines end in LF");
        parameter.get("compress").onlyIf("gzip", "Use gzip");
        parameter.get("byteEncoding").onlyIf("", "Bytes are written in hex; encode them in the reader's SQL");
        if (parameter.get("csvWriterConfig").isGiven()) {
            throw parameter.get("csvWriterConfig").unsupported("setting up the CSV writer", "Leave it out");
        }
        String mode = MODES.get(parameter.get("writeMode").required().text().strip());
        if (mode == null) {
            throw parameter.get("writeMode").wrong("must be truncate, append or nonConflict");
        }
        boolean csv = parameter.get("fileFormat").text("text").equalsIgnoreCase("csv");
        boolean gzip = parameter.get("compress").isGiven();
        parameter
                .translation()
                .differs("One file is written, whole or not at all" + (gzip ? ", and its name ends in .gz." : ".")
                        + (csv ? "" : " A value that holds the delimiter or a line break is a reject."));
        OptionTemplate draft = file(parameter, gzip ? ".gz" : "")
                .with(PREFIXED, mode)
                .with(TEXT, csv ? "exact" : "plain")
                .with(
                        NULL_TEXT,
                        parameter.get("nullFormat").isPresent()
                                ? parameter.get("nullFormat").template()
                                : "null");
        draft = parameter.get("encoding").copyTo(parameter.get("fieldDelimiter").copyTo(draft, SEPARATOR), ENCODING);
        Node dates = parameter.get(parameter.get("dateFormat").isGiven() ? "dateFormat" : "format");
        if (dates.isGiven()) {
            parameter.translation().differs("A time that dateFormat would cut short is a reject.");
            draft = dates.set(draft, MappingOptions.DATE_FORMAT, "*=" + dates.template());
        }
        List<OptionTemplate.Value> header = parameter.get("header").all().stream()
                .map(name -> name.value(name.template()))
                .toList();
        return header.isEmpty() ? draft.with(NO_HEADER, "true") : draft.withValues(HEADER, header);
    }

    static OptionTemplate stream(Node parameter) {
        parameter.knowing(
                "print", "fieldDelimiter", "encoding", "path", "fileName", "recordNumBeforeSleep", "sleepTime");
        OptionTemplate draft = parameter.get("path").isGiven()
                        && parameter.get("fileName").isGiven()
                ? file(parameter, "")
                        .with(WriteOptions.MODE, "replace")
                        .with(TEXT, "plain")
                        .with(NO_HEADER, "true")
                        .with(NULL_TEXT, "null")
                : OptionTemplate.EMPTY.with(
                        EndpointOptions.TARGET.url(), parameter.get("print").truth(true) ? "print://" : "discard://");
        return parameter.get("fieldDelimiter").copyTo(draft.with(SEPARATOR, "tab"), SEPARATOR);
    }

    private static OptionTemplate file(Node parameter, String ending) {
        String folder = parameter.get("path").required().template();
        Node name = parameter.get("fileName").required();
        return name.set(
                OptionTemplate.EMPTY.with(FORMAT, "csv"),
                EndpointOptions.TARGET.url(),
                (folder.matches("(?s)/.*|\\.\\.?/.*|\\$\\{.*") ? "" : "./")
                        + folder.replaceFirst("/*\\z", "/")
                        + name.template()
                        + ending);
    }
}
