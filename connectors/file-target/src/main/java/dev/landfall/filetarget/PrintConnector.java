package dev.landfall.filetarget;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.engine.export.Destination;
import dev.landfall.engine.export.ExportConnector;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code print://} shows the rows, and {@code discard://} only counts them. */
public final class PrintConnector implements ExportConnector {
    /** What could steer a terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    @Override
    public List<String> schemes() {
        return List.of("print", "discard");
    }

    @Override
    public String look(Endpoint endpoint) {
        return "It keeps no rows.";
    }

    @Override
    public Destination open(Endpoint endpoint, Options options) {
        // With --json, standard output is the summary's alone.
        PrintStream stream = options.isOn(SyncOptions.JSON) ? System.err : System.out;
        return new Printer(
                endpoint.url(),
                endpoint.scheme().equals("print") ? stream : null,
                options.get(ExportOptions.SEPARATOR).orElse('\t').toString(),
                options.get(ExportOptions.NULL_TEXT).orElse("null"));
    }

    private record Printer(String name, @Nullable PrintStream stream, String separator, String nullText)
            implements Destination, Destination.File, Destination.Draft {
        @Override
        public List<Destination.File> files(List<SourceName> tables, String server) {
            return Collections.nCopies(tables.size(), this);
        }

        @Override
        public void check() {}

        @Override
        public Destination.Draft begin(TableSchema columns) {
            return this;
        }

        @Override
        public List<Reject> write(RowBatch rows) {
            if (stream != null) {
                print(
                        stream,
                        IntStream.range(0, rows.size())
                                .mapToObj(row -> line(rows, row))
                                .collect(joining()));
            }
            return List.of();
        }

        private String line(RowBatch rows, int row) {
            List<@Nullable String> values = rows.texts(row);
            StringJoiner line = new StringJoiner(separator, "", "\n");
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                line.add(value == null ? nullText : printable(value));
            }
            return line.toString();
        }

        @Override
        public void store(Reject reject) {
            print(System.err, printable("Rejected: " + reject.reason() + " " + reject.row()) + "\n");
        }

        private static String printable(String text) {
            return CONTROL.matcher(text)
                    .replaceAll(
                            found -> "\\\\x%02x".formatted((int) found.group().charAt(0)));
        }

        private static void print(PrintStream to, String text) {
            to.writeBytes(text.getBytes(UTF_8));
            to.flush();
        }

        @Override
        public void publish() {}

        @Override
        public List<String> notes() {
            return List.of();
        }

        @Override
        public void close() {}
    }
}
