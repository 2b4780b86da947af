package dev.landfall.jdbc.connection;

import static dev.landfall.connector.error.LandfallException.Kind.TRANSIENT;
import static dev.landfall.connector.error.LandfallException.Kind.USAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TcpProxy;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"postgresql", "mysql", "mariadb"})
class DatabaseTest {
    private final String scheme;
    private final boolean postgres;
    private final TestServer server;
    private final TestDatabase database;
    private final String url;

    DatabaseTest(String scheme) {
        this.scheme = scheme;
        this.postgres = scheme.equals("postgresql");
        this.server = postgres ? TestServer.postgres() : TestServer.mariadb();
        this.database = server.newDatabase("login");
        this.url = database.url(scheme);
    }

    private Database open(Endpoint.Role role, String typed) {
        return Database.open(
                Endpoint.parse(role, typed), postgres ? PostgresDialect.INSTANCE : MySqlDialect.INSTANCE, 1);
    }

    private void assertFails(LandfallException.Kind kind, String words, Runnable action) {
        LandfallException failure = assertThrows(LandfallException.class, action::run);
        assertThat(failure.getMessage()).contains(words).hasLineCount(1).doesNotContain(database.password());
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    }

    private void assertRefused(LandfallException.Kind kind, String words, String typed) {
        assertFails(kind, words, () -> open(Endpoint.Role.SOURCE, typed).close());
    }

    @Test
    void aWrongLoginDatabaseOrParameterIsNamedInOneLine() {
        assertRefused(USAGE, "Cannot log in to the source", url.replace("@", "x@"));
        assertRefused(USAGE, "--source-password-file", url.replace(":" + database.password(), ""));
        assertRefused(USAGE, database.name() + "x", url + "x");
        assertRefused(USAGE, "names no database", url.replace(database.name(), ""));
        assertRefused(USAGE, "malformed", url.replace(":" + database.port() + "/", ":99999/"));
        assertRefused(USAGE, "cannot have the parameter allowLoadLocalInfile", url + "?allowLoadLocalInfile=true");
    }

    @Test
    void aSilentOrClosedPortIsNamed() throws IOException {
        try (TcpProxy proxy = new TcpProxy(server)) {
            String proxied = database.through(proxy).url(scheme);
            proxy.pauseAfter(0);
            assertRefused(
                    TRANSIENT, "no answer in time", proxied + (postgres ? "?loginTimeout=1" : "?connectTimeout=300"));
        }
        // Bound, so that nothing else takes the port, but not listening.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(database.host(), 0));
            assertRefused(
                    TRANSIENT,
                    "connection was refused",
                    url.replace(":" + database.port() + "/", ":" + closed.getLocalPort() + "/"));
        }
    }

    @Test
    void anOddDatabaseNameAndPasswordReachTheServerAsTheyAre() {
        String name = database.name() + " é?a=b&c+";
        String user = database.name();
        database.execute(
                postgres
                        ? new String[] {"create database \"" + name + '"', "create user " + user + " password 'p@:/ %é'"
                        }
                        : new String[] {
                            "create database `" + name + '`',
                            "grant select on *.* to " + user + " identified by 'p@:/ %é'"
                        });
        String typed = "%s://%s:p@:/ %%é@%s:%s/%s"
                .formatted(scheme, user, database.host(), database.port(), name.replace("?", "%3F"));
        try (Database source = open(Endpoint.Role.SOURCE, typed);
                Session session = source.session()) {
            assertThat(session.texts(postgres ? "select current_database()" : "select database()"))
                    .containsExactly(name);
        }
    }

    @Test
    void aSourcesSessionsCannotWrite() {
        database.execute("create table t (id int)");
        try (Database source = open(Endpoint.Role.SOURCE, url)) {
            assertFails(
                    USAGE, "transaction", () -> source.call(session -> session.execute("insert into t values (1)")));
            assertFails(
                    USAGE,
                    "transaction",
                    () -> source.transact(session -> session.execute("insert into t values (1)")));
        }
    }

    @Test
    void closingASessionRollsBackWhatWasNotCommitted() {
        database.execute("create table t (id int)");
        try (Database target = open(Endpoint.Role.TARGET, url)) {
            try (Session session = target.session()) {
                session.begin();
                session.execute("insert into t values (?)", 1);
            }
            target.transact(
                    session -> session.executeBatch("insert into t values (?)", List.of(List.of(2), List.of(3))));
        }
        assertThat(database.column("select id from t order by id")).containsExactly("2", "3");
    }

    @Test
    void quotedTextAndNamesComeBackUnchanged() {
        Random random = new Random(4);
        String alphabet = "a'\"`\\?{};-/*$\né%";
        try (Database source = open(Endpoint.Role.SOURCE, url);
                Session session = source.session()) {
            for (int i = 0; i < 300; i++) {
                String text = random.ints(6, 0, alphabet.length())
                        .mapToObj(at -> alphabet.substring(at, at + 1))
                        .collect(joining("", "x", "x"));
                String sql = "select " + source.dialect().literal(text) + " as "
                        + source.dialect().quote(text);
                assertThat(session.query(
                                sql,
                                row -> List.of(
                                        row.getString(1), row.getMetaData().getColumnLabel(1))))
                        .containsExactly(List.of(text, text));
            }
        }
    }

    @Test
    void aDatabaseThatWasNeverUsedLeavesNoConnectionBehind() {
        String others = postgres
                ? "pg_stat_activity where datname = current_database() and application_name = 'landfall'"
                : "information_schema.processlist where db = database() and id <> connection_id()";
        Database unused = open(Endpoint.Role.SOURCE, url);
        assertThat(database.count(others)).isOne();

        unused.close();

        try {
            Await.until("the connection has ended", () -> database.count(others) == 0);
        } finally {
            // The drivers close a connection that nothing refers to any more.
            Reference.reachabilityFence(unused);
        }
    }

    @Test
    void anInterruptedWaitForASessionIsNoOutageForOthers() {
        try (Database source = open(Endpoint.Role.SOURCE, url)) {
            try (Session only = source.session()) {
                Thread.currentThread().interrupt();
                assertThrows(LandfallException.class, only.database()::session);
            } finally {
                Thread.interrupted();
            }
            long answer = source.call(session -> session.number("select 42"));
            assertThat(answer).isEqualTo(42);
        }
    }

    @Test
    void thePoolsLaterLoginsDoNotQuoteThePasswordEither() {
        // Both servers' refusals have these words.
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, url).withPassword("for user");
        Dialect dialect = postgres ? PostgresDialect.INSTANCE : MySqlDialect.INSTANCE;
        Login login = new Login(endpoint, ServerAddress.of(endpoint, dialect.defaultPort()), dialect);

        SQLException refusal = assertThrows(SQLException.class, login::getConnection);

        assertThat(dialect.describe(refusal)).contains("***").doesNotContain("for user");
        assertThat(dialect.classify(refusal)).isEqualTo(USAGE);
    }

    @Test
    void aLostConnectionIsTransientAndThePoolMakesAnother() {
        try (TcpProxy proxy = new TcpProxy(server);
                Database source =
                        open(Endpoint.Role.SOURCE, database.through(proxy).url(scheme))) {
            try (Session session = source.session()) {
                assertFails(USAGE, "syntax", () -> session.execute("selec 1"));
                proxy.cutConnections();
                assertFails(TRANSIENT, "The source says", () -> session.number("select 1"));
            }
            source.session().discard();
            long answer = source.call(session -> session.number("select 42"));
            assertThat(answer).isEqualTo(42);
        }
    }
}
