package dev.landfall.jdbc.connection;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pool of sessions on one source or target. Thread-safe. */
public final class Database implements AutoCloseable {
    private static final long BORROW_MILLIS = 10_000;

    private final Endpoint endpoint;
    private final Dialect dialect;
    private final ServerAddress address;
    private final String account;
    private final Login login;
    private final HikariDataSource pool;

    /** Once the pool has waited in vain, each further table fails at once rather than after the same wait. */
    private volatile @Nullable SQLException outage;

    private Database(Endpoint endpoint, Dialect dialect, int connections, @Nullable String sessionSql) {
        this.endpoint = endpoint;
        this.dialect = dialect;
        this.address = ServerAddress.of(endpoint, dialect.defaultPort());
        this.login = new Login(endpoint, address, dialect);
        this.account = login.tryNow();
        HikariConfig config = new HikariConfig();
        config.setDataSource(login);
        config.setPoolName(endpoint.role().toString());
        config.setMaximumPoolSize(connections);
        config.setMinimumIdle(0);
        config.setConnectionInitSql(sessionSql);
        config.setConnectionTimeout(BORROW_MILLIS);
        config.setInitializationFailTimeout(-1);
        this.pool = new HikariDataSource(config);
    }

    /**
     * Logs in, or says within seconds why it cannot.
     *
     * @param connections the most sessions that will be open at once
     */
    public static Database open(Endpoint endpoint, Dialect dialect, int connections) {
        return new Database(endpoint, dialect, connections, null);
    }

    /** Logs in likewise, and runs a statement, if there is one, in each new session. */
    public static Database open(Endpoint endpoint, Dialect dialect, int connections, @Nullable String sessionSql) {
        return new Database(endpoint, dialect, connections, sessionSql);
    }

    public Dialect dialect() {
        return dialect;
    }

    public ServerAddress address() {
        return address;
    }

    /** Who is logged in, as a GRANT names them. */
    public String account() {
        return account;
    }

    /** The pooler in front of the server, if there is one that pools by transaction. */
    public Optional<TransactionPooler> pooler() {
        return login.pooler();
    }

    /** A session that commits each statement by itself until told to {@link Session#begin}. */
    public Session session() {
        SQLException known = outage;
        if (known != null) {
            throw failure(known);
        }
        try {
            return new Session(this, pool.getConnection());
        } catch (SQLException e) {
            SQLException reason = e.getCause() instanceof SQLException cause ? cause : e;
            if (e instanceof SQLTransientConnectionException) {
                outage = reason;
            }
            throw failure(reason);
        }
    }

    /** Does some work in a session of its own. */
    public <T> T call(Function<Session, T> work) {
        try (Session session = session()) {
            return work.apply(session);
        }
    }

    /** Does some work in a transaction of its own. */
    public void transact(Consumer<Session> work) {
        try (Session session = session()) {
            session.begin();
            work.accept(session);
            session.commit();
        }
    }

    /** A driver's error, in the user's words and of the right kind. */
    public LandfallException failure(SQLException error) {
        LandfallException.Kind kind = error instanceof SQLTransientConnectionException
                ? LandfallException.Kind.TRANSIENT
                : dialect.classify(error);
        // A source's readers know which table they wanted, and ask for no more than that.
        String remedy = endpoint.role() == Endpoint.Role.SOURCE
                ? ""
                : dialect.missingGrant(error, address, account)
                        .map(grant -> " Run there: " + grant)
                        .orElse("");
        return new LandfallException(
                kind, "The %s says: %s%s".formatted(endpoint.role(), dialect.describe(error), remedy), error);
    }

    void evict(Connection connection) {
        pool.evictConnection(connection);
    }

    @Override
    public void close() {
        pool.close();
        login.closeUnused();
    }
}
