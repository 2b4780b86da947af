package dev.landfall.cli.platform;

import dev.landfall.connector.connection.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.json.JsonMapper;

/** Where the servers listen, all on loopback. */
record Ports(int dataflow, int skipper, int kafka, int controller) {
    static final String HOST = "127.0.0.1";

    private static final String FILE = "ports.json";

    /** Below the ports that the system lends to clients, and those that Skipper gives to apps. */
    private static final int LOWEST = 10_000;

    private static final int HIGHEST = 19_999;

    static Optional<Ports> saved(PlatformFolder folder) throws IOException {
        Path file = folder.config(FILE);
        return Files.exists(file)
                ? Optional.of(JsonMapper.shared().readValue(Files.readString(file), Ports.class))
                : Optional.empty();
    }

    static Ports choose(int dataflow) {
        int[] free = ThreadLocalRandom.current()
                .ints(LOWEST, HIGHEST)
                .distinct()
                .filter(port -> port != dataflow && isFree(port))
                .limit(3)
                .toArray();
        return new Ports(dataflow, free[0], free[1], free[2]);
    }

    static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    /** Unlike {@link #isFree}, this cannot take the port from a server that is about to listen on it. */
    static boolean isListening(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    void save(PlatformFolder folder) throws IOException {
        Home.write(folder.config(FILE), JsonMapper.shared().writeValueAsString(this));
    }

    Ports withDataflow(int port) {
        return new Ports(port, skipper, kafka, controller);
    }

    String server() {
        return "http://" + HOST + ":" + dataflow;
    }
}
