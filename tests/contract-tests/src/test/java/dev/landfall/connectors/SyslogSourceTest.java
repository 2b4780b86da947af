package dev.landfall.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.contract.ChangeSourceContract;
import dev.landfall.contract.memory.SampleTable;
import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each table has a port of its own. */
class SyslogSourceTest extends ChangeSourceContract {
    private final Map<String, Integer> ports = new ConcurrentHashMap<>();

    @Override
    protected String url() {
        return "syslog+tcp://127.0.0.1";
    }

    private int port(String table) {
        return ports.computeIfAbsent(table, name -> TestServer.freePort());
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source + ":" + port(table), "name", table, "format", "json");
    }

    @Override
    protected Delivery delivery() {
        return Delivery.AT_MOST_ONCE;
    }

    @Override
    protected void send(String source, SampleTable table) {
        Await.until("the sync listens", () -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port(table.name()))) {
                for (String line : JsonRows.lines(table)) {
                    socket.getOutputStream().write(("<14>1 - host app - - - " + line + "\n").getBytes(UTF_8));
                }
                return true;
            } catch (IOException notYet) {
                return false;
            }
        });
    }
}
