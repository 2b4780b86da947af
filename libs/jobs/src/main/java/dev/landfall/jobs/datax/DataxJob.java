package dev.landfall.jobs.datax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.jobs.variable.OptionTemplate;
import dev.landfall.jobs.variable.Variables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A job file of DataX's. */
public final class DataxJob {
    public static final int MOST_BYTES = 4 << 20;
    static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)}|\\$(\\w+)");

    /** A string, a comment, or a variable that stands outside both for a piece of JSON. */
    private static final Pattern PIECE = Pattern.compile(
            "(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"?|'(?:[^'\\\\]++|\\\\.)*+'?|//[^\\n]*+|/\\*.*?(?:\\*/|\\z)|(\\$\\{[^{}$]*+})|\\$(\\w++)");
    /** DataX's own parser takes all of these. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final Path file;
    private final String text;

    private DataxJob(Path file, String text) {
        this.file = file;
        this.text = text;
    }

    /** Goes by what the file holds, unless its name says YAML. */
    public static boolean isOne(Path file) {
        return !file.toString().matches("(?is).*\\.ya?ml")
                && Pattern.compile("\\s*+[{/]").matcher(read(file).text).lookingAt();
    }

    public static DataxJob read(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            byte[] all = bytes.readNBytes(MOST_BYTES + 1);
            if (all.length > MOST_BYTES) {
                throw LandfallException.usage("The job " + file + " is larger than 4 MB, which is the limit.");
            }
            return new DataxJob(
                    file,
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(all)).toString().replaceFirst("^\uFEFF", ""));
        } catch (IOException e) {
            throw LandfallException.usage("The job " + file
                    + (e instanceof NoSuchFileException ? " does not exist." : " cannot be read as text in UTF-8."));
        }
    }

    /**
     * The job in Landfall's options. Variables stay in them, but for those whose values decide what the options are.
     *
     * @param zone that of the JVM in which DataX would run
     */
    public Translation translate(Variables variables, ZoneId zone) {
        Translation translation = new Translation();
        Node root = new Node(parse(variables), "", variables, translation).knowing("job", "core", "common");
        Node job = root.get("job").required().knowing("setting", "content", "preHandler", "postHandler");
        for (String hook : List.of("preHandler", "postHandler")) {
            if (job.get(hook).isGiven()) {
                throw job.get(hook).unsupported("a hook", "Run it before or after Landfall");
            }
        }
        List<Node> contents = job.get("content").required().items();
        if (contents.size() != 1) {
            translation.warn("Only the first entry of job.content is run, as in DataX.");
        }
        Node content = contents.stream()
                .findFirst()
                .orElseThrow(() -> job.get("content").wrong("is missing"))
                .knowing("reader", "writer", "transformer");
        Node reader = content.get("reader").required().knowing("name", "parameter");
        Node writer = content.get("writer").required().knowing("name", "parameter");
        Settings settings = new Settings(root);

        String readerName = reader.get("name").required().text();
        ReaderOptions reading = switch (readerName) {
            case "mysqlreader" -> new DatabaseReader(reader.get("parameter"), Product.MYSQL).reading();
            case "postgresqlreader" -> new DatabaseReader(reader.get("parameter"), Product.POSTGRESQL).reading();
            case "rdbmsreader" -> new DatabaseReader(reader.get("parameter"), Product.OTHER).reading();
            case "txtfilereader" -> FieldReaders.text(reader.get("parameter"));
            case "streamreader" -> FieldReaders.stream(reader.get("parameter"), settings.channels());
            default ->
                throw reader.get("name")
                        .unsupported(
                                readerName,
                                "The readers are mysqlreader, postgresqlreader, rdbmsreader, txtfilereader and streamreader");
        };
        String writerName = writer.get("name").required().text();
        List<OptionTemplate> writes = switch (writerName) {
            case "mysqlwriter" -> new DatabaseWriter(writer.get("parameter"), Product.MYSQL).writes(reading);
            case "postgresqlwriter" -> new DatabaseWriter(writer.get("parameter"), Product.POSTGRESQL).writes(reading);
            case "txtfilewriter" -> List.of(FileWriters.text(writer.get("parameter")));
            case "streamwriter" -> List.of(FileWriters.stream(writer.get("parameter")));
            default ->
                throw writer.get("name")
                        .unsupported(
                                writerName,
                                "The writers are mysqlwriter, postgresqlwriter, txtfilewriter and streamwriter");
        };
        OptionTemplate common = settings.options()
                .with(MappingOptions.LOCAL_ZONE, zone.getId())
                .under(Transformers.of(content.get("transformer"), reading.width(), zone));
        for (int i = 0; i < writes.size(); i++) {
            translation.add(common.under(
                            writes.size() == 1
                                    ? reading.together()
                                    : reading.apart().get(i))
                    .under(writes.get(i)));
        }
        return translation;
    }

    private JsonNode parse(Variables variables) {
        String filled = PIECE.matcher(text)
                .replaceAll(piece -> Matcher.quoteReplacement(
                        piece.group(1) != null
                                ? variables.fill(piece.group(1))
                                : piece.group(2) != null
                                        ? variables.fill("${" + piece.group(2) + "}")
                                        : piece.group()));
        try {
            return JSON.readTree(filled);
        } catch (JacksonException e) {
            // The parser's own message quotes the text, which may be a password.
            TokenStreamLocation at = e.getLocation();
            throw LandfallException.usage("The job " + file
                    + (at == null
                            ? " is too deeply nested."
                            : " is not JSON, at line %s, column %s.".formatted(at.getLineNr(), at.getColumnNr())));
        }
    }
}
