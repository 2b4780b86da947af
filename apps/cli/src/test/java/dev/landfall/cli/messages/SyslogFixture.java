package dev.landfall.cli.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** A warehouse, a free port to listen on, and a sender. */
abstract class SyslogFixture {
    final Warehouse warehouse = new Warehouse();
    final int port = TestServer.freePort();
    final String tcp = "syslog+tcp://127.0.0.1:" + port;
    final String udp = "syslog+udp://127.0.0.1:" + port;

    /** Waits until something listens. */
    static Socket connect(int port) {
        AtomicReference<Socket> socket = new AtomicReference<>();
        Await.until("port " + port + " is open", () -> {
            try {
                socket.set(new Socket(InetAddress.getLoopbackAddress(), port));
                return true;
            } catch (IOException notYet) {
                return false;
            }
        });
        return socket.get();
    }

    /** Each has its number as its process id. */
    static byte[] lines(int from, int to, int length) {
        String text = "x".repeat(length);
        return IntStream.rangeClosed(from, to)
                .mapToObj(id -> "<14>1 - h app " + id + " - - " + text + "\n")
                .collect(joining())
                .getBytes(UTF_8);
    }

    void send(byte[] bytes) throws IOException {
        try (Socket socket = connect(port)) {
            socket.getOutputStream().write(bytes);
        }
    }
}
