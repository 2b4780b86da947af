package dev.landfall.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A test's database, and a source on it that opens at first use. */
final class Fixture implements AutoCloseable {
    final TestDatabase database;
    private final Server server;
    private Source source;

    Fixture(Server server, TestDatabase database) {
        this.server = server;
        this.database = database;
    }

    static Source open(String url) {
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, url);
        return Connectors.find(SourceConnector.class, endpoint)
                .open(endpoint, Options.NONE.with(SyncOptions.CHANNELS, List.of("4")));
    }

    String url() {
        return database.url(server.scheme);
    }

    /** Creates a login named after the database, runs the grants with its name for %s, and reads as that login. */
    String logInWith(String... grants) {
        String user = database.name();
        database.execute(
                server == Server.POSTGRES
                        ? "create user " + user + " password 'secret'"
                        : "create user " + user + " identified by 'secret'");
        for (String grant : grants) {
            database.execute(grant.replace("%s", user));
        }
        close();
        source = open("%s://%s:secret@%s:%s/%s".formatted(server.scheme, user, database.host(), database.port(), user));
        return user;
    }

    Source source() {
        if (source == null) {
            source = open(url());
        }
        return source;
    }

    Scan read(String table) {
        return read(table, Selection.ALL);
    }

    Scan read(String table, Selection selection) {
        return read(source(), table, selection);
    }

    static Scan read(Source source, String table, Selection selection) {
        return source.scan(
                source.tables().stream()
                        .filter(listed -> listed.path().name().equals(table))
                        .findFirst()
                        .orElseThrow(),
                selection);
    }

    static SplitPlan split(Scan read, int splits) {
        return read.split(new SplitHints(4, splits, null));
    }

    static List<RowBatch> batches(Scan read, Split split) {
        List<RowBatch> batches = new ArrayList<>();
        try (SplitReader reader = read.open(split)) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                batches.add(batch);
            }
        }
        return batches;
    }

    static List<RowBatch> batches(Scan read) {
        return batches(read, split(read, 1).splits().get(0));
    }

    static List<List<String>> rows(List<RowBatch> batches) {
        return batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::texts))
                .toList();
    }

    static List<List<String>> rows(Scan read) {
        return rows(batches(read));
    }

    /** The first column of each split's rows, whether they were good or rejected. */
    static List<List<String>> firstColumns(Scan read, SplitPlan plan) {
        return plan.splits().stream()
                .map(split -> batches(read, split))
                .map(batches -> Stream.concat(
                                rows(batches).stream().map(row -> row.get(0)),
                                batches.stream()
                                        .flatMap(batch -> batch.rejects().stream())
                                        .map(reject -> reject.row().split("\"", -1)[3]))
                        .toList())
                .toList();
    }

    static List<String> sorted(List<List<String>> splits) {
        return splits.stream().flatMap(List::stream).sorted().toList();
    }

    static LandfallException failure(LandfallException.Kind kind, Runnable action) {
        LandfallException failure = assertThrows(LandfallException.class, action::run);
        assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
        return failure;
    }

    @Override
    public void close() {
        if (source != null) {
            source.close();
            source = null;
        }
    }
}
