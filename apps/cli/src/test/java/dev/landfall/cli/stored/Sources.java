package dev.landfall.cli.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cli.api.FakeApi;
import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Relayed;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.follow.Poller;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.ledger.Job;
import dev.landfall.testkit.TestDatabase;
import dev.landfall.testkit.TestMosquitto;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** One source of each kind that keeps a position, each with its first rows, and the jobs that land them in one warehouse. */
final class Sources implements AutoCloseable {
    private static final String FOLDER = "/srv/exports";
    private static final String API = "http://api1:8080";
    private static final Pattern JOB = Pattern.compile("\\{\"source\":\\{[^']*?\"settings\":\\{[^}]*}}");

    final TestDatabase target = TestServer.postgres().newDatabase("stored");
    final TestDatabase shop = Shop.create();
    final FakeApi api = new FakeApi();
    final int syslogPort = TestServer.freePort();
    final TestMosquitto broker;
    private final Path folder;

    Sources(Path folder) throws IOException {
        this.folder = folder.toRealPath();
        broker = new TestMosquitto(Files.createDirectory(folder.resolve("broker")));
        append("sales_1.csv", "id;day\n1;31/01/2026\n");
        append("polled_1.csv", "id\n1\n");
        append("clicks.jsonl", "{\"id\":1}\n");
        append("pepper", "not a secret, only a sample");
        api.answers(call -> call.reply("{'items':[{'id':1,'at':'2026-01-01T00:00:10Z'}]}"));
        for (String table : List.of("part_1", "shaped", "visits")) {
            shop.execute(
                    "create table " + table + " (like customers including all)",
                    "insert into " + table + " table customers");
        }
    }

    void append(String file, String text) throws IOException {
        Files.writeString(folder.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    /** Adds a row, and changes an old one in a way that only a read from the start would see. */
    void change(String table) {
        shop.execute(
                "update " + table + " set name = 'unseen' where id = 1",
                "insert into " + table + " values (4, 'one', '2020-04-01')");
    }

    /** Gives the number of rows that were read. */
    private long sync(String source, String table, String... options) {
        Stream<String> command = Stream.of("sync", source, target.url(), "--json", "--target-table", "ods." + table);
        return Outcome.of(Stream.concat(command, Stream.of(options)).toArray(String[]::new))
                .exits(0)
                .counts()
                .get(0);
    }

    long syncFiles() {
        return sync(folder + "/sales_*.csv", "sales", "--name", "files", "--settle", "0");
    }

    long syncLog() {
        return sync(folder + "/clicks.jsonl", "clicks", "--name", "log", "--tail");
    }

    long syncApi() {
        return sync(
                api.url("/items?state=open"),
                "items",
                "--name",
                "api",
                "--key",
                "id",
                "--cursor",
                "at",
                "--cursor-param",
                "since");
    }

    long syncMerged() {
        return sync(
                shop.url(), "parts", "--merge", "part_*", "--table", "part", "--cursor", "changed", "--look-back", "0");
    }

    /** These options all tell its job from others. */
    long syncShaped() {
        return sync(
                shop.url(),
                "shaped",
                "--table",
                "shaped",
                "--cursor",
                "changed",
                "--look-back",
                "0",
                "--where",
                "id > 0",
                "--select",
                "id",
                "--select",
                "changed",
                "--select",
                "name",
                "--map-column",
                "name=who",
                "--case",
                "snake",
                "--transform",
                "hash(name, file:" + folder + "/pepper)");
    }

    private Options polling(String source, String... options) {
        return Relayed.options(target.url(), options).with(EndpointOptions.SOURCE.url(), List.of(source));
    }

    Relayed pollTable() {
        Options options =
                polling(shop.url(), "table=visits", "cursor=changed", "look-back=0", "target-table=ods.visits");
        return new Relayed(options, new ChangeSourceJob("table", new Poller(options)));
    }

    Relayed pollFiles() {
        Options options = polling(folder + "/polled_*.csv", "name=polled", "settle=0", "target-table=ods.polled");
        return new Relayed(options, new ChangeSourceJob("files", new Poller(options)));
    }

    Relayed subscribe() {
        Relayed sync = Relayed.of(broker.url(), target.url(), "topic=meters/#", "target-table=ods.meters");
        sync.await("it has subscribed", () -> sync.notices().contains("Subscribed to"));
        return sync;
    }

    Relayed listen() {
        Relayed sync = Relayed.of("syslog+udp://127.0.0.1:" + syslogPort, target.url(), "target-table=ods.logs");
        sync.await("it listens", () -> sync.notices().contains("Listening on"));
        return sync;
    }

    /** Stops a change source once its table has so many rows, and gives the number that it has read. */
    long land(Relayed changeSource, String table, int rows) {
        try (changeSource) {
            changeSource.await(
                    table + " has its rows",
                    () -> target.count("pg_tables where tablename = '" + table + "'") > 0
                            && target.count("ods." + table) >= rows);
            return changeSource.stop().total().read();
        }
    }

    /** Runs every job once, and gives the warehouse as SQL. */
    String liveAndDump() throws Exception {
        syncFiles();
        syncLog();
        syncApi();
        syncMerged();
        syncShaped();
        land(pollTable(), "visits", 3);
        land(pollFiles(), "polled", 1);
        Relayed subscriber = subscribe();
        broker.publish("meters/1", 1, "{\"watts\":1.5}");
        land(subscriber, "meters", 1);
        Relayed listener = listen();
        try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            byte[] line = "<14>first".getBytes(UTF_8);
            socket.send(new DatagramPacket(line, line.length, InetAddress.getLoopbackAddress(), syslogPort));
        }
        land(listener, "logs", 1);
        target.execute("update _landfall.runs set os_user = 'loader', host = 'etl1', pid = 100 + id");
        return move(move(Dump.ofPostgres(target), folder.toString(), FOLDER), api.url(""), API)
                .replace(shop.host() + ":" + shop.port(), "db1:5432");
    }

    void restore(String dump) {
        target.execute(move(move(dump, FOLDER, folder.toString()), API, api.url("")));
        target.execute("update _landfall.checkpoints set name_digest = encode(sha256(name), 'hex')");
    }

    /** A job is known by its folder or its API's address, and these differ from test to test. So do its fingerprints. */
    private static String move(String dump, String from, String to) {
        String moved = dump.replace(from, to).replace(hex(from), hex(to));
        for (String job : JOB.matcher(dump).results().map(MatchResult::group).toList()) {
            moved = moved.replace(fingerprint(job), fingerprint(job.replace(from, to)));
        }
        return moved;
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }

    private static String fingerprint(String job) {
        return JsonMapper.shared().readValue(job, Job.class).fingerprint();
    }

    @Override
    public void close() {
        api.close();
        broker.close();
    }
}
