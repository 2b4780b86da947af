package dev.landfall.filetarget;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.engine.export.Destination;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.Upload;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * One table's file, which is replaced only if it is what the last export of that table left.
 *
 * @param told whether the user has allowed replacing any file
 */
record ExportedFile(Store store, String path, String name, FileFormat format, String owner, boolean told)
        implements Destination.File {
    /** One of the files that Landfall's home has for this one. */
    Path local(String ending) {
        return Home.path()
                .resolve("exports")
                .resolve(Digest.of(store.identity() + path).substring(0, 32) + ending);
    }

    @Override
    public void check() {
        Entry there = told ? null : store.stat(path).orElse(null);
        if (there == null) {
            return;
        }
        if (there.folder()) {
            throw LandfallException.usage(name + " is a folder. To write into it, end the target in /.");
        }
        Provenance last = Provenance.read(local(".json"))
                .orElseThrow(() -> refusal("exists, and Landfall has no record of writing it"));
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

    private String checksum() {
        try (CheckedInputStream bytes = new CheckedInputStream(store.open(path, 0), new CRC32C())) {
            return checksum(bytes.transferTo(OutputStream.nullOutputStream()), bytes.getChecksum());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Counts the rows of the file that is there, up to a limit. A line break between quotes ends none. */
    long countRows(long limit) {
        if (store.stat(path).isEmpty()) {
            return 0;
        }
        Options options = format.options();
        boolean separated = format.kind() != ExportOptions.Format.JSONL;
        boolean quotes = separated && !options.is(ExportOptions.TEXT, ExportOptions.Text.PLAIN);
        long rows = separated && !options.isOn(ExportOptions.NO_HEADER) ? -1 : 0;
        try (InputStream bytes = store.open(path, 0);
                Reader text = new BufferedReader(
                        new InputStreamReader(format.gzip() ? new GZIPInputStream(bytes) : bytes, format.charset()))) {
            boolean quoted = false;
            for (int next = text.read(); next >= 0 && rows < limit; next = text.read()) {
                quoted ^= quotes && next == '"';
                rows += next == '\n' && !quoted ? 1 : 0;
            }
        } catch (ZipException | EOFException notAnExport) {
            return 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Math.max(0, rows);
    }

    static String checksum(long size, Checksum sum) {
        return size + ":" + Long.toHexString(sum.getValue());
    }

    /** The new content is recorded first, so that the file is known again after a crash on either side of the rename. */
    void publish(Upload upload, String checksum) throws IOException {
        check();
        Stream<String> earlier = Provenance.read(local(".json"))
                .filter(last -> last.owner().equals(owner))
                .stream()
                .flatMap(last -> last.contents().stream());
        new Provenance(
                        owner,
                        "",
                        Stream.concat(earlier, Stream.of(checksum)).distinct().toList())
                .write(local(".json"));
        upload.publish();
        try {
            new Provenance(owner, store.stat(path).map(Entry::version).orElse(""), List.of(checksum))
                    .write(local(".json"));
        } catch (IOException | LandfallException e) {
            // The file is published, and may have been collected already. The version would only spare reading it.
        }
    }

    @Override
    public Destination.Draft begin(TableSchema columns) {
        return new FileDraft(this, columns, () -> {});
    }
}
