package dev.landfall.engine.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One of the databases of a merged source.
 *
 * @param label the database's name, followed by a short digest of its identity if another shard has the same name
 */
record Shard(String label, String identity, Source source) {
    private static final int MARK_DIGITS = 8;

    static List<Shard> all(List<Endpoint> endpoints, List<Source> sources) {
        List<String> identities = sources.stream().map(Source::identity).toList();
        List<String> names = sources.stream().map(Source::name).toList();
        List<Shard> shards = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            String identity = identities.get(i);
            if (identities.indexOf(identity) < i) {
                throw LandfallException.usage(
                        "%s and %s are the same database, whose rows would land twice. Leave one out."
                                .formatted(endpoints.get(identities.indexOf(identity)), endpoints.get(i)));
            }
            String mark = Collections.frequency(names, names.get(i)) == 1
                    ? ""
                    : "@" + Digest.of(identity).substring(0, MARK_DIGITS);
            shards.add(new Shard(names.get(i) + mark, identity, sources.get(i)));
        }
        return shards;
    }

    /** The label of one of this database's tables, which its rows carry in the column {@code _shard}. */
    String label(TablePath table) {
        return label + "." + (table.inDefaultSchema() ? table.name() : table.toString());
    }
}
