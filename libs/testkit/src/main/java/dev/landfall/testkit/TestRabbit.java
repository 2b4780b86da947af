package dev.landfall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A real RabbitMQ, with all of its ports on loopback and all of its files in one folder. */
public final class TestRabbit implements AutoCloseable {
    public static final String USER = "loader";
    public static final String PASSWORD = Leaks.PASSWORD;

    /** There is this virtual host, besides the usual one. */
    public static final String VIRTUAL_HOST = "plant/a";

    /** Debian's script on the PATH would change to the package's user and folders. */
    private static final Path DEBIANS = Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server");

    /** As it starts, the server tries its distribution port for an instant, and on every address. The name is "lo". */
    private static final String ON_LOOPBACK_DEVICE =
            " -kernel inet_default_listen_options [{bind_to_device,<<108,111>>}]";

    private final int port = TestServer.freePort();
    private final Process portMapper;
    private final Process server;

    /** The settings are further lines of rabbitmq.conf. Those that it lacks can be in the folder's advanced.config. */
    public TestRabbit(Path folder, String... settings) throws IOException {
        Path definitions = Files.writeString(folder.resolve("definitions.json"), """
                {"users": [{"name": "%1$s", "password": "%2$s", "tags": ""}],
                 "vhosts": [{"name": "/"}, {"name": "%3$s"}],
                 "permissions": [{"user": "%1$s", "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"},
                                 {"user": "%1$s", "vhost": "%3$s", "configure": ".*", "write": ".*", "read": ".*"}]}
                """.formatted(
                        USER, PASSWORD.replaceAll("[\"\\\\]", "\\\\$0"), VIRTUAL_HOST));
        Path configuration = Files.writeString(folder.resolve("rabbitmq.conf"), """
                listeners.tcp.1 = %s:%s
                load_definitions = %s
                disk_free_limit.absolute = 1MB
                %s
                """.formatted(
                        TestServer.HOST, port, definitions, String.join("\n", settings)));
        String mapperPort = Integer.toString(TestServer.freePort());
        Map<String, String> environment = Map.ofEntries(
                Map.entry("HOME", folder.toString()),
                Map.entry("ERL_EPMD_ADDRESS", TestServer.HOST),
                Map.entry("ERL_EPMD_PORT", mapperPort),
                // The server starts further Erlang nodes, which these reach too.
                Map.entry(
                        "ERL_FLAGS",
                        "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none"
                                + (Files.exists(DEBIANS) ? ON_LOOPBACK_DEVICE : "")),
                Map.entry("RABBITMQ_NODENAME", "test@localhost"),
                Map.entry("RABBITMQ_DIST_PORT", Integer.toString(TestServer.freePort())),
                Map.entry("RABBITMQ_CONF_ENV_FILE", folder.resolve("none").toString()),
                Map.entry("RABBITMQ_CONFIG_FILE", configuration.toString()),
                Map.entry(
                        "RABBITMQ_ADVANCED_CONFIG_FILE",
                        folder.resolve("advanced.config").toString()),
                Map.entry(
                        "RABBITMQ_ENABLED_PLUGINS_FILE",
                        Files.writeString(folder.resolve("plugins"), "[].\n").toString()),
                Map.entry("RABBITMQ_MNESIA_BASE", folder.resolve("data").toString()),
                Map.entry("RABBITMQ_LOG_BASE", folder.toString()),
                Map.entry("RABBITMQ_LOGS", "-"));
        Path log = folder.resolve("log");
        portMapper = launch(folder, environment, folder.resolve("epmd.log"), Programs.require("epmd"));
        server = launch(
                folder,
                environment,
                log,
                Files.exists(DEBIANS) ? DEBIANS.toString() : Programs.require("rabbitmq-server"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        Await.until("RabbitMQ runs", () -> {
            if (!server.isAlive()) {
                throw new IllegalStateException("RabbitMQ exited:\n" + read(log));
            }
            return read(log).contains("Server startup complete");
        });
    }

    private static Process launch(Path folder, Map<String, String> environment, Path log, String program)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(program)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static String read(Path log) {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        server.descendants().toList().forEach(ProcessHandle::destroyForcibly);
        Stream.of(server, portMapper)
                .forEach(process -> process.destroyForcibly().onExit().join());
    }
}
