package dev.landfall.filesystem;

import dev.landfall.connector.Endpoint;
import dev.landfall.testkit.files.FileServer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One server of each kind for all of this module's tests. */
final class Servers {
    private static final Map<FileServer.Kind, FileServer> RUNNING = new ConcurrentHashMap<>();

    private Servers() {}

    static FileServer of(FileServer.Kind kind) {
        return RUNNING.computeIfAbsent(kind, absent -> closedAtExit(FileServer.start(kind)));
    }

    static <S extends FileServer> S closedAtExit(S server) {
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server;
    }

    static Store open(String url) {
        return Stores.open(Endpoint.parse(Endpoint.Role.SOURCE, url));
    }
}
