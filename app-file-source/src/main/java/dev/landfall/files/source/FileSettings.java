package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which files a job loads, and when. {@link FileOptions} describes most of these. A null stands for an option that was not
 * given.
 *
 * @param timeout how long a run waits for a file or a marker that has not come
 * @param keyed whether the user has named a key
 */
record FileSettings(
        @Nullable String zipEntry,
        @Nullable String doneMarker,
        Duration settle,
        @Nullable Duration timeout,
        boolean expectsNew,
        boolean reloads,
        FileOptions.@Nullable SameDay sameDay,
        boolean tail,
        boolean noTail,
        boolean following,
        boolean allowsEmpty,
        WriteOptions.@Nullable Mode mode,
        boolean keyed,
        @Nullable TablePath targetTable) {

    /** Fails if the options do not make sense together. */
    static FileSettings of(Options options) {
        boolean following = options.isOn(CursorOptions.FOLLOW);
        for (Option<?> bounded : List.of(FileOptions.EXPECT_NEW, FileOptions.WAIT)) {
            if (following && options.has(bounded)) {
                throw LandfallException.usage(
                        bounded + " is for a run that ends. To watch one that follows, use 'landfall status --check'.");
            }
        }
        if (following && options.isOn(FileOptions.RELOAD)) {
            throw LandfallException.usage(
                    FileOptions.RELOAD + " is for a run that ends. Run it once, and then follow.");
        }
        String marker = options.get(FileOptions.DONE_MARKER).orElse(null);
        if (marker != null && marker.replaceAll("\\{(file|name|date)}", "").matches(".*[{}/*?].*")) {
            throw LandfallException.usage(
                    FileOptions.DONE_MARKER + " is a file's name, which may have {file}, {name} or {date} in it.");
        }
        return new FileSettings(
                options.get(FileOptions.ENTRY).orElse(null),
                marker,
                marker == null || options.has(FileOptions.SETTLE) ? options.value(FileOptions.SETTLE) : Duration.ZERO,
                options.get(FileOptions.WAIT).orElse(null),
                options.isOn(FileOptions.EXPECT_NEW),
                options.isOn(FileOptions.RELOAD),
                options.get(FileOptions.SAME_DAY).orElse(null),
                options.isOn(FileOptions.TAIL),
                options.isOn(FileOptions.NO_TAIL),
                following,
                options.isOn(WriteOptions.ALLOW_EMPTY),
                options.get(WriteOptions.MODE).orElse(null),
                options.has(SyncOptions.KEY),
                options.get(SyncOptions.TARGET_TABLE).orElse(null));
    }
}
