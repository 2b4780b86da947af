package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.EventBuffer;
import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.reader.mysql.MySqlSource;
import dev.landfall.transform.ExcludedColumns;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the binary log of MySQL or MariaDB. A {@link BinlogStream} receives the events on its own thread, a
 * {@link BinlogReader} applies them to the tables, and {@link Catalog} describes tables and prepares their copies.
 */
public final class MySqlLog implements SourceLog<MySqlLogSchema> {
    /** Above the ids that people give their replicas. */
    private static final long LEAST_SERVER_ID = 1L << 30;

    /**
     * No session may wait long behind a lock. A generated invisible primary key is in the log's rows even where MySQL is set
     * to hide it from the catalog. MariaDB, and a MySQL from before such keys, pass over the comment.
     */
    private static final String SESSION =
            "set lock_wait_timeout = 2 /*!80030 , show_gipk_in_create_table_and_information_schema = on */";

    private final Endpoint endpoint;
    private final Database database;
    private final MySqlSource source;
    private final ExcludedColumns excluded;
    private final EventBuffer buffer = new EventBuffer();
    private @Nullable Server server;
    private @Nullable BinlogStream stream;
    private @Nullable BinlogReader reader;
    private @Nullable CatalogPoller catalogPoller;
    private byte @Nullable [] unfinished;

    public MySqlLog(Endpoint endpoint, Options options) {
        this.endpoint = endpoint;
        // A table with no key has a session from its snapshot on, beside the channels', and cascades take three.
        this.database = Database.open(endpoint, MySqlDialect.INSTANCE, 2 * SyncOptions.channels(options) + 7, SESSION);
        this.source = new MySqlSource(database);
        this.excluded = ExcludedColumns.of(options);
    }

    @Override
    public Class<MySqlLogSchema> logSchemaType() {
        return MySqlLogSchema.class;
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public void check(Consumer<String> notices) {
        server = Server.check(database, notices);
    }

    @Override
    public String begin(@Nullable String typed, @Nullable String earlier) {
        BinlogPosition start = database.call(session -> server().withGtids(
                        session,
                        typed == null ? server().end(session) : BinlogPosition.typed(typed, server().mariadb())));
        long serverId = earlier == null
                ? ThreadLocalRandom.current().nextLong(LEAST_SERVER_ID, 2 * LEAST_SERVER_ID)
                : BinlogPosition.parse(earlier).serverId();
        return new BinlogPosition(start.file(), 0, start.offset(), start.gtids(), 0, serverId, null).toJson();
    }

    @Override
    public void open(String position, Tables<MySqlLogSchema> tables) {
        BinlogPosition start = BinlogPosition.parse(position);
        reader = new BinlogReader(server(), source, tables, start);
        catalogPoller = server().filtered() ? new CatalogPoller(server(), catalog(), tables) : null;
        stream = new BinlogStream(endpoint, server(), start, buffer);
        try {
            // The first event shows that the server has accepted the position.
            unfinished = buffer.poll(Duration.ofSeconds(30));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean read(Duration wait) throws InterruptedException {
        byte[] event = unfinished == null ? buffer.poll(wait) : unfinished;
        unfinished = event == null || reader().handle(event) ? null : event;
        return event != null;
    }

    @Override
    public boolean betweenTransactions() {
        return reader().betweenTransactions();
    }

    @Override
    public BooleanSupplier now() {
        long end = database.call(server()::end).order();
        return () -> reader().order() >= end;
    }

    @Override
    public Runnable checkCatalog() {
        Runnable filtered = catalogPoller == null ? () -> {} : catalogPoller.checkCatalog();
        Runnable unlogged = reader().unloggedDdl().checkCatalog();
        return () -> {
            filtered.run();
            unlogged.run();
        };
    }

    @Override
    public Optional<CopyPlan<MySqlLogSchema>> planCopy(CapturedTable<MySqlLogSchema> table) {
        return catalog()
                .planCopy(
                        table.path(), reader()::order, () -> reader().position().gtids())
                .map(copyPlan -> new CopyPlan<>(
                        copyPlan.logSchema(),
                        copyPlan.sameColumns(),
                        copyPlan.splitter(),
                        copyPlan.reader(),
                        () -> copyPlan.reached().getAsBoolean() && mayBegin(table, copyPlan.logSchema()),
                        copyPlan.release()));
    }

    private boolean mayBegin(CapturedTable<MySqlLogSchema> table, MySqlLogSchema found) {
        // The copy takes on the table's new stamp, after which nothing would tell that it had been another's.
        if (catalogPoller != null
                && table.logSchema()
                        .filter(known -> !known.storage().equals(found.storage()))
                        .isPresent()) {
            catalogPoller.checkAllStayConcealed();
        }
        int attempt = table.copy().attempt();
        reader().unloggedDdl().beforeCopy(table);
        return attempt == table.copy().attempt() && isPlain(table, found.schema());
    }

    /**
     * Returns whether a table's columns can be matched by name. A table that has both lost and gained columns without
     * logged DDL is held, because one may be the other renamed.
     */
    private static boolean isPlain(CapturedTable<MySqlLogSchema> table, TableSchema found) {
        List<String> known = table.logSchema()
                .filter(logSchema -> logSchema.trust() != MySqlLogSchema.Trust.NONE)
                .map(logSchema -> logSchema.schema().columnNames())
                .orElse(List.of());
        List<String> lost =
                known.stream().filter(name -> found.column(name).isEmpty()).toList();
        List<String> gained = found.columnNames().stream()
                .filter(name -> !known.contains(name))
                .toList();
        boolean plain = lost.isEmpty() || gained.isEmpty();
        if (!plain) {
            CapturedTables.hold(
                    table,
                    "It has lost the columns (%s) and gained (%s) by DDL that the log does not show, which may have been a rename."
                            .formatted(String.join(", ", lost), String.join(", ", gained)));
        }
        return plain;
    }

    @Override
    public void flush() {
        if (reader != null) {
            reader.cascades().flush();
        }
    }

    @Override
    public MySqlLogSchema adopt(TablePath table) {
        return catalog().adopt(table);
    }

    @Override
    public String position() {
        return reader().position().toJson();
    }

    private Catalog catalog() {
        return new Catalog(server(), source, excluded);
    }

    private Server server() {
        return requireNonNull(server);
    }

    private BinlogReader reader() {
        return requireNonNull(reader);
    }

    @Override
    public void close() {
        if (stream != null) {
            stream.close();
        }
        if (reader != null) {
            reader.cascades().close();
        }
        database.close();
    }
}
