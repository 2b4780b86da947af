package dev.landfall.cdc;

import dev.landfall.cdc.flow.Capture;
import dev.landfall.cdc.mysql.MySqlLog;
import dev.landfall.cdc.postgres.PostgresCaptureOptions;
import dev.landfall.cdc.postgres.PostgresLog;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The connector for change capture. It opens a {@link Capture} on the change log of PostgreSQL, MySQL or MariaDB. */
public final class CaptureConnector implements ChangeSourceConnector {
    /** The options of the end that reads the log, apart from the source's address. */
    public static final List<Option<?>> OPTIONS = Stream.of(
                    List.<Option<?>>of(
                            SyncOptions.TABLE,
                            SyncOptions.EXCLUDE_TABLE,
                            SyncOptions.SPLITS,
                            CursorOptions.START_FROM,
                            SourceOptions.USER),
                    CaptureOptions.SOURCE,
                    PostgresCaptureOptions.ALL)
            .flatMap(List::stream)
            .toList();

    @Override
    public List<String> schemes() {
        return Stream.concat(PostgresDialect.SCHEMES.stream(), MySqlDialect.SCHEMES.stream())
                .toList();
    }

    @Override
    public String description() {
        return "The database's change log, after a first copy. Give --follow, and no --cursor.";
    }

    @Override
    public String example() {
        return "shop warehouse --table 'order*' --follow";
    }

    @Override
    public List<Option<?>> options() {
        return OPTIONS;
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(Feature.CHANGE_CAPTURE, Feature.PARALLEL_SPLITS);
    }

    @Override
    public String streamApp() {
        return "cdc-source";
    }

    /** The job's name does not include the tables, so that the user can select more tables later. */
    @Override
    public String job(Endpoint endpoint, Options options) {
        StringJoiner words = new StringJoiner(" ")
                .add("capture of")
                .add(options.get(SyncOptions.NAME)
                        .orElseGet(() -> ServerAddress.of(endpoint, 0).database()));
        Stream.of(MappingOptions.TARGET_SCHEMA, SyncOptions.TARGET_TABLE)
                .forEach(option -> options.typed(option).forEach(value -> words.add(option + " " + value)));
        return words.toString();
    }

    @Override
    public ChangeSource open(Endpoint endpoint, Options options) {
        Endpoint source =
                options.get(SourceOptions.USER).map(endpoint::withUser).orElse(endpoint);
        if (options.has(SyncOptions.KEY)) {
            throw LandfallException.usage(
                    "A change log identifies rows by their table's own key. Leave out " + SyncOptions.KEY + ".");
        }
        if (options.isOn(CaptureOptions.HISTORY) && options.has(MappingOptions.EXCLUDE_COLUMN)) {
            throw CaptureOptions.historyKeepsColumns();
        }
        if (options.isOn(CaptureOptions.HISTORY)
                && (options.has(TransformOptions.SELECT) || options.has(TransformOptions.TRANSFORM))) {
            throw CaptureOptions.historyKeepsValues();
        }
        if (PostgresDialect.SCHEMES.contains(source.scheme())) {
            return new Capture(options, () -> new PostgresLog(source, options));
        }
        if (!MySqlDialect.SCHEMES.contains(source.scheme())) {
            throw LandfallException.usage("Changes cannot be captured from %s://. Use one of: %s."
                    .formatted(source.scheme(), String.join(", ", schemes())));
        }
        for (Option<?> option : PostgresCaptureOptions.ALL) {
            if (options.has(option)) {
                throw LandfallException.usage(option + " applies only to PostgreSQL.");
            }
        }
        return new Capture(options, () -> new MySqlLog(source, options));
    }
}
