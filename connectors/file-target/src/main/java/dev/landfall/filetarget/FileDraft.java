package dev.landfall.filetarget;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.export.Destination;
import dev.landfall.filesystem.Upload;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.util.RawValue;

/** A table's rows on their way into its file. */
final class FileDraft implements Destination.Draft {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final ExportedFile file;
    private final List<Column> columns;
    private final Lines lines;
    private final Charset charset;
    private final Checksum sum = new CRC32C();
    private final StringBuilder text = new StringBuilder();
    private final FileChannel lock;
    private final Upload upload;
    private final Writer out;
    private final Runnable afterPublishing;
    private long size;
    private boolean discarding;
    private boolean published;
    private @Nullable Writer rejects;

    FileDraft(ExportedFile file, TableSchema table, Runnable afterPublishing) {
        this.afterPublishing = afterPublishing;
        this.file = file;
        this.columns = table.columns();
        this.lines = file.format().lines(table);
        this.charset = file.format().charset();
        this.lock = lock();
        try {
            file.check();
            this.upload = file.store().create(file.path());
        } catch (RuntimeException e) {
            unlock();
            throw e;
        }
        try {
            Files.deleteIfExists(rejectsFile());
            OutputStream bytes = new BufferedOutputStream(new Summed(), BUFFER_BYTES);
            this.out = new OutputStreamWriter(
                    file.format().gzip() ? new GZIPOutputStream(bytes, BUFFER_BYTES) : bytes, charset);
        } catch (IOException e) {
            upload.close();
            unlock();
            throw homeFailure(e);
        }
        text.append(lines.head());
    }

    private FileChannel lock() {
        try {
            return Home.lock(file.local(".lock"))
                    .orElseThrow(() -> new LandfallException(
                            LandfallException.Kind.ALREADY_RUNNING,
                            file.name() + " is being written by another run.",
                            null));
        } catch (IOException e) {
            throw homeFailure(e);
        }
    }

    @Override
    public List<Reject> write(RowBatch rows) {
        List<Reject> refused = new ArrayList<>();
        @Nullable String[] values = new String[columns.size()];
        for (int row = 0; row < rows.size(); row++) {
            Reject reject = read(rows, row, values);
            if (reject == null) {
                lines.append(values, text);
            } else {
                refused.add(reject);
            }
        }
        try {
            out.append(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        text.setLength(0);
        return refused;
    }

    /** Fills in a row's values, unless the file would change one. */
    private @Nullable Reject read(RowBatch rows, int row, @Nullable String[] values) {
        Fields fields = new Fields(rows.data(), rows.offset(row));
        for (int i = 0; i < values.length; i++) {
            TypeKind kind = columns.get(i).type().kind();
            String value = fields.next() ? fields.text(columns.get(i).type()) : null;
            values[i] = value;
            if (value != null && !lines.canHold(value)) {
                return rows.reject(
                        row,
                        rows.schema().columns().get(i).name(),
                        "With no quotes, the value would read as several, or as NULL.");
            }
            if (value == null || kind.family() != TypeKind.Family.STRING) {
                continue;
            }
            if (value.indexOf('\uFFFD') >= 0 && !isUtf8(fields)) {
                return rows.reject(row, rows.schema().columns().get(i).name(), "The text is not valid UTF-8.");
            }
            if (!charset.equals(StandardCharsets.UTF_8) && !FileFormat.holds(charset, value)) {
                return rows.reject(
                        row,
                        rows.schema().columns().get(i).name(),
                        "The text has a character that " + charset + " lacks.");
            }
        }
        return null;
    }

    private static boolean isUtf8(Fields field) {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(field.data(), field.offset(), field.length()));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    @Override
    public void store(Reject reject) {
        try {
            if (rejects == null) {
                rejects = Files.newBufferedWriter(rejectsFile());
            }
            rejects.append(JsonNodeFactory.instance
                            .objectNode()
                            .put("position", reject.position())
                            .put("key", reject.key())
                            .put("column", reject.column())
                            .put("reason", reject.reason())
                            .putRawValue("row", new RawValue(reject.row()))
                            .toString())
                    .append('\n')
                    .flush();
        } catch (IOException e) {
            throw homeFailure(e);
        }
    }

    private Path rejectsFile() {
        return file.local(".rejects.jsonl");
    }

    @Override
    public long rowsToReplace(long limit) {
        return file.countRows(limit);
    }

    @Override
    public void publish() {
        try {
            out.append(text).close();
            file.publish(upload, ExportedFile.checksum(size, sum));
            published = true;
            afterPublishing.run();
        } catch (IOException e) {
            throw homeFailure(e);
        }
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(published ? lines.notes() : List.of());
        if (rejects != null) {
            notes.add("The rejected rows are in " + rejectsFile() + ".");
        }
        return notes;
    }

    @Override
    public void close() {
        discarding = true;
        try (lock;
                upload;
                Writer stored = rejects) {
            out.close();
        } catch (IOException e) {
            // Nothing is left to be written.
        }
    }

    private void unlock() {
        try {
            lock.close();
        } catch (IOException e) {
            throw homeFailure(e);
        }
    }

    private static LandfallException homeFailure(IOException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "Cannot keep the export's record in %s (%s). Check LANDFALL_HOME."
                        .formatted(Home.path(), cause.getClass().getSimpleName()),
                cause);
    }

    /** Takes the size and the checksum of what goes to the store. */
    private final class Summed extends OutputStream {

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] from, int offset, int length) throws IOException {
            if (!discarding) {
                upload.write(from, offset, length);
                sum.update(from, offset, length);
                size += length;
            }
        }
    }
}
