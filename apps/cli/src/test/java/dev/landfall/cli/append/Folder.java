package dev.landfall.cli.append;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.option.Options;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A folder of CSV files as a target, with a ledger of its own, and a consumer that takes the files away. */
public record Folder(Path path, TestDatabase ledger) {
    public static Folder in(Path parent) {
        return new Folder(parent.resolve("out"), TestServer.postgres().newDatabase("ledger"));
    }

    String url() {
        return path + "/";
    }

    public Outcome sync(String source, String... options) {
        return run(Stream.concat(Stream.of("sync", source, url(), "--json"), Stream.of(options)));
    }

    Outcome command(String... words) {
        return run(Stream.concat(Stream.of(words), Stream.of("--target", url())));
    }

    private Outcome run(Stream<String> words) {
        return Outcome.of(
                Stream.concat(words, Stream.of("--ledger", ledger.url())).toArray(String[]::new));
    }

    /** The options of a job into this folder, with further ones written {@code name=value}. */
    Options options(String source, String... more) {
        return Relayed.options(
                url(),
                Stream.concat(Stream.of("source=" + source, "ledger=" + ledger.url()), Stream.of(more))
                        .toArray(String[]::new));
    }

    List<Path> files(String table) {
        try (Stream<Path> all =
                Files.isDirectory(path.resolve(table)) ? Files.list(path.resolve(table)) : Stream.empty()) {
            return all.filter(file -> file.getFileName().toString().matches("[^._].*\\.csv"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a table's files away, and returns their rows. */
    public List<String> collect(String table) {
        List<String> rows = new ArrayList<>();
        try {
            for (Path file : files(table)) {
                List<String> lines = Files.readAllLines(file);
                rows.addAll(lines.subList(1, lines.size()));
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    /** One of the ledger's tables, which must be in PostgreSQL. */
    String inLedger(String table) {
        return ledger.value("select nspname from pg_namespace where nspname like '\\_landfall\\_%'") + "." + table;
    }

    /** Has the ledger refuse to record that the folder has committed, so that each commit is left in doubt. */
    void failAfterCommits() {
        ledger.execute(
                "create function refuse() returns trigger language plpgsql as 'begin raise ''refused''; end'",
                "create trigger refuse before update of last_commit on " + inLedger("tables")
                        + " for each row execute function refuse()");
    }

    void mendLedger() {
        ledger.execute("drop function refuse cascade");
    }
}
