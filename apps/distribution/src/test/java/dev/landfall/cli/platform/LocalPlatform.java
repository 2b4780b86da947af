package dev.landfall.cli.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.testkit.Leaks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A platform from the tarball, in a home of its own, used as a user would use it. */
final class LocalPlatform {
    static final Path DEFINITIONS = Path.of(System.getProperty("landfall.root"), "dataflow-definitions");

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Unpacked unpacked;
    private final PlatformFolder folder;
    private final int port = Ports.choose(0).skipper();

    LocalPlatform(Unpacked unpacked) throws Exception {
        this.unpacked = unpacked;
        folder = PlatformFolder.in(unpacked.userHome().resolve("a home, with a comma"));
        unpacked.give(folder.home());
    }

    PlatformFolder folder() {
        return folder;
    }

    String address() {
        return "http://127.0.0.1:" + port;
    }

    Outcome landfall(String... arguments) throws Exception {
        return landfall(Map.of(), arguments);
    }

    private Outcome landfall(Map<String, String> variables, String... arguments) throws Exception {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("LANDFALL_HOME", folder.home().toString());
        environment.put("LANDFALL_CACHE", "/dev/null");
        return unpacked.run(environment, arguments);
    }

    Outcome up() throws Exception {
        // Every server and app inherits this. None does enough here for the optimizing compiler to pay.
        // Java does not go by HOME, and Data Flow needs a place for Maven's local repository.
        String options = "-XX:TieredStopAtLevel=1 \"-Duser.home=" + unpacked.userHome() + "\"";
        return landfall(Map.of("JAVA_TOOL_OPTIONS", options), "up", "--json", "--port=" + port)
                .exits(0);
    }

    Outcome shell(String... commands) throws Exception {
        Path file = Files.write(folder.home().resolve("commands.scdf"), List.of(commands));
        return landfall("shell", file.toString());
    }

    /** A request to Data Flow, with parameters as names and values in turn. */
    HttpRequest.Builder request(String user, String method, String path, String... parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            query.add(parameters[i] + "=" + URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        String login = Base64.getEncoder().encodeToString((user + ":" + password(user)).getBytes(UTF_8));
        return HttpRequest.newBuilder(URI.create(address() + path + query))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Basic " + login);
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        HttpResponse<String> reply = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        Leaks.assertNoneIn(reply.toString(), reply.body());
        return reply;
    }

    /** Does something as the operator, which must succeed. */
    JsonNode call(String method, String path, String... parameters) {
        HttpResponse<String> response = send(request("operator", method, path, parameters));
        assertThat(response.statusCode()).as(response.body()).isLessThan(300);
        return JsonMapper.shared().readTree(response.body());
    }

    long launch(String task, String properties) {
        return call("POST", "/tasks/executions", "name", task, "properties", properties)
                .asLong();
    }

    long latestExecution(String task) {
        return call("GET", "/tasks/executions", "name", task).findValues("executionId").stream()
                .mapToLong(JsonNode::asLong)
                .max()
                .orElseThrow();
    }

    JsonNode execution(long id) {
        return call("GET", "/tasks/executions/" + id);
    }

    JsonNode awaitEnd(long id) {
        await("execution " + id + " ends", () -> execution(id).hasNonNull("endTime"));
        return execution(id);
    }

    /** Gently, since the servers share the machine with the test. */
    static void await(String what, BooleanSupplier condition) {
        long begun = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - begun)).as(what).isLessThan(Duration.ofMinutes(4));
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
        }
    }

    String password(String user) {
        try {
            return Files.readString(folder.passwordFile(user));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The embedded server's URL for a database, with its login. */
    URI postgres(String database) {
        // Opening the warehouse here would leave files in the home that its user cannot read.
        Endpoint server = new Connections(folder.home()).resolve(Endpoint.Role.TARGET, "warehouse");
        return URI.create("postgresql://landfall:%s@127.0.0.1:%s/%s"
                .formatted(server.password(), URI.create(server.url()).getPort(), database));
    }

    Connection connect(String database) throws SQLException {
        URI url = postgres(database);
        String[] login = url.getUserInfo().split(":", 2);
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + url.getPort() + url.getPath(), login[0], login[1]);
    }

    void changeShop(String sql) throws SQLException {
        try (Connection shop = connect("shop");
                Statement statement = shop.createStatement()) {
            statement.execute(sql);
        }
    }

    void awaitInWarehouse(String sql, String expected) throws SQLException {
        try (Connection warehouse = connect("warehouse")) {
            await(sql + " gives " + expected, () -> value(warehouse, sql).equals(expected));
        }
    }

    /** The first value of a query's result, or the error's message. */
    static String value(Connection database, String sql) {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? String.valueOf(rows.getString(1)) : "no row";
        } catch (SQLException e) {
            return e.getMessage();
        }
    }

    /** Whatever runs from this home's folder, or from the folder given within it. */
    List<ProcessHandle> processes(String within) {
        String path = folder.home().resolve(within).toString();
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(path))
                .toList();
    }

    /** The passwords that the platform has made for itself, which bear no mark. */
    List<String> ownPasswords() {
        return Stream.concat(
                        Stream.of(postgres("").getUserInfo().split(":", 2)[1]),
                        Stream.of("admin", "operator", "viewer", "skipper", "kafka")
                                .map(this::password))
                .toList();
    }

    /** Searches the arguments of whatever runs from this home just now. */
    void assertNoProcessShowsASecret() {
        String listing = Leaks.listing(processes("").stream());
        Leaks.assertNoneIn("the list of processes", listing);
        assertThat(ownPasswords()).noneMatch(listing::contains);
    }

    void kill(Part part) {
        List<ProcessHandle> victims = processes("platform/bin/" + part.id());
        assertThat(victims).isNotEmpty().allMatch(ProcessHandle::destroyForcibly);
        await(part + " dies", () -> processes("platform/bin/" + part.id()).isEmpty());
    }
}
