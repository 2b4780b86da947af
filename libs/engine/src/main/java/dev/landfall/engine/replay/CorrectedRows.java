package dev.landfall.engine.replay;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.Ledger;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * The corrected rows of a replay, each checked against the ledger. The rows wait in a temporary file that only its
 * owner can read.
 */
final class CorrectedRows implements AutoCloseable {
    private static final int CHECKED_AT_ONCE = 500;
    private static final int CHECKED_BYTES = 4 * 1024 * 1024;

    /** Where a line's row is in the file. */
    private record Place(int line, long offset, int length) {}

    private final Ledger ledger;
    private final FileChannel file;
    private final Map<Long, Place> places = new LinkedHashMap<>();
    private final List<RejectLine> unchecked = new ArrayList<>();
    private final Set<TablePath> targets = new TreeSet<>();
    private long repeats;
    private long size;
    private long checkedSize;

    CorrectedRows(Ledger ledger) {
        this.ledger = ledger;
        try {
            this.file = FileChannel.open(
                    Files.createTempFile("landfall-replay", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Reads to the end, or fails at a line that is wrong. */
    void read(InputStream input) {
        LineReader.read(input, line -> {
            Place earlier = places.get(line.id());
            if (earlier == null) {
                places.put(line.id(), keep(line));
            } else if (row(line.id()).equals(line.row())) {
                repeats++;
            } else {
                throw RejectLine.error(
                        line.number(), "has the id of line " + earlier.line() + ", but another row. Keep one of them.");
            }
            unchecked.add(line);
            if (unchecked.size() >= CHECKED_AT_ONCE || size - checkedSize >= CHECKED_BYTES) {
                check();
            }
        });
        check();
    }

    private void check() {
        Map<Long, Map.Entry<TablePath, Set<String>>> known = new HashMap<>();
        ledger.rejects(
                unchecked.stream().map(RejectLine::id).toList(),
                stored -> known.put(
                        stored.id(),
                        Map.entry(
                                stored.target(),
                                columns(LineReader.JSON.readTree(stored.reject().row())))));
        for (RejectLine line : unchecked) {
            Map.Entry<TablePath, Set<String>> stored = known.get(line.id());
            if (stored == null) {
                throw RejectLine.error(
                        line.number(),
                        "has the id " + line.id() + ", which no reject in this target has. Export the rejects again.");
            }
            if (!stored.getKey().toString().equals(line.target())) {
                throw RejectLine.error(
                        line.number(),
                        "names " + line.target() + ", but reject " + line.id() + " is one of " + stored.getKey() + ".");
            }
            checkColumns(line, stored.getValue());
            targets.add(stored.getKey());
        }
        unchecked.clear();
        checkedSize = size;
    }

    private static void checkColumns(RejectLine line, Set<String> expected) {
        for (String column : line.row().propertyNames()) {
            if (!expected.contains(column)) {
                throw RejectLine.error(
                        line.number(),
                        "has a column " + column + ", but the rejected row has only: " + String.join(", ", expected)
                                + ".");
            }
        }
        for (String column : expected) {
            if (!line.row().has(column)) {
                throw RejectLine.error(line.number(), "lacks the column " + column + ". Give it a value, or null.");
            }
        }
    }

    private static Set<String> columns(JsonNode row) {
        return new LinkedHashSet<>(row.propertyNames());
    }

    private Place keep(RejectLine line) {
        ByteBuffer bytes = ByteBuffer.wrap(LineReader.JSON.writeValueAsBytes(line.row()));
        Place place = new Place(line.number(), size, bytes.remaining());
        try {
            while (bytes.hasRemaining()) {
                size += file.write(bytes, size);
            }
        } catch (IOException e) {
            throw unusable(e);
        }
        return place;
    }

    Set<Long> ids() {
        return places.keySet();
    }

    Set<TablePath> targets() {
        return targets;
    }

    /** How many lines only repeat an earlier one. */
    long repeats() {
        return repeats;
    }

    int line(long id) {
        return requireNonNull(places.get(id)).line();
    }

    JsonNode row(long id) {
        Place place = requireNonNull(places.get(id));
        ByteBuffer bytes = ByteBuffer.allocate(place.length());
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, place.offset() + bytes.position()) < 0) {
                    throw new IOException("it was cut short");
                }
            }
        } catch (IOException e) {
            throw unusable(e);
        }
        return LineReader.JSON.readTree(bytes.array());
    }

    private static LandfallException unusable(IOException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "The temporary file for the mended rows cannot be used: " + cause.getMessage() + ".",
                cause);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw unusable(e);
        }
    }
}
