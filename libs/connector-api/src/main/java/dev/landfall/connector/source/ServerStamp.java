package dev.landfall.connector.source;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Evidence of which server a source is, for servers that have no lasting id. The identity of such a source only says
 * where the server runs. It changes when the data is moved, and stays the same when another server takes that place.
 *
 * @param identity the source's {@link Source#identity} at this time
 * @param product the kind of server and the database's name, which do not change when the data is moved
 * @param process a text that differs for each start of a server, and that can be shown to the user
 * @param tables values that record when a few of the tables were created, which survive a restart
 */
public record ServerStamp(String identity, String product, String process, List<String> tables) {
    public static Optional<ServerStamp> of(List<String> stored) {
        return stored.size() < 3
                ? Optional.empty()
                : Optional.of(
                        new ServerStamp(stored.get(0), stored.get(1), stored.get(2), stored.subList(3, stored.size())));
    }

    public List<String> stored() {
        return Stream.concat(Stream.of(identity, product, process), tables.stream())
                .toList();
    }

    /** Tells whether a later stamp from the same place certainly belongs to the same data. */
    public boolean isContinuedBy(ServerStamp later) {
        return process.equals(later.process) || sharesTablesWith(later);
    }

    public boolean sharesTablesWith(ServerStamp other) {
        return !Collections.disjoint(tables, other.tables);
    }
}
