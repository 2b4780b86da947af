package dev.landfall.formats.table;

import dev.landfall.formats.record.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Shows a long input's records to its scan on another thread, a block at a time, while the next block is parsed. */
final class ProfileThread implements AutoCloseable {
    private static final int BLOCK_RECORDS = 1024;
    private static final int BLOCK_CHARACTERS = 256 * 1024;

    /** A block keeps no larger buffer for its next records. */
    private static final int KEPT_CHARACTERS = 4096;

    private final InputProfile scan;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> new Thread(task, "scan"));
    private CompletableFuture<Void> seen = CompletableFuture.allOf();
    private List<Cells> filling = new ArrayList<>();
    private List<Cells> handedOver = new ArrayList<>();
    private int records;
    private int characters;

    ProfileThread(InputProfile scan) {
        this.scan = scan;
    }

    /** Takes the record's values, and leaves its reader other buffers to fill. */
    void take(Cells cells) {
        if (records == filling.size()) {
            filling.add(new Cells());
        }
        Cells.Fault fault = cells.fault();
        characters += cells.length() + cells.width() + (fault == null ? 0 : fault.bytes().length);
        filling.get(records++).takeOver(cells);
        if (records == BLOCK_RECORDS || characters >= BLOCK_CHARACTERS) {
            handOver();
        }
    }

    /** Returns once the scan has seen every record. */
    void finish() {
        handOver();
        seen.join();
    }

    private void handOver() {
        seen.join();
        List<Cells> block = filling;
        int count = records;
        seen = CompletableFuture.runAsync(() -> show(block, count), thread);
        filling = handedOver;
        handedOver = block;
        records = 0;
        characters = 0;
    }

    private void show(List<Cells> block, int count) {
        for (int i = 0; i < count; i++) {
            Cells cells = block.get(i);
            scan.see(cells);
            if (cells.chars().length + cells.width() > KEPT_CHARACTERS || cells.fault() != null) {
                block.set(i, new Cells());
            }
        }
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
