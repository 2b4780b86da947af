package dev.landfall.filetarget;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.target.CommitId;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import tools.jackson.core.JacksonException;

/**
 * A table that is one file, with the {@link ExportRecord} that Landfall's home has of it.
 *
 * @param name what the user calls it
 */
record SingleFile(Store store, String path, String name) {
    private Path inHome(String ending) {
        return Home.path()
                .resolve("exports")
                .resolve(Digest.of(store.identity() + path).substring(0, 32) + ending);
    }

    /** A record that cannot be read vouches for nothing. */
    Optional<ExportRecord> record() {
        try {
            return Optional.of(Stored.parse(Files.readString(inHome(".json")), ExportRecord.class))
                    .filter(record -> record.format() == ExportRecord.FORMAT);
        } catch (IOException | JacksonException e) {
            return Optional.empty();
        }
    }

    private void keep(ExportRecord record) {
        try {
            Home.write(inHome(".json"), Stored.json(record));
        } catch (IOException e) {
            throw new LandfallException(
                    LandfallException.Kind.FAILED,
                    "Cannot keep the export's record in %s (%s). Check LANDFALL_HOME."
                            .formatted(Home.path(), e.getClass().getSimpleName()),
                    e);
        }
    }

    Optional<FileFormat> format() {
        return record().map(ExportRecord::fileFormat);
    }

    /** How many rows the file has, if it is as Landfall left it. */
    Optional<Long> knownRows() {
        return record().filter(record -> store.stat(path).map(Entry::version).equals(Optional.of(record.version())))
                .map(ExportRecord::rows);
    }

    boolean hasCommitted(CommitId id) {
        return record().filter(record -> record.finishedCommits().contains(id.name()))
                .isPresent();
    }

    /** Fails unless the file is missing, or is just what the last export of this owner's table left. */
    void checkIsOwn(String owner) {
        Entry there = store.stat(path).orElse(null);
        if (there == null) {
            return;
        }
        if (there.folder()) {
            throw LandfallException.usage(name + " is a folder. To write into it, end the target in /.");
        }
        ExportRecord last = record().orElseThrow(() -> refusal("exists, and Landfall has no record of writing it"));
        if (!last.owner().equals(owner)) {
            throw refusal("holds the export of another table or source");
        }
        if (!last.version().equals(there.version()) && !last.contents().contains(checksum())) {
            throw refusal("has been changed since Landfall wrote it");
        }
    }

    private LandfallException refusal(String why) {
        return LandfallException.usage(
                "%s %s. To overwrite it, give %s replace.".formatted(name, why, WriteOptions.MODE));
    }

    String checksum() {
        try (CheckedInputStream bytes = new CheckedInputStream(store.open(path, 0), new CRC32C())) {
            return ExportRecord.checksum(bytes.transferTo(OutputStream.nullOutputStream()), bytes.getChecksum());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Records the next content before it is published, so that the file is known again after a crash on either side of that. */
    void expect(String owner, String checksum) {
        Optional<ExportRecord> last = record();
        Stream<String> earlier = last.filter(record -> record.owner().equals(owner)).stream()
                .flatMap(record -> record.contents().stream());
        keep(new ExportRecord(
                ExportRecord.FORMAT,
                owner,
                "",
                Stream.concat(earlier, Stream.of(checksum)).distinct().toList(),
                last.map(ExportRecord::commits).orElse(null),
                last.map(ExportRecord::fileFormat).orElse(null),
                null));
    }

    /** Records that the expected content has been published. */
    void confirm(CommitId id, String owner, String checksum, FileFormat format, long rows) {
        String version;
        try {
            version = store.stat(path).map(Entry::version).orElse("");
        } catch (LandfallException e) {
            // The login may not be allowed to look. The version would only spare reading the file.
            version = "";
        }
        List<String> earlier = record().map(ExportRecord::finishedCommits).orElse(List.of());
        keep(new ExportRecord(
                ExportRecord.FORMAT, owner, version, List.of(checksum), Stored.withCommit(id, earlier), format, rows));
    }

    /** Where the splits of a load wait to be joined: beside a file on this machine, and otherwise in the home. */
    SplitFiles splitFiles() {
        return new SplitFiles(store.local(path)
                .map(file -> file.resolveSibling(
                        ".landfall-" + Digest.of(StorePath.name(path)).substring(0, 16)))
                .orElseGet(() -> inHome(".splits")));
    }

    /** Removes what a load has staged. */
    void discard(CommitId id, List<String> uploads) {
        splitFiles().remove(id.name());
        store.discardUploads(path, uploads);
    }
}
