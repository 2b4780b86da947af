package dev.landfall.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.landfall.connector.schema.DataType;
import dev.landfall.contract.SourceContract;
import dev.landfall.contract.memory.SampleTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;

/** An API with a path for each table, whose reply has all of its records. */
class ApiSourceTest extends SourceContract implements AutoCloseable {
    private final Map<String, List<String>> records = new ConcurrentHashMap<>();
    private HttpServer server;

    @Override
    protected String url() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            List<String> found = records.get(exchange.getRequestURI().getPath().substring(1));
            byte[] reply = ("[" + String.join(",", found) + "]").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterAll
    @Override
    public void close() {
        if (server != null) {
            server.stop(0);
        }
    }

    @Override
    protected void seed(String source, SampleTable table) {
        records.computeIfAbsent(table.name(), name -> new CopyOnWriteArrayList<>())
                .addAll(JsonRows.lines(table));
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source + "/" + table);
    }

    @Override
    protected boolean canHold(DataType type, String value) {
        return JsonRows.canHold(type, value);
    }
}
