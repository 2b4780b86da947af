package dev.landfall.cli.mysql84;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Map;

/**
 * A relay that makes MySQL answer as TiDB does where the two differ for a reader: it refuses read-only transactions, READ
 * UNCOMMITTED and a setting that it lacks, and its server_uuid is all zeros. Clients must not use TLS.
 */
final class FakeTidb implements AutoCloseable {
    private static final char QUERY = 3;
    private static final Map<String, String> REFUSALS = Map.of(
            "read only", refusal("42000", 1235, "function READ ONLY has only noop implementation in tidb now"),
            "read uncommitted", refusal("HY000", 8048, "The isolation level READ-UNCOMMITTED is not supported"),
            "show_gipk", refusal("HY000", 1193, "Unknown system variable"));

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    private interface Work {
        void run() throws IOException;
    }

    FakeTidb(int mysqlPort) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), mysqlPort);
                inBackground(() -> relayCommands(client, server));
                inBackground(() -> {
                    try (client) {
                        server.getInputStream().transferTo(client.getOutputStream());
                    }
                });
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private static String refusal(String state, int code, String message) {
        return "signal sqlstate '%s' set mysql_errno = %s, message_text = '%s'".formatted(state, code, message);
    }

    /** A packet starts with three bytes of length and one of sequence, which is 0 for a command. */
    private static void relayCommands(Socket client, Socket server) throws IOException {
        try (server) {
            DataInputStream in = new DataInputStream(client.getInputStream());
            while (true) {
                int header = Integer.reverseBytes(in.readInt());
                int sequence = header & 0xFF000000;
                String payload = new String(in.readNBytes(header & 0xFFFFFF), ISO_8859_1);
                byte[] sent =
                        (sequence == 0 && payload.indexOf(QUERY) == 0 ? asTidb(payload) : payload).getBytes(ISO_8859_1);
                server.getOutputStream()
                        .write(ByteBuffer.allocate(Integer.BYTES + sent.length)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putInt(sequence | sent.length)
                                .put(sent)
                                .array());
            }
        }
    }

    private static String asTidb(String query) {
        return REFUSALS.entrySet().stream()
                .filter(refused -> query.toLowerCase(Locale.ROOT).contains(refused.getKey()))
                .findFirst()
                .map(refused -> query.replaceFirst("(?s)\\p{Print}.*", refused.getValue()))
                .orElse(query.replace("@@server_uuid", "'00000000-0000-0000-0000-000000000000'"));
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // One end has hung up, and the other has been closed.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
