package dev.landfall.engine.sink;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.Offsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source table's way through a sink. Its messages land in order, so once one is parked all later ones are. */
final class TableSink {
    private static final long DRAINED_BYTES = 32L << 20;
    private static final Duration DRAIN_TURN = Duration.ofSeconds(2);

    /** A whole table of this size lands in the background. */
    private static final long LARGE_BYTES = 4L << 20;

    private final String name;
    private final SinkListener listener;
    private final OpenRejects openRejects = new OpenRejects();
    private final RetryState retryState;
    private final SinkLoader loader;
    private final DdlApplier editor;
    private long parked;

    /** The pieces that cannot end the unfinished table at the head of the lane; none if there is no such table. */
    private Set<ChangeBatch.Piece> idlePieces = Set.of();

    /** While there is one, the loader and the trouble are its thread's. */
    private @Nullable CompletableFuture<Void> background;

    TableSink(String name, Options options, SinkListener listener) {
        this.name = name;
        this.listener = listener;
        this.retryState = new RetryState(listener);
        this.loader = new SinkLoader(options, listener, retryState, openRejects);
        this.editor = new DdlApplier(options, listener, retryState, openRejects);
    }

    static String of(SourceName source) {
        return Digest.of(String.join(
                "\0", source.source(), source.table().schema(), source.table().name()));
    }

    String name() {
        return name;
    }

    /** Tells whether the rows have landed. A table's first never do so here, since {@link #checkUsage} comes before them. */
    boolean loadIfClear(SinkSession session, BatchHeader header, Offsets offsets, Stream<RowBatch> rows) {
        return isClear() && retryState.hasLanded() && loader.load(session, header, offsets, rows);
    }

    /** Whether a message could land at once. */
    boolean isClear() {
        return parked == 0 && background == null;
    }

    /** Whether all of the table, or the start of it, waits to land or is landing. */
    boolean hasWholeTable(SinkSession session) {
        return background != null
                || (parked > 0
                        && session.offsetStore().parked(name).stream()
                                .anyMatch(message -> PendingMessages.is(message, ChangeBatch.Piece.FIRST)));
    }

    /** See {@link RetryState#misuse}. */
    @Nullable
    LandfallException misuse() {
        return background == null ? retryState.misuse() : null;
    }

    void checkUsage(SinkSession session, BatchHeader header) {
        if (background == null && !editor.awaitsOtherName()) {
            loader.checkUsage(session, header);
        }
    }

    /** The next {@link #drain} tells how it ended. */
    void awaitBackground() {
        if (background != null) {
            background.exceptionally(failure -> null).join();
        }
    }

    /** Once its session is closed. */
    void cut() {
        awaitBackground();
        background = null;
        parked = 0;
        openRejects.forget();
    }

    long parked() {
        return parked;
    }

    /** Counts messages that have just been parked, by the names of their pieces. */
    void addParked(List<String> pieces) {
        Set<ChangeBatch.Piece> idle = idlePieces;
        addParked(pieces.size());
        // Looking through a copy's pieces at each commit would take time by the square of its size.
        if (pieces.stream().map(ChangeBatch.Piece::valueOf).allMatch(idle::contains)) {
            idlePieces = idle;
        }
    }

    void addParked(long messages) {
        if (background == null && retryState.shrinks()) {
            // The next reading may have come.
            retryState.retryIn(Duration.ZERO);
        }
        parked += messages;
        idlePieces = Set.of();
    }

    void forgetParked() {
        parked = 0;
    }

    boolean isDue() {
        return background != null ? background.isDone() : parked > 0 && idlePieces.isEmpty() && retryState.isDue();
    }

    void accept(SinkSession session, List<StreamRecord.Rows> messages) {
        int from = 0;
        while (isClear()
                && from < messages.size()
                && messages.get(from).changeBatch().piece() == ChangeBatch.Piece.WHOLE) {
            ChangeBatch first = messages.get(from).changeBatch();
            int to = from + 1;
            while (to < messages.size()
                    && PendingMessages.joins(first, messages.get(to).changeBatch())) {
                to++;
            }
            List<StreamRecord.Rows> alike = messages.subList(from, to);
            if (!loader.load(
                    session,
                    first.header(),
                    session.offsets(name, alike),
                    alike.stream().map(message -> message.changeBatch().rows()))) {
                break;
            }
            from = to;
        }
        if (from < messages.size()) {
            park(session, messages.subList(from, messages.size()));
        }
    }

    private void park(SinkSession session, List<StreamRecord.Rows> messages) {
        TablePath target = session.target(messages.get(0).changeBatch().header().source());
        List<OffsetStore.PendingMessage> pendingMessages = new ArrayList<>();
        PendingMessages.of(messages, pendingMessages::add);
        session.offsetStore()
                .park(
                        session.offsets(name, messages),
                        parking ->
                                pendingMessages.forEach(pendingMessage -> parking.park(name, target, pendingMessage)));
        addParked(
                pendingMessages.stream().map(OffsetStore.PendingMessage::piece).toList());
    }

    /** Lands parked messages for a while, and leaves the rest for its next turn. */
    void drain(SinkSession session, Set<String> partitions) {
        CompletableFuture<Void> ended = background;
        background = null;
        if (ended != null) {
            ended.join();
        }
        List<OffsetStore.Parked> waiting = session.offsetStore().parked(name).stream()
                .filter(message -> partitions.contains(message.partition()))
                .collect(Collectors.toCollection(ArrayList::new));
        long end = System.nanoTime() + DRAIN_TURN.toNanos();
        while (!waiting.isEmpty() && (ended == null || retryState.isDue()) && System.nanoTime() - end < 0) {
            boolean refusedBefore = retryState.shrinks();
            int settled = dropOutdated(session, waiting);
            if (settled == 0) {
                settled = PendingMessages.is(waiting.get(0), ChangeBatch.Piece.WHOLE)
                        ? drainAlike(session, waiting)
                        : drainPieces(session, waiting);
            }
            if (settled == 0 && (background != null || refusedBefore || !retryState.shrinks())) {
                break;
            }
            waiting = waiting.subList(settled, waiting.size());
        }
        parked = waiting.size();
        if (waiting.isEmpty()) {
            if (retryState.holds()) {
                // An operator has discarded what could not land, or its load failed after the commit.
                session.offsetStore().showNewTables();
            }
            retryState.end();
        }
    }

    /** Returns how many of the first messages it has dropped, since later ones stand in for them. */
    private int dropOutdated(SinkSession session, List<OffsetStore.Parked> waiting) {
        SupersededMessages outdated = new SupersededMessages(session);
        int count =
                retryState.shrinks() ? outdated.reading(waiting) : retryState.holds() ? outdated.changes(waiting) : 0;
        if (count > 0) {
            session.offsetStore().discard(session.unparking(name, waiting.subList(0, count)));
            retryState.setShrinks(false);
        }
        return count;
    }

    private int drainAlike(SinkSession session, List<OffsetStore.Parked> waiting) {
        List<ChangeBatch> alike = new ArrayList<>(List.of(PendingMessages.read(session, waiting.get(0))));
        // A table that is still held is likely to be refused again, so its first try is a small one.
        for (long bytes = 0; !retryState.holds() && alike.size() < waiting.size() && bytes < DRAINED_BYTES; ) {
            OffsetStore.Parked message = waiting.get(alike.size());
            ChangeBatch next = PendingMessages.read(session, message);
            if (!PendingMessages.joins(alike.get(0), next)) {
                break;
            }
            alike.add(next);
            bytes += message.size();
        }
        Offsets offsets = session.unparking(name, waiting.subList(0, alike.size()));
        return loader.load(
                        session, alike.get(0).header(), offsets, alike.stream().map(ChangeBatch::rows))
                ? alike.size()
                : 0;
    }

    private int drainCopy(SinkSession session, List<OffsetStore.Parked> waiting) {
        int end = CapturedCopy.end(waiting);
        if (end == waiting.size()) {
            idlePieces = Set.of(ChangeBatch.Piece.MIDDLE, ChangeBatch.Piece.WHOLE);
            return 0;
        } else if (!PendingMessages.is(waiting.get(end), ChangeBatch.Piece.LAST)) {
            session.offsetStore().discard(session.unparking(name, waiting.subList(0, end)));
            return end;
        }
        BatchHeader last = PendingMessages.read(session, waiting.get(end)).header();
        List<OffsetStore.Parked> pieces = CapturedCopy.gather(waiting.subList(0, end + 1));
        Stream<RowBatch> rows =
                pieces.stream().map(piece -> CapturedCopy.rows(PendingMessages.read(session, piece), last));
        return loadWhole(session, last, pieces, rows);
    }

    private int drainPieces(SinkSession session, List<OffsetStore.Parked> waiting) {
        BatchHeader header = PendingMessages.read(session, waiting.get(0)).header();
        if (PendingMessages.is(waiting.get(0), ChangeBatch.Piece.EDIT)) {
            return editor.edit(session, header, session.unparking(name, waiting.subList(0, 1))) ? 1 : 0;
        } else if (header.captured() != null && PendingMessages.is(waiting.get(0), ChangeBatch.Piece.FIRST)) {
            return drainCopy(session, waiting);
        }
        int end = 1;
        boolean started = PendingMessages.is(waiting.get(0), ChangeBatch.Piece.FIRST);
        while (end < waiting.size() && PendingMessages.is(waiting.get(end), ChangeBatch.Piece.MIDDLE)) {
            end++;
        }
        if (started && end == waiting.size()) {
            idlePieces = Set.of(ChangeBatch.Piece.MIDDLE);
            return 0;
        }
        if (!started || !PendingMessages.is(waiting.get(end), ChangeBatch.Piece.LAST)) {
            listener.notice("A reading of a table was broken off at its source, and is dropped in favour of the next.");
            session.offsetStore().discard(session.unparking(name, waiting.subList(0, end)));
            return end;
        }
        List<OffsetStore.Parked> pieces = waiting.subList(0, end + 1);
        Stream<RowBatch> rows = pieces.stream()
                .map(piece -> PendingMessages.read(session, piece))
                .map(piece -> {
                    if (!piece.header().superseding(header.superseded()).equals(header)) {
                        throw LandfallException.failed(
                                "Two sources send " + header.source() + " at once. Give each its own --name.");
                    }
                    return piece.rows();
                });
        return loadWhole(session, header, pieces, rows);
    }

    /** Returns how many messages are settled by now. */
    private int loadWhole(
            SinkSession session, BatchHeader header, List<OffsetStore.Parked> pieces, Stream<RowBatch> rows) {
        Offsets offsets = session.unparking(name, pieces);
        if (pieces.stream().mapToLong(OffsetStore.Parked::size).sum() < LARGE_BYTES) {
            return loader.load(session, header, offsets, rows) ? pieces.size() : 0;
        }
        background =
                CompletableFuture.runAsync(() -> loader.load(session, header, offsets, rows), session.background());
        return 0;
    }
}
