package dev.landfall.engine.land;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.name.Digest;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source table's way through a landing. Its messages land in order, so once one is parked all later ones are. */
final class Lane {
    private static final long DRAINED_BYTES = 32L << 20;
    private static final Duration DRAIN_TURN = Duration.ofSeconds(2);

    /** A whole table of this size lands in the background. */
    private static final long LARGE_BYTES = 4L << 20;

    private final String name;
    private final LandingListener listener;
    private final OpenRejects openRejects = new OpenRejects();
    private final Trouble trouble;
    private final Loader loader;
    private final Editor editor;
    private long parked;

    /** The pieces that cannot end the unfinished table at the head of the lane; none if there is no such table. */
    private Set<Arrival.Piece> idlePieces = Set.of();

    /** While there is one, the loader and the trouble are its thread's. */
    private @Nullable CompletableFuture<Void> background;

    Lane(String name, Options options, LandingListener listener) {
        this.name = name;
        this.listener = listener;
        this.trouble = new Trouble(listener);
        this.loader = new Loader(options, listener, trouble, openRejects);
        this.editor = new Editor(options, listener, trouble, openRejects);
    }

    static String of(SourceName source) {
        return Digest.of(String.join(
                "\0", source.source(), source.table().schema(), source.table().name()));
    }

    String name() {
        return name;
    }

    /** Tells whether the rows have landed. A table's first never do so here, since {@link #checkUsage} comes before them. */
    boolean loadIfClear(Berth berth, Heading heading, Receipt receipt, Stream<RowBatch> rows) {
        return isClear() && trouble.hasLanded() && loader.load(berth, heading, receipt, rows);
    }

    /** Whether a message could land at once. */
    boolean isClear() {
        return parked == 0 && background == null;
    }

    /** Whether all of the table, or the start of it, waits to land or is landing. */
    boolean hasWholeTable(Berth berth) {
        return background != null
                || (parked > 0
                        && berth.inbox().parked(name).stream()
                                .anyMatch(message -> Parcels.is(message, Arrival.Piece.FIRST)));
    }

    /** See {@link Trouble#misuse}. */
    @Nullable
    LandfallException misuse() {
        return background == null ? trouble.misuse() : null;
    }

    void checkUsage(Berth berth, Heading heading) {
        if (background == null && !editor.awaitsOtherName()) {
            loader.checkUsage(berth, heading);
        }
    }

    /** The next {@link #drain} tells how it ended. */
    void awaitBackground() {
        if (background != null) {
            background.exceptionally(failure -> null).join();
        }
    }

    /** Once its berth is closed. */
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
        Set<Arrival.Piece> idle = idlePieces;
        addParked(pieces.size());
        // Looking through a copy's pieces at each commit would take time by the square of its size.
        if (pieces.stream().map(Arrival.Piece::valueOf).allMatch(idle::contains)) {
            idlePieces = idle;
        }
    }

    void addParked(long messages) {
        if (background == null && trouble.shrinks()) {
            // The next reading may have come.
            trouble.retryIn(Duration.ZERO);
        }
        parked += messages;
        idlePieces = Set.of();
    }

    void forgetParked() {
        parked = 0;
    }

    boolean isDue() {
        return background != null ? background.isDone() : parked > 0 && idlePieces.isEmpty() && trouble.isDue();
    }

    void accept(Berth berth, List<Delivery.Rows> messages) {
        int from = 0;
        while (isClear()
                && from < messages.size()
                && messages.get(from).arrival().piece() == Arrival.Piece.WHOLE) {
            Arrival first = messages.get(from).arrival();
            int to = from + 1;
            while (to < messages.size() && Parcels.joins(first, messages.get(to).arrival())) {
                to++;
            }
            List<Delivery.Rows> alike = messages.subList(from, to);
            if (!loader.load(
                    berth,
                    first.heading(),
                    berth.receipt(name, alike),
                    alike.stream().map(message -> message.arrival().rows()))) {
                break;
            }
            from = to;
        }
        if (from < messages.size()) {
            park(berth, messages.subList(from, messages.size()));
        }
    }

    private void park(Berth berth, List<Delivery.Rows> messages) {
        TablePath target = berth.target(messages.get(0).arrival().heading().source());
        List<Inbox.Parcel> parcels = new ArrayList<>();
        Parcels.of(messages, parcels::add);
        berth.inbox()
                .park(
                        berth.receipt(name, messages),
                        parking -> parcels.forEach(parcel -> parking.park(name, target, parcel)));
        addParked(parcels.stream().map(Inbox.Parcel::piece).toList());
    }

    /** Lands parked messages for a while, and leaves the rest for its next turn. */
    void drain(Berth berth, Set<String> partitions) {
        CompletableFuture<Void> ended = background;
        background = null;
        if (ended != null) {
            ended.join();
        }
        List<Inbox.Parked> waiting = berth.inbox().parked(name).stream()
                .filter(message -> partitions.contains(message.partition()))
                .collect(Collectors.toCollection(ArrayList::new));
        long end = System.nanoTime() + DRAIN_TURN.toNanos();
        while (!waiting.isEmpty() && (ended == null || trouble.isDue()) && System.nanoTime() - end < 0) {
            boolean refusedBefore = trouble.shrinks();
            int settled = dropOutdated(berth, waiting);
            if (settled == 0) {
                settled = Parcels.is(waiting.get(0), Arrival.Piece.WHOLE)
                        ? drainAlike(berth, waiting)
                        : drainPieces(berth, waiting);
            }
            if (settled == 0 && (background != null || refusedBefore || !trouble.shrinks())) {
                break;
            }
            waiting = waiting.subList(settled, waiting.size());
        }
        parked = waiting.size();
        if (waiting.isEmpty()) {
            if (trouble.holds()) {
                // An operator has discarded what could not land, or its load failed after the commit.
                berth.inbox().showNewTables();
            }
            trouble.end();
        }
    }

    /** Returns how many of the first messages it has dropped, since later ones stand in for them. */
    private int dropOutdated(Berth berth, List<Inbox.Parked> waiting) {
        Outdated outdated = new Outdated(berth);
        int count = trouble.shrinks() ? outdated.reading(waiting) : trouble.holds() ? outdated.changes(waiting) : 0;
        if (count > 0) {
            berth.inbox().discard(berth.unparking(name, waiting.subList(0, count)));
            trouble.setShrinks(false);
        }
        return count;
    }

    private int drainAlike(Berth berth, List<Inbox.Parked> waiting) {
        List<Arrival> alike = new ArrayList<>(List.of(Parcels.read(berth, waiting.get(0))));
        // A table that is still held is likely to be refused again, so its first try is a small one.
        for (long bytes = 0; !trouble.holds() && alike.size() < waiting.size() && bytes < DRAINED_BYTES; ) {
            Inbox.Parked message = waiting.get(alike.size());
            Arrival next = Parcels.read(berth, message);
            if (!Parcels.joins(alike.get(0), next)) {
                break;
            }
            alike.add(next);
            bytes += message.size();
        }
        Receipt receipt = berth.unparking(name, waiting.subList(0, alike.size()));
        return loader.load(
                        berth, alike.get(0).heading(), receipt, alike.stream().map(Arrival::rows))
                ? alike.size()
                : 0;
    }

    private int drainCopy(Berth berth, List<Inbox.Parked> waiting) {
        int end = CapturedCopy.end(waiting);
        if (end == waiting.size()) {
            idlePieces = Set.of(Arrival.Piece.MIDDLE, Arrival.Piece.WHOLE);
            return 0;
        } else if (!Parcels.is(waiting.get(end), Arrival.Piece.LAST)) {
            berth.inbox().discard(berth.unparking(name, waiting.subList(0, end)));
            return end;
        }
        Heading last = Parcels.read(berth, waiting.get(end)).heading();
        List<Inbox.Parked> pieces = CapturedCopy.gather(waiting.subList(0, end + 1));
        Stream<RowBatch> rows = pieces.stream().map(piece -> CapturedCopy.rows(Parcels.read(berth, piece), last));
        return loadWhole(berth, last, pieces, rows);
    }

    private int drainPieces(Berth berth, List<Inbox.Parked> waiting) {
        Heading heading = Parcels.read(berth, waiting.get(0)).heading();
        if (Parcels.is(waiting.get(0), Arrival.Piece.EDIT)) {
            return editor.edit(berth, heading, berth.unparking(name, waiting.subList(0, 1))) ? 1 : 0;
        } else if (heading.captured() != null && Parcels.is(waiting.get(0), Arrival.Piece.FIRST)) {
            return drainCopy(berth, waiting);
        }
        int end = 1;
        boolean started = Parcels.is(waiting.get(0), Arrival.Piece.FIRST);
        while (end < waiting.size() && Parcels.is(waiting.get(end), Arrival.Piece.MIDDLE)) {
            end++;
        }
        if (started && end == waiting.size()) {
            idlePieces = Set.of(Arrival.Piece.MIDDLE);
            return 0;
        }
        if (!started || !Parcels.is(waiting.get(end), Arrival.Piece.LAST)) {
            listener.notice("A reading of a table was broken off at its source, and is dropped in favour of the next.");
            berth.inbox().discard(berth.unparking(name, waiting.subList(0, end)));
            return end;
        }
        List<Inbox.Parked> pieces = waiting.subList(0, end + 1);
        Stream<RowBatch> rows = pieces.stream()
                .map(piece -> Parcels.read(berth, piece))
                .map(piece -> {
                    if (!piece.heading().superseding(heading.superseded()).equals(heading)) {
                        throw LandfallException.failed(
                                "Two sources send " + heading.source() + " at once. Give each its own --name.");
                    }
                    return piece.rows();
                });
        return loadWhole(berth, heading, pieces, rows);
    }

    /** Returns how many messages are settled by now. */
    private int loadWhole(Berth berth, Heading heading, List<Inbox.Parked> pieces, Stream<RowBatch> rows) {
        Receipt receipt = berth.unparking(name, pieces);
        if (pieces.stream().mapToLong(Inbox.Parked::size).sum() < LARGE_BYTES) {
            return loader.load(berth, heading, receipt, rows) ? pieces.size() : 0;
        }
        background = CompletableFuture.runAsync(() -> loader.load(berth, heading, receipt, rows), berth.background());
        return 0;
    }
}
