package dev.landfall.cli.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The classes that this run loads. The launcher has the JVM list them until one run of a kind has succeeded, and they
 * then go to the {@link ClassArchive}. None of this is worth a word to the user when it fails.
 */
public final class ClassRecording {
    private final @Nullable Path folder;
    private @Nullable Recording recording;

    private record Recording(String kind, InputStream lines) {}

    public ClassRecording() {
        String given = System.getProperty("landfall.classes");
        folder = given == null ? null : Path.of(given).toAbsolutePath();
        String name = System.getProperty("landfall.recording");
        if (folder != null && name != null) {
            try {
                recording = new Recording(
                        name.substring(0, name.lastIndexOf('.')), Files.newInputStream(folder.resolve(name)));
                // With no name, the file cannot be left behind.
                Files.delete(folder.resolve(name));
            } catch (IOException e) {
                // The next run of this kind records again.
            }
        }
    }

    /** Has the archive brought up to date, if it needs that, by a process that nobody waits for. */
    public void handOver() {
        if (folder == null) {
            return;
        }
        ClassArchive archive = new ClassArchive(folder);
        try {
            if (recording != null) {
                archive.offer(recording.kind(), new String(recording.lines().readAllBytes(), UTF_8));
            }
            if (recording != null || archive.wasRefused()) {
                archive.updateInBackground();
            }
        } catch (IOException e) {
            // Later runs start more slowly, and that is all.
        }
    }
}
