package dev.landfall.connector.source;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What tells one server from another where the server has no lasting id. Its identity then only says where it runs, which
 * changes when its data is moved and stays the same when another server takes its place.
 *
 * @param identity as the source gives it now
 * @param product the kind of server and the database's name, which a move does not change
 * @param process differs for each start of a server, in words that can be shown to the user
 * @param tables marks of when a few of its tables were created, which outlast a restart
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

    /** Whether a later stamp from the same place is certainly of the same data. */
    public boolean isContinuedBy(ServerStamp later) {
        return process.equals(later.process) || sharesTablesWith(later);
    }

    public boolean sharesTablesWith(ServerStamp other) {
        return !Collections.disjoint(tables, other.tables);
    }
}
