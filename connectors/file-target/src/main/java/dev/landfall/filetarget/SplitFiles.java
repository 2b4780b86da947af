package dev.landfall.filetarget;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.target.CommitId;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.Stores;
import dev.landfall.filesystem.Upload;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** The hidden folder on this machine in which the splits of a one-file table wait to be joined. */
record SplitFiles(Path folder) {
    private static final Store DISK = Stores.open(Endpoint.parse(Endpoint.Role.TARGET, "/"));

    /** A name for one attempt at a split. It starts with the name of its commit. */
    static String newName(CommitId id, Split split) {
        return id.name() + "." + split.number() + "." + UUID.randomUUID();
    }

    /** Whether splits are written in this format at once. Those of any other are spooled, and encoded as they are joined. */
    static boolean joinsUndecoded(FileFormat format) {
        return format.concatenates() || format.kind() == ExportOptions.Format.PARQUET;
    }

    /** Starts a split's file. */
    RowEncoder create(String name, FileFormat format, TableSchema schema) {
        UploadStream out = new UploadStream(upload(name));
        return joinsUndecoded(format)
                ? new RowEncoder(out, format.withoutHead(), schema)
                : new RowEncoder(
                        out,
                        false,
                        bytes -> new RowSpool.Writer(
                                format.writer(schema, OutputStream.nullOutputStream()), new DataOutputStream(bytes)));
    }

    /**
     * Writes one file that has the rows of these splits, in their order.
     *
     * @return how many values were guarded only now
     */
    long join(List<String> names, FileFormat format, TableSchema schema, UploadStream out) throws IOException {
        if (format.kind() == ExportOptions.Format.PARQUET && !names.isEmpty()) {
            ParquetFiles.join(names.stream().map(folder::resolve).toList(), out);
            return 0;
        }
        try (RowEncoder encoder = new RowEncoder(out, format, schema)) {
            if (format.concatenates()) {
                // The head comes first, and then each split's bytes. A gzip file may have any number of members.
                encoder.finish();
                for (String name : names) {
                    try (InputStream bytes = Files.newInputStream(folder.resolve(name))) {
                        out.writeAll(bytes);
                    }
                }
            } else {
                for (String name : names) {
                    encode(name, schema, encoder);
                }
                encoder.finish();
            }
            return encoder.guardedValues();
        }
    }

    /** The rows that the format rejects now are those that it rejected when they were spooled. */
    private void encode(String name, TableSchema schema, RowEncoder encoder) throws IOException {
        try (SeekableByteChannel spool = Files.newByteChannel(folder.resolve(name))) {
            DataInputStream bytes = new DataInputStream(Channels.newInputStream(spool));
            while (spool.position() < spool.size()) {
                encoder.write(RowSpool.read(schema, bytes));
            }
        }
    }

    /** Only its owner can read the folder, since the file may be a private one. */
    private Upload upload(String name) {
        try {
            Path above = requireNonNull(folder.getParent());
            if (!Files.isDirectory(above)) {
                Files.createDirectories(above);
            }
            Home.makeFolderOf(folder.resolve(name));
        } catch (IOException e) {
            // The store fails likewise, and says why in the usual words.
        }
        return DISK.createInPlace(path(name));
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    boolean has(String name, long size) {
        return DISK.stat(path(name)).filter(file -> file.size() == size).isPresent();
    }

    /** The paths of the files whose names have this start. */
    List<String> list(String start) {
        return DISK.list(folder.toString()).stream()
                .filter(file -> file.name().startsWith(start))
                .map(Entry::path)
                .toList();
    }

    /** Removes those files, and the folder if that empties it. */
    void remove(String start) {
        list(start).forEach(DISK::delete);
        DISK.deleteIfEmpty(folder.toString());
    }
}
