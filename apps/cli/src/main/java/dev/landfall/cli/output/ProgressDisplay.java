package dev.landfall.cli.output;

import static java.util.stream.Collectors.joining;

import dev.landfall.engine.report.TableProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows a run's progress on standard error: bars that redraw on a terminal, and elsewhere a plain line now and then. */
public final class ProgressDisplay implements AutoCloseable {
    private static final long REDRAW_MILLIS = 200;
    private static final long PLAIN_MILLIS = 5000;
    private static final int SHOWN_TABLES = 8;
    private static final String LINE_UP = "\033[A\033[2K";

    private final Terminal terminal;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "progress");
        thread.setDaemon(true);
        return thread;
    });
    private final RecentRate pace = new RecentRate();
    private int drawnLines;
    private boolean closed;

    public ProgressDisplay(Terminal terminal) {
        this.terminal = terminal;
    }

    public void follow(Supplier<List<TableProgress>> progress) {
        long period = terminal.columns() > 0 ? REDRAW_MILLIS : PLAIN_MILLIS;
        timer.execute(() -> pace.record(System.nanoTime(), 0));
        var unused = timer.scheduleWithFixedDelay(() -> draw(progress.get()), period, period, TimeUnit.MILLISECONDS);
    }

    /** Prints a line that stays. */
    public synchronized void notice(String message) {
        terminal.err().print(erase());
        terminal.tell(message);
    }

    private synchronized void draw(List<TableProgress> tables) {
        if (closed) {
            return;
        }
        long read = tables.stream().mapToLong(TableProgress::rowsRead).sum();
        long expected = tables.stream().mapToLong(TableProgress::expectedRows).sum();
        pace.record(System.nanoTime(), read);
        String total = expected == 0 ? "Planning..." : total(tables, read, expected);
        if (terminal.columns() == 0) {
            terminal.tell(total);
            return;
        }
        List<String> lines = new ArrayList<>();
        tables.stream()
                .filter(table ->
                        table.phase() == TableProgress.Phase.COPYING || table.phase() == TableProgress.Phase.PUBLISHING)
                .limit(SHOWN_TABLES)
                .forEach(table -> lines.add(bar(table.rowsRead(), table.expectedRows()) + table.target() + "  "
                        + (table.phase() == TableProgress.Phase.COPYING
                                ? TextTable.number(table.rowsRead()) + " rows"
                                : "publishing")));
        lines.add(expected == 0 ? total : bar(read, expected) + total);
        // The terminal clips a long line, which keeps each to one row however wide its letters are.
        terminal.err()
                .print(erase() + "\033[?7l"
                        + lines.stream()
                                .map(line -> Terminal.printable(line) + "\n")
                                .collect(joining()) + "\033[?7h");
        drawnLines = lines.size();
    }

    private String total(List<TableProgress> tables, long read, long expected) {
        long copied = tables.stream()
                .filter(table -> table.phase().compareTo(TableProgress.Phase.STAGED) >= 0)
                .count();
        String text = copied + "/" + tables.size() + " tables, " + TextTable.number(read) + " rows";
        if (copied == tables.size()) {
            boolean publishing = tables.stream()
                    .anyMatch(table ->
                            table.phase() != TableProgress.Phase.FAILED && table.phase() != TableProgress.Phase.DONE);
            return text + (publishing ? ", publishing" : "");
        }
        long rate = pace.rowsPerSecond();
        return text + ", " + TextTable.number(rate) + "/s"
                + (rate == 0 ? "" : ", " + RecentRate.time((expected - read) / rate) + " left");
    }

    private String bar(long done, long all) {
        int width = Math.max(5, Math.min(30, terminal.columns() - 65));
        double share = all == 0 ? 1 : (double) done / all;
        int filled = (int) (share * width);
        return String.format(
                Locale.ROOT, "[%s%s] %3d%%  ", "#".repeat(filled), "-".repeat(width - filled), (int) (share * 100));
    }

    private String erase() {
        String erasing = LINE_UP.repeat(drawnLines);
        drawnLines = 0;
        return erasing;
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.shutdownNow();
        terminal.err().print(erase());
        terminal.err().flush();
    }
}
