package dev.landfall.engine.options;

import dev.landfall.connector.option.ApiOptions;
import dev.landfall.connector.option.CaptureOptions;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.FieldOptions;
import dev.landfall.connector.option.FileOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.MqttOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.SyslogOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.formats.option.FormatOptions;
import java.util.List;
import java.util.stream.Stream;

/** Every option that a sync can have. */
public final class OptionCatalog {
    /** In the order, and under the headings, of the help. */
    public static final List<Section> SECTIONS = List.of(
            Section.of(
                    "Tables and runs",
                    List.of(
                            SyncOptions.TABLE,
                            SyncOptions.EXCLUDE_TABLE,
                            SyncOptions.WHERE,
                            SyncOptions.ALLOW_ROW_SECURITY,
                            SyncOptions.NAME,
                            SyncOptions.TARGET_TABLE,
                            SyncOptions.KEY,
                            SyncOptions.TAKE_OVER,
                            SyncOptions.SERIES,
                            SyncOptions.ONCE,
                            SyncOptions.MAX_REJECTS,
                            SyncOptions.DRY_RUN,
                            SyncOptions.JSON)),
            Section.of(
                    "Logins", EndpointOptions.SOURCE.all(), EndpointOptions.TARGET.all(), EndpointOptions.LEDGER.all()),
            Section.of("Writing", WriteOptions.ALL),
            Section.of("Names and types", MappingOptions.ALL, MappingOptions.OF_TABLES),
            Section.of("Columns and transforms", TransformOptions.ALL),
            Section.of("Drivers, queries and shards", SourceOptions.ALL),
            Section.of("Cursors and following", CursorOptions.ALL),
            Section.of("Change capture", CaptureOptions.ALL),
            Section.of("Formats of files, replies and messages", FormatOptions.ALL),
            Section.of("Files", FileOptions.ALL, FieldOptions.ALL),
            Section.of("APIs", ApiOptions.ALL),
            Section.of(
                    "Brokers and syslog",
                    MessageOptions.ALL,
                    MqttOptions.ALL,
                    SyslogOptions.ALL.stream()
                            .filter(option -> !option.equals(SyslogOptions.MAX_MESSAGE_SIZE))
                            .toList()),
            Section.of("Exporting to files", ExportOptions.ALL),
            Section.of(
                    "Speed and failures",
                    RateOptions.ALL,
                    List.of(
                            SyncOptions.CHANNELS,
                            SyncOptions.SPLITS,
                            SyncOptions.SPLIT_KEY,
                            SyncOptions.RESUME_WITHIN,
                            SyncOptions.RETRIES,
                            SyncOptions.TIMEOUT,
                            SyncOptions.METRICS_PORT),
                    AlertOptions.ALL),
            Section.of("On a Flink cluster", FlinkOptions.ALL));

    public static final List<Option<?>> ALL =
            SECTIONS.stream().flatMap(section -> section.options().stream()).toList();

    /** Those that say nothing about how a source is read, and so go with any. */
    public static final List<Option<?>> COMMON = Stream.of(
                    List.<Option<?>>of(
                            SyncOptions.NAME,
                            SyncOptions.TARGET_TABLE,
                            SyncOptions.KEY,
                            SyncOptions.TAKE_OVER,
                            SyncOptions.MAX_REJECTS,
                            CursorOptions.FOLLOW),
                    List.<Option<?>>of(
                            SyncOptions.ALLOW_ROW_SECURITY, WriteOptions.MODE, WriteOptions.ON_SCHEMA_CHANGE),
                    MappingOptions.ALL,
                    TransformOptions.ALL,
                    RateOptions.ALL,
                    List.<Option<?>>of(SyncOptions.CHANNELS, SyncOptions.METRICS_PORT, SyncOptions.JSON),
                    AlertOptions.ALL,
                    EndpointOptions.SOURCE.all(),
                    EndpointOptions.TARGET.all(),
                    EndpointOptions.LEDGER.all())
            .flatMap(List::stream)
            .toList();

    /** Options on one subject. */
    public record Section(String heading, List<Option<?>> options) {

        @SafeVarargs
        static Section of(String heading, List<Option<?>>... lists) {
            return new Section(heading, Stream.of(lists).flatMap(List::stream).toList());
        }
    }

    private OptionCatalog() {}
}
