package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.source.TargetType;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.table.InferredTable;
import dev.landfall.formats.table.InputProfile;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some files, each a split.
 *
 * @param again makes it anew for {@link #withTargetTypes}
 */
record FileIncrement(
        Scope scope,
        InferredTable layout,
        List<Part> parts,
        List<String> superseded,
        String position,
        List<String> notes,
        Function<Map<String, TargetType>, Scan> again)
        implements Scan {

    private static final long WORTH_A_THREAD = 1 << 20;

    /** A file, or a stretch of a log, with a scan for each of its inputs. */
    record Part(
            String name,
            Contents.Opener contents,
            List<InputProfile> scans,
            List<@Nullable String> origin,
            long bytes) {

        long records() {
            return scans.stream()
                    .mapToLong(scan -> scan.estimate(bytes / scans.size()))
                    .sum();
        }
    }

    @Override
    public TableSchema schema() {
        return layout.schema();
    }

    @Override
    public Scan withTargetTypes(Map<String, TargetType> types) {
        return again.apply(types);
    }

    @Override
    public SplitPlan split(SplitHints hints) {
        return new SplitPlan(
                IntStream.range(0, parts.size())
                        .mapToObj(i -> new Split(i + 1, "", parts.get(i).name()))
                        .toList(),
                true,
                parts.stream().mapToLong(Part::records).sum());
    }

    @Override
    public SplitReader open(Split split) {
        Part part = parts.get(split.number() - 1);
        try {
            Contents contents = part.contents().open();
            if (contents.inputs().size() != part.scans().size()) {
                contents.close();
                throw Contents.changed(part.name());
            }
            SplitReader rows = reader(part, contents);
            return part.bytes() > WORTH_A_THREAD ? new ReadAhead(rows) : rows;
        } catch (IOException | BadInput e) {
            throw failure(part.name(), e);
        }
    }

    private SplitReader reader(Part part, Contents contents) {
        SplitReader rows = layout.open(contents.inputs(), part.scans(), part.origin());
        return new SplitReader() {
            @Override
            public @Nullable RowBatch next() {
                RowBatch batch;
                try {
                    batch = rows.next();
                } catch (RuntimeException e) {
                    // A file that is being overwritten is not at fault for what it seemed to hold.
                    contents.confirm();
                    throw e;
                }
                if (batch == null) {
                    contents.confirm();
                }
                return batch;
            }

            @Override
            public void close() {
                try (contents) {
                    rows.close();
                } catch (IOException e) {
                    throw failure(part.name(), e);
                }
            }
        };
    }

    static LandfallException failure(String name, Exception cause) {
        return (cause instanceof BadInput bad
                        ? bad
                        : new BadInput(
                                cause instanceof EOFException ? "it is cut short" : String.valueOf(cause.getMessage())))
                .in(name);
    }
}
