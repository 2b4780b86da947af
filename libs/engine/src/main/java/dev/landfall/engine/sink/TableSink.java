package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.Offsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Handles the messages of one source table in a sink. They must be loaded in order, so once a message has been parked,
 * all later messages are parked too, until {@link #drain} has caught up. For a target that wants large commits, every
 * message is parked, and a {@link Gathering} says when they are loaded.
 */
final class TableSink {
    private static final long DRAINED_BYTES = 32L << 20;
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(2);

    /** A table that is sent whole is loaded in the background if it has at least this many bytes. */
    private static final long LARGE_BYTES = 4L << 20;

    private final String name;
    private final SinkListener listener;
    private final OpenRejects openRejects = new OpenRejects();
    private final RetryState retryState;
    private final SinkLoader loader;
    private final DdlApplier ddlApplier;
    /** Present from the first message on, if the target wants rows gathered. */
    private @Nullable Gathering gathering;

    private long parked;

    /**
     * If the oldest parked messages are a table that is still being sent, these are the kinds of piece that cannot
     * complete it. Otherwise the set is empty.
     */
    private Set<ChangeBatch.Piece> idlePieces = Set.of();

    /** The load of a large table. While it runs, only its thread may use the loader and the retry state. */
    private @Nullable CompletableFuture<Void> background;

    TableSink(String name, Options options, SinkListener listener) {
        this.name = name;
        this.listener = listener;
        this.retryState = new RetryState(listener);
        this.loader = new SinkLoader(options, listener, retryState, openRejects);
        this.ddlApplier = new DdlApplier(options, listener, retryState, openRejects);
    }

    static String of(SourceName source) {
        return Digest.of(String.join(
                "\0", source.source(), source.table().schema(), source.table().name()));
    }

    String name() {
        return name;
    }

    /**
     * Lands messages at once if nothing is in their way, and returns whether it has. A table's first messages are always
     * parked, since {@link #checkUsage} must see them first.
     */
    boolean loadIfCaughtUp(SinkSession session, BatchHeader header, Offsets offsets, Stream<ChangeBatch> messages) {
        return landsAtOnce(session) && retryState.hasCommitted() && loader.load(session, header, offsets, messages);
    }

    private boolean landsAtOnce(SinkSession session) {
        return isCaughtUp() && session.target().rolling().isEmpty();
    }

    /** Whether no message is parked or landing. */
    boolean isCaughtUp() {
        return parked == 0 && background == null;
    }

    /** Whether a complete copy of the table, or the start of a copy, is parked or being loaded. */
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
        if (background == null && !ddlApplier.awaitsOtherName()) {
            loader.checkUsage(session, header);
        }
    }

    /** Waits for the background load. The next {@link #drain} finds out how it ended. */
    void awaitBackground() {
        if (background != null) {
            background.exceptionally(failure -> null).join();
        }
    }

    /** Forgets what was known through the session. Call this after the session has been closed. */
    void disconnect() {
        awaitBackground();
        background = null;
        parked = 0;
        openRejects.forget();
    }

    /** How many messages are parked because something is in their way, rather than to be gathered. */
    long delayed() {
        return gathering == null || (background == null && retryState.holds()) ? parked : 0;
    }

    /**
     * Parks a message, in the caller's transaction. If that fails, the sink is {@linkplain #disconnect disconnected} and counts anew.
     *
     * @param header that of this message, or of an earlier one of the same transaction
     */
    void park(OffsetStore.Parking parking, BatchHeader header, TablePath target, OffsetStore.PendingMessage message) {
        Optional<Gathering> gathered = Optional.ofNullable(gathering);
        parking.park(name, target, message, gathered.map(Gathering::longestWait).orElse(Duration.ZERO));
        gathered.ifPresent(waiting -> waiting.add(header, message));
        Set<ChangeBatch.Piece> idle = idlePieces;
        addParked(1);
        // If a copy is still incomplete, do not scan its pieces again. Doing so at every commit would take quadratic
        // time.
        if (idle.contains(ChangeBatch.Piece.valueOf(message.piece()))) {
            idlePieces = idle;
        }
    }

    /** Returns where the table lands, and comes before its messages are parked. A new table's first rows are not kept waiting. */
    TablePath prepareToPark(SinkSession session, SourceName source) {
        TablePath target = session.target(source);
        if (gathering == null && session.target().rolling().isPresent()) {
            gathering = new Gathering(session.target().rolling().get());
            if (session.target().ledger().table(target).published() == null) {
                gathering.hurry();
            }
        }
        return target;
    }

    /** Counts the messages that were found parked when their partition was taken. Nobody knows how long they have waited. */
    void foundParked(SinkSession session, long messages) {
        addParked(messages);
        session.target()
                .rolling()
                .ifPresent(rolling -> gathering = requireNonNullElse(gathering, new Gathering(rolling)));
        stopGathering();
    }

    /** Makes the gathered messages due. */
    void stopGathering() {
        if (gathering != null && parked > 0) {
            gathering.hurry();
        }
    }

    private void addParked(long messages) {
        if (background == null && retryState.shrinks()) {
            // A newer copy of the table may have come, which could replace the copy that was refused.
            retryState.retryIn(Duration.ZERO);
        }
        parked += messages;
        idlePieces = Set.of();
    }

    void forgetParked() {
        parked = 0;
    }

    boolean isDue() {
        return background != null
                ? background.isDone()
                : parked > 0 && idlePieces.isEmpty() && retryState.isDue() && (gathering == null || gathering.isDue());
    }

    void accept(SinkSession session, List<StreamRecord.Rows> messages) {
        int from = 0;
        while (landsAtOnce(session)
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
                    alike.stream().map(StreamRecord.Rows::changeBatch))) {
                break;
            }
            from = to;
        }
        if (from < messages.size()) {
            park(session, messages.subList(from, messages.size()));
        }
    }

    private void park(SinkSession session, List<StreamRecord.Rows> messages) {
        BatchHeader header = messages.get(0).changeBatch().header();
        TablePath target = prepareToPark(session, header.source());
        session.offsetStore()
                .park(
                        session.offsets(name, messages),
                        parking -> PendingMessages.of(messages, message -> park(parking, header, target, message)));
    }

    /** Loads parked messages for a limited time, and leaves the rest for the next call. */
    void drain(SinkSession session, Set<String> partitions) {
        CompletableFuture<Void> ended = background;
        background = null;
        if (ended != null) {
            ended.join();
        }
        List<OffsetStore.Parked> waiting = session.offsetStore().parked(name).stream()
                .filter(message -> partitions.contains(message.partition()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (gathering != null) {
            gathering.beginTurn(waiting);
        }
        long end = System.nanoTime() + LONGEST_DRAIN.toNanos();
        while ((gathering == null ? !waiting.isEmpty() : gathering.hasDue(waiting))
                && (ended == null || retryState.isDue())
                && System.nanoTime() - end < 0) {
            boolean refusedBefore = retryState.shrinks();
            int settled = dropOutdated(session, waiting);
            if (settled == 0) {
                int gathered = gathering == null ? 0 : gathering.joinable(session, waiting);
                settled = gathered > 0
                        ? loadTogether(session, waiting.subList(0, gathered))
                        : PendingMessages.is(waiting.get(0), ChangeBatch.Piece.WHOLE)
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

    /** Drops the oldest messages if later messages supersede them, and returns how many it has dropped. */
    private int dropOutdated(SinkSession session, List<OffsetStore.Parked> waiting) {
        SupersededMessages outdated = new SupersededMessages(session);
        // A log must have every change, even those that a later copy makes pointless for a table.
        int count = retryState.shrinks()
                ? outdated.oldestCopy(waiting)
                : retryState.holds() && !session.planner().appendsOnly() ? outdated.changes(waiting) : 0;
        if (count > 0) {
            session.offsetStore().discard(session.unparking(name, waiting.subList(0, count)));
            retryState.setShrinks(false);
        }
        return count;
    }

    private int drainAlike(SinkSession session, List<OffsetStore.Parked> waiting) {
        List<ChangeBatch> alike = new ArrayList<>(List.of(PendingMessages.read(session, waiting.get(0))));
        // A table that is still held is likely to fail again, so only one message is tried at first.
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
        return loader.load(session, alike.get(0).header(), offsets, alike.stream()) ? alike.size() : 0;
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
        return loadWhole(
                session,
                last,
                pieces,
                pieces.stream().map(piece -> CapturedCopy.underLast(PendingMessages.read(session, piece), last)));
    }

    private int drainPieces(SinkSession session, List<OffsetStore.Parked> waiting) {
        BatchHeader header = PendingMessages.read(session, waiting.get(0)).header();
        if (PendingMessages.is(waiting.get(0), ChangeBatch.Piece.EDIT)) {
            return ddlApplier.edit(session, header, session.unparking(name, waiting.subList(0, 1))) ? 1 : 0;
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
        return loadTogether(session, waiting.subList(0, end + 1));
    }

    private int loadTogether(SinkSession session, List<OffsetStore.Parked> messages) {
        return loadWhole(
                session,
                PendingMessages.read(session, messages.get(0)).header(),
                messages,
                messages.stream()
                        .map(message -> PendingMessages.read(session, message))
                        .map(PendingMessages.checkingPieces()));
    }

    /**
     * Loads a table that was sent whole. Returns how many messages it has loaded, which is none if the load runs in the
     * background.
     */
    private int loadWhole(
            SinkSession session, BatchHeader header, List<OffsetStore.Parked> pieces, Stream<ChangeBatch> messages) {
        Offsets offsets = session.unparking(name, pieces);
        if (pieces.stream().mapToLong(OffsetStore.Parked::size).sum() < LARGE_BYTES) {
            return loader.load(session, header, offsets, messages) ? pieces.size() : 0;
        }
        background =
                CompletableFuture.runAsync(() -> loader.load(session, header, offsets, messages), session.background());
        return 0;
    }
}
