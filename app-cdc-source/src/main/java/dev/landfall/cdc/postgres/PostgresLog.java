package dev.landfall.cdc.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.EventBuffer;
import dev.landfall.cdc.flow.RowImage;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.reader.postgres.PostgresSource;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads PostgreSQL's log through a logical slot and pgoutput. {@link Subscription} creates the slot and the
 * publication. A {@link WalStream} receives the messages on its own thread, a {@link WalReader} applies them to the
 * tables, and the {@link Reconciler} asks the catalog for what the log does not show.
 */
public final class PostgresLog implements SourceLog<PostgresLogSchema> {
    static final long RECHECK_MILLIS = 5;

    private record Opened(WalPosition start, WalStream stream, WalReader reader, Reconciler reconciler) {}

    private final Endpoint endpoint;
    private final Options options;
    private final Database database;
    private final Source source;
    private final Subscription subscription;
    private final EventBuffer buffer = new EventBuffer();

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
        this.subscription = new Subscription(database, options);
    }

    @Override
    public Class<PostgresLogSchema> logSchemaType() {
        return PostgresLogSchema.class;
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public void check(Consumer<String> notices) {
        WalStream.checkPooler(endpoint, database);
        database.transact(session -> ServerCheck.run(session, options));
        if (!options.has(PostgresCaptureOptions.PUBLICATION)
                && !options.isOn(PostgresCaptureOptions.UNGUARDED)
                && new KeyGuard(database).isMissed()) {
            notices.accept(
                    "If a captured table loses its key, PostgreSQL refuses its updates and deletes until a running capture notices. 'landfall capture guard' prevents that.");
        }
    }

    @Override
    public String begin(@Nullable String typed, @Nullable String earlier) {
        return subscription
                .begin(typed, earlier == null ? null : WalPosition.parse(earlier))
                .toJson();
    }

    @Override
    public Optional<String> obstacle(String position) {
        return subscription.obstacle(WalPosition.parse(position));
    }

    @Override
    public void open(String position, Tables<PostgresLogSchema> tables) {
        WalPosition named = subscription.named(WalPosition.parse(position));
        Publication publication = subscription.publication(named);
        if (subscription.guard(named, publication)) {
            tables.notice(
                    "The source's database has been given the guard: two event triggers, by which a captured table that loses its key still takes updates and deletes. 'landfall capture guard --remove' takes it away.");
        }
        Catalog catalog = new Catalog(database, publication, tables);
        if (publication.isOwn()) {
            // First, or the guard and the watch would take out the tables that need it.
            catalog.upgradePublication();
            new KeyGuard(database).upgrade().ifPresent(tables::notice);
            watch = new KeyWatch(publication);
        }
        WalPosition start = subscription.open(named, publication);
        Reconciler reconciler =
                new Reconciler(catalog, new UnseenCommits(database), new Durability(database, start.slot()));
        WalReader reader = new WalReader(tables, start, reconciler);
        reader.rereadUntil(end());
        opened = new Opened(start, new WalStream(endpoint, database, start, buffer), reader, reconciler);
    }

    private Opened opened() {
        return requireNonNull(opened);
    }

    @Override
    public boolean read(Duration wait) throws InterruptedException {
        byte[] message = buffer.poll(wait);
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
    public Runnable checkCatalog() {
        return opened().reconciler().checkCatalog();
    }

    @Override
    public Optional<CopyPlan<PostgresLogSchema>> planCopy(CapturedTable<PostgresLogSchema> table) {
        return opened().reconciler().planCopy(table);
    }

    @Override
    public PostgresLogSchema adopt(TablePath table) {
        return opened().reconciler().catalog().adopt(table);
    }

    @Override
    public void reread(
            CapturedTable<PostgresLogSchema> table, List<RowImage> keys, boolean inTarget, Consumer<RowBatch> each) {
        if (!opened().reconciler().reread(table.logSchema().orElseThrow().schema(), keys, each) && !inTarget) {
            opened().reader().rereadUntil(end());
        }
    }

    @Override
    public String position() {
        opened().reconciler().settle();
        WalReader reader = opened().reader();
        safeLsn = reader.lsn();
        return opened().start().at(safeLsn, reader.steps()).toJson();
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
        return new Slots(database)
                .find(opened().start().slot()).stream()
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
