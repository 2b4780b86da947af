package dev.landfall.verify;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.plan.RecordedJob;
import dev.landfall.engine.plan.RowMapping;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.RejectQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads a table from the source and from the target, as hashed rows in the target's types. {@link Comparison} builds a
 * {@link Pass} for each side and then calls {@link #read}. The visitors are called from many threads.
 */
final class SideReader {
    private final Readers readers;
    private final Ledger ledger;
    private final RowMapping mapping;
    private final Scan source;
    private final Scan target;
    private final int channels;
    private final ProgressCounter progress;
    private final ComparedColumns comparedColumns;

    /** The rows of one side, ready to be read once. */
    record Pass(List<Runnable> splits, AtomicLong rows) {}

    SideReader(
            Readers readers,
            Ledger ledger,
            RecordedJob job,
            CompareRules rules,
            int channels,
            ProgressCounter progress) {
        this.readers = readers;
        this.ledger = ledger;
        this.mapping = job.mapping();
        this.source = job.read();
        this.target = readers.warehouse()
                .scan(
                        new SourceTable(
                                mapping.staged().path(),
                                SourceTable.Kind.TABLE,
                                job.loaded().routedTo(),
                                List.of()),
                        new Selection(rules.slice(), List.of()).allowingRowSecurity(job.allowsRowSecurity()));
        this.channels = channels;
        this.progress = progress;
        this.comparedColumns = ComparedColumns.of(mapping, rules.key(), target.schema());
    }

    ComparedColumns comparedColumns() {
        return comparedColumns;
    }

    List<String> notes() {
        return Stream.concat(source.notes().stream(), target.notes().stream())
                .distinct()
                .toList();
    }

    /** Makes the reads that follow see what has been committed by now. */
    void refreshSnapshots() {
        readers.release();
    }

    Pass source(Consumer<HashedRow> rows, Supplier<Consumer<Reject>> rejects) {
        return source(source, rows, rejects);
    }

    /** The rows that the next sync would read. */
    Pass since(Cursor cursor, Consumer<HashedRow> rows) {
        return source(source.since(cursor), rows, () -> reject -> {});
    }

    private Pass source(Scan read, Consumer<HashedRow> rows, Supplier<Consumer<Reject>> rejects) {
        return scan(read, () -> {
            RowProcessor processor = mapping.processor();
            HashedRow row = new HashedRow(comparedColumns);
            Consumer<Reject> rejected = rejects.get();
            return batch -> {
                RowProcessor.Processed processed = processor.process(batch);
                visit(processed.rows(), row, rows);
                batch.rejects().forEach(rejected);
                processed.rejects().forEach(rejected);
            };
        });
    }

    /** A target's reader may know a column by another type than its writer does, as with MySQL's booleans. */
    Pass target(Consumer<HashedRow> rows) {
        TableSchema read = target.schema();
        TableSchema staged = mapping.staged();
        int[] places = staged.columnNames().stream()
                .mapToInt(read.columnNames()::indexOf)
                .toArray();
        TableSchema compared = read.withColumns(
                IntStream.of(places).mapToObj(read.columns()::get).toList());
        List<DataType> types = read.columns().stream()
                .map(column -> staged.column(column.name()).orElse(column).type())
                .toList();

        return scan(target, () -> {
            RowConverter converter = RowConverter.between(read, types, ColumnFormats.NONE);
            RejectedRows unreadable = new RejectedRows(comparedColumns, compared, ColumnFormats.NONE);
            HashedRow row = new HashedRow(comparedColumns, places);
            return batch -> {
                RowBatch converted = converter.convert(batch);
                visit(converted, row, rows);
                Stream.concat(
                                batch.rejects().stream(),
                                converter.isIdentity() ? Stream.empty() : converted.rejects().stream())
                        .forEach(reject -> rows.accept(unreadable.bestEffort(reject)));
            };
        });
    }

    /** Reads rejects that hold the source's own values. */
    RejectedRows rejectsAsRead() {
        return new RejectedRows(comparedColumns, mapping.rows(), mapping.formats());
    }

    /** Hands over the rows of the ledger's open rejects. */
    void storedRejects(Consumer<HashedRow> each) {
        // The target refuses rows once they are converted, and a reject does not say who made it.
        RejectedRows asRead = rejectsAsRead();
        RejectedRows asWritten = new RejectedRows(comparedColumns, comparedColumns.schema(), mapping.formats());
        ledger.rejects(openRejects(), stored -> {
            Optional<HashedRow> read = asRead.whole(stored.reject());
            read.ifPresent(each);
            asWritten
                    .whole(stored.reject())
                    .filter(row -> read.isEmpty() || read.get().high() != row.high())
                    .ifPresent(each);
        });
    }

    private static void visit(RowBatch batch, HashedRow row, Consumer<HashedRow> rows) {
        for (int i = 0; i < batch.size(); i++) {
            rows.accept(row.at(batch, i));
        }
    }

    private Pass scan(Scan read, Supplier<Consumer<RowBatch>> visitors) {
        SplitPlan plan = read.split(new SplitHints(channels, null, null));
        progress.expect(plan.estimatedRows());
        AtomicLong rows = new AtomicLong();
        return new Pass(
                plan.splits().stream()
                        .<Runnable>map(split -> () -> {
                            Consumer<RowBatch> visitor = visitors.get();
                            try (SplitReader reader = read.open(split)) {
                                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                                    visitor.accept(batch);
                                    int count = batch.size() + batch.rejects().size();
                                    rows.addAndGet(count);
                                    progress.count(count);
                                }
                            }
                        })
                        .toList(),
                rows);
    }

    /** Takes the scans' splits in turn, so that both servers have work. */
    void read(Pass... scans) {
        List<Runnable> splits = new ArrayList<>();
        int most = Stream.of(scans).mapToInt(scan -> scan.splits().size()).max().orElse(0);
        for (int i = 0; i < most; i++) {
            for (Pass scan : scans) {
                if (i < scan.splits().size()) {
                    splits.add(scan.splits().get(i));
                }
            }
        }
        AtomicBoolean failed = new AtomicBoolean();
        Channels.each(channels, splits, split -> {
            try {
                if (!failed.get()) {
                    split.run();
                }
            } catch (RuntimeException e) {
                failed.set(true);
                throw e;
            }
        });
    }

    /** The ids of the table's open rejects. */
    Map<HashedRow.Key, List<Long>> storedRejectsByKey() {
        Map<HashedRow.Key, List<Long>> ids = new HashMap<>();
        RejectedRows asRead = rejectsAsRead();
        ledger.rejects(
                openRejects(),
                stored -> asRead.key(stored.reject())
                        .ifPresent(row -> ids.computeIfAbsent(row.key(), key -> new ArrayList<>())
                                .add(stored.id())));
        return ids;
    }

    private RejectQuery openRejects() {
        return new RejectQuery(List.of(mapping.staged().path()), false, Long.MAX_VALUE);
    }
}
