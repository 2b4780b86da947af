package dev.landfall.cdc.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.Backlog;
import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Image;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.name.Digest;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Source;
import dev.landfall.engine.options.CaptureOptions;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.reader.postgres.PostgresSource;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** PostgreSQL's log, through a logical slot and pgoutput. */
public final class PostgresLog implements SourceLog<PostgresShape> {
    static final long RECHECK_MILLIS = 5;
    private static final Duration UNTOLD_WAIT = Duration.ofSeconds(2);

    private record Opened(Place place, WalStream stream, WalReader reader, Catalog catalog, Durability durability) {}

    private final Endpoint endpoint;
    private final Options options;
    private final Database database;
    private final Source source;
    private final Slots slots;
    private final Backlog backlog = new Backlog();
    private final OldWriters beforeSlot;
    private @Nullable Opened opened;
    private @Nullable KeyWatch watch;
    private long safeLsn;

    public PostgresLog(Endpoint endpoint, Options options) {
        this.endpoint = endpoint;
        this.options = options;
        // Each copy has a session that keeps its snapshot, beside the channels'. None may wait long behind a lock.
        this.database = Database.open(
                endpoint,
                PostgresDialect.INSTANCE,
                2 * SyncOptions.channels(options) + 5,
                "set lock_timeout = '2s'; set jit = off");
        this.source = new PostgresSource(database);
        this.slots = new Slots(database);
        this.beforeSlot = OldWriters.ofServer(database);
    }

    @Override
    public Class<PostgresShape> shapeType() {
        return PostgresShape.class;
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public void check(Consumer<String> notices) {
        database.transact(session -> ServerCheck.run(session, options));
        if (!options.has(CaptureOptions.PUBLICATION) && !new KeyGuard(database).isInstalled()) {
            notices.accept(
                    "If a captured table loses its key, PostgreSQL refuses its updates and deletes until a running capture notices. 'landfall capture guard' prevents that.");
        }
    }

    @Override
    public String begin(@Nullable String typed, @Nullable String earlier) {
        String slot = options.get(CaptureOptions.SLOT)
                .or(() -> Optional.ofNullable(earlier)
                        .map(json -> Place.parse(json).slot()))
                .orElseGet(() ->
                        Slots.PREFIX + Digest.of(UUID.randomUUID().toString()).substring(0, 12));
        long lsn = 0;
        if (typed != null) {
            if (!typed.matches("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}")
                    || !options.has(CaptureOptions.SLOT)
                    || !options.has(CaptureOptions.PUBLICATION)) {
                throw LandfallException.usage(
                        "On PostgreSQL, %s takes a position such as 16/B374D848, with the %s and the %s that have kept the changes since."
                                .formatted(CursorOptions.START_FROM, CaptureOptions.SLOT, CaptureOptions.PUBLICATION));
            }
            lsn = LogSequenceNumber.valueOf(typed).asLong();
            slots.require(slot, lsn);
        }
        return new Place(slot, options.get(CaptureOptions.PUBLICATION).orElse(Slots.publicationOf(slot)), lsn, 0)
                .toJson();
    }

    @Override
    public Optional<String> obstacle(String position) {
        if (Place.parse(position).lsn() != 0) {
            return Optional.empty();
        }
        Instant end = Instant.now().plus(UNTOLD_WAIT);
        Optional<String> writer = beforeSlot.oneLeft();
        while (writer.isPresent() && Instant.now().isBefore(end)) {
            pause(20 * RECHECK_MILLIS);
            writer = beforeSlot.oneLeft();
        }
        return writer.map(
                "On the source, %s is writing, and no slot can be made until it ends. Commit or end that."::formatted);
    }

    @Override
    public void open(String position, Tables<PostgresShape> tables) {
        Place stored = Place.parse(position);
        Place place = stored.lsn() == 0 ? Place.parse(begin(null, position)) : stored;
        if (!options.get(CaptureOptions.SLOT).orElse(place.slot()).equals(place.slot())
                || !options.get(CaptureOptions.PUBLICATION)
                        .orElse(place.publication())
                        .equals(place.publication())) {
            throw new Gap("This job has followed the slot %s and the publication %s."
                    .formatted(place.slot(), place.publication()));
        }
        boolean own = place.publication().equals(Slots.publicationOf(place.slot()))
                && !options.has(CaptureOptions.PUBLICATION);
        Publication publication = new Publication(database, place.publication(), own);
        watch = own ? new KeyWatch(publication) : null;
        if (place.lsn() == 0) {
            // A slot cannot read changes from before its publication was made.
            if (own && !publication.exists() && slots.find(place.slot()).isPresent()) {
                if (options.has(CaptureOptions.SLOT)) {
                    throw LandfallException.usage(
                            "The slot %s exists. Name its publication with %s, or remove it with 'landfall capture remove'."
                                    .formatted(place.slot(), CaptureOptions.PUBLICATION));
                }
                slots.remove(place.slot());
            }
            publication.create();
            publication.check();
            place = place.at(slots.create(place.slot()), 0);
        } else if (!publication.exists()) {
            throw new Gap(
                    "The source has no publication " + place.publication() + ", so changes may have been missed.");
        }
        slots.require(place.slot(), place.lsn());
        Catalog catalog = new Catalog(database, publication, tables);
        WalReader reader = new WalReader(tables, place, new WalReader.Reconciler() {
            @Override
            public void name(CapturedTable<PostgresShape> table, TablePath name) {
                awaitVisible();
                following(() -> new Renames(database, tables).follow(table, name));
            }

            @Override
            public void columns(CapturedTable<PostgresShape> table, Relation relation) {
                awaitVisible();
                following(() -> catalog.reconcile(table, relation));
            }

            @Override
            public void partition(CapturedTable<PostgresShape> table, long partition, int transaction) {
                awaitVisible();
                following(() -> catalog.meet(table, partition, transaction));
            }
        });
        reader.rereadUntil(end());
        opened = new Opened(
                place,
                new WalStream(endpoint, database, place, backlog),
                reader,
                catalog,
                new Durability(database, place.slot()));
    }

    /** Changes the tables by what the catalog has shown. */
    private void following(Runnable findings) {
        Tables<PostgresShape> tables = opened().catalog().tables();
        long before = tables.version();
        findings.run();
        if (tables.version() != before) {
            opened().durability().saw();
        }
    }

    private Opened opened() {
        return requireNonNull(opened);
    }

    @Override
    public boolean read(Duration wait) throws InterruptedException {
        byte[] message = backlog.poll(wait);
        if (message != null) {
            opened().reader().handle(ByteBuffer.wrap(message));
        }
        return message != null;
    }

    @Override
    public boolean betweenTransactions() {
        return opened().reader().betweenTransactions();
    }

    @Override
    public BooleanSupplier now() {
        long end = end();
        return () -> opened().reader().lsn() >= end;
    }

    private long end() {
        return database.call(session -> session.number("select pg_current_wal_flush_lsn() - '0/0'"));
    }

    @Override
    public Runnable survey() {
        awaitVisible();
        Runnable findings = opened().catalog().survey();
        return () -> following(findings);
    }

    @Override
    public Optional<Look<PostgresShape>> look(CapturedTable<PostgresShape> table) {
        awaitVisible();
        Optional<Look<PostgresShape>> look = opened().catalog().look(table);
        try {
            opened().durability().saw();
        } catch (LandfallException e) {
            look.ifPresent(unused -> unused.release().run());
            throw e;
        }
        return look;
    }

    @Override
    public PostgresShape adopt(TablePath table) {
        return opened().catalog().adopt(table);
    }

    @Override
    public void reread(CapturedTable<PostgresShape> table, List<Image> keys, boolean landed, Consumer<RowBatch> each) {
        awaitVisible();
        try {
            if (!new Rereading(database, table.shape().orElseThrow().schema()).read(keys, each) && !landed) {
                opened().reader().rereadUntil(end());
            }
        } finally {
            opened().durability().saw();
        }
    }

    @Override
    public String position() {
        awaitVisible();
        opened().durability().await();
        WalReader reader = opened().reader();
        safeLsn = reader.lsn();
        return opened().place().at(safeLsn, reader.steps()).toJson();
    }

    /**
     * The log tells of a commit just before other sessions see it, or long before while it waits for a standby. A read
     * in between would lack rows that the log will not bring again.
     */
    private void awaitVisible() {
        Map<Integer, Long> unconfirmed = opened().reader().unconfirmed();
        while (true) {
            Visibility now = database.call(session -> Visibility.of(
                    session,
                    session.texts("select txid_current_snapshot()::text").get(0)));
            unconfirmed.entrySet().removeIf(commit -> now.sees(commit.getKey(), commit.getValue()));
            if (unconfirmed.isEmpty()) {
                return;
            }
            ServerCheck.refuseToBeAwaited(database);
            pause(RECHECK_MILLIS);
        }
    }

    static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        if (Thread.currentThread().isInterrupted()) {
            throw LandfallException.retryable("The run was stopped.");
        }
    }

    @Override
    public void acknowledge() {
        opened().stream().acknowledge(safeLsn);
    }

    @Override
    public OptionalLong retained() {
        return slots.find(opened().place().slot()).stream()
                .mapToLong(Slots.Slot::retained)
                .findFirst();
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
        if (opened != null) {
            opened.stream().close();
        }
        database.close();
    }
}
