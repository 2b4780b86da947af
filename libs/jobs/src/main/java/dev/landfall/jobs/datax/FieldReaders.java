package dev.landfall.jobs.datax;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.jobs.variable.OptionTemplate;
import java.util.List;
import java.util.Locale;

/** The parameters of txtfilereader and streamreader. */
final class FieldReaders {
    private FieldReaders() {}

    static ReaderOptions text(Node parameter) {
        parameter
                .required()
                .knowing(
                        "path",
                        "column",
                        "fieldDelimiter",
                        "encoding",
                        "compress",
                        "skipHeader",
                        "nullFormat",
                        "csvReaderConfig",
                        "bufferSize",
                        "fileFormat");
        List<Node> columns = parameter.get("column").items();
        List<OptionTemplate.Value> fields = columns.size() == 1
                        && columns.get(0).json().isString()
                        && columns.get(0).text().matches("'?\\*'?")
                ? List.of()
                : columns.stream().map(FieldReaders::textField).toList();
        OptionTemplate draft = OptionTemplate.EMPTY
                .with(EndpointOptions.SOURCE.url(), "text://")
                .withValues(
                        OptionCatalog.named("path"),
                        parameter.get("path").required().items().stream()
                                .map(path -> path.value(path.template()))
                                .toList())
                .withValues(OptionCatalog.named("field"), fields);
        draft = parameter.get("fieldDelimiter").copyTo(draft, FormatOptions.SEPARATOR);
        draft = parameter.get("encoding").copyTo(draft, FormatOptions.ENCODING);
        draft = parameter.get("compress").copyTo(draft, OptionCatalog.named("compression"));
        Node nullFormat = parameter.get("nullFormat");
        draft = nullFormat.isPresent() && nullFormat.template().isEmpty()
                ? draft.with(OptionCatalog.named("empty-is-null"), "true")
                : nullFormat.copyTo(draft, FormatOptions.NULL_TEXT);
        if (parameter.get("skipHeader").truth(false)) {
            draft = draft.with(FormatOptions.DATA_ROW, "2");
        }
        return new ReaderOptions(parser(draft, parameter.get("csvReaderConfig")), List.of(), fields.size());
    }

    private static OptionTemplate parser(OptionTemplate given, Node config) {
        config.knowing(
                "textQualifier",
                "useTextQualifier",
                "trimWhitespace",
                "skipEmptyRecords",
                "escapeMode",
                "useComments",
                "comment",
                "recordDelimiter",
                "delimiter",
                "caseSensitive",
                "captureRawRecord",
                "safetySwitch");
        config.get("escapeMode").onlyIf("1", "A quote in a field is written twice");
        config.get("useComments").onlyIf("false", "Take the comments out of the file");
        config.get("recordDelimiter").onlyIf("\r?\n|\r", "A row ends with its line");
        if (!config.get("skipEmptyRecords").truth(true)) {
            config.translation().differs("Empty lines are skipped, whatever skipEmptyRecords says.");
        }
        OptionTemplate draft = config.get("delimiter").copyTo(given, FormatOptions.SEPARATOR);
        draft = config.get("useTextQualifier").truth(true)
                ? config.get("textQualifier").copyTo(draft, FormatOptions.QUOTE)
                : draft.with(FormatOptions.QUOTE, "none");
        return config.get("trimWhitespace").truth(true)
                ? draft.with(OptionCatalog.named("trim-fields"), "true")
                : draft;
    }

    private static OptionTemplate.Value textField(Node column) {
        Node index = column.knowing("type", "index", "value", "format", "name").get("index");
        if (index.isGiven() == column.get("value").isPresent() || index.number(0) < 0) {
            throw column.wrong("must have either an index, from 0, or a value");
        }
        return column.value(type(column.get("type").required(), column.get("format"))
                + (index.isGiven()
                        ? " #" + (index.number(0) + 1)
                        : " =" + column.get("value").template()));
    }

    static ReaderOptions stream(Node parameter, long channels) {
        Node count = parameter
                .required()
                .knowing("sliceRecordCount", "column")
                .get("sliceRecordCount")
                .required();
        if (count.number(0) < 1 || count.number(0) > Long.MAX_VALUE / channels) {
            throw count.wrong("must be at least 1");
        }
        List<OptionTemplate.Value> fields = parameter.get("column").required().items().stream()
                .map(FieldReaders::streamField)
                .toList();
        OptionTemplate draft = OptionTemplate.EMPTY
                .with(EndpointOptions.SOURCE.url(), "generate://")
                .withValues(OptionCatalog.named("field"), fields);
        return new ReaderOptions(
                count.set(draft, OptionCatalog.named("rows"), Long.toString(count.number(0) * channels)),
                List.of(),
                fields.size());
    }

    private static OptionTemplate.Value streamField(Node column) {
        Node value =
                column.knowing("type", "value", "random", "dateFormat", "name").get("value");
        return column.value(type(column.get("type"), column.get("dateFormat"))
                + (value.isGiven()
                                || (value.isPresent() && !column.get("random").isGiven())
                        ? " =" + value.template()
                        : " random " + column.get("random").required().template()));
    }

    private static String type(Node type, Node format) {
        String name = type.text("string").toLowerCase(Locale.ROOT);
        return name.equals("bool")
                ? "boolean"
                : name.equals("date") && format.isGiven() ? "date(" + format.template() + ")" : name;
    }
}
