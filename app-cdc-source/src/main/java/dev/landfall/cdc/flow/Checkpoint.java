package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.Collector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;

/**
 * The stored progress of a capture. The tables' states are large and seldom change, so a checkpoint with them is stored
 * under one name, and a checkpoint without them under another. The later of the two has the position.
 *
 * @param number the count of commits
 * @param startFrom the {@code --start-from} that has been applied
 * @param adopting whether the tables are still to be adopted, without a copy, as they are at that position
 * @param lastChange the number of the last change in a history table
 * @param tables the tables' states, as compressed JSON
 */
record Checkpoint(
        long number,
        String origin,
        String position,
        @Nullable String startFrom,
        boolean adopting,
        long lastChange,
        @Nullable String tables) {
    private static final String WITH_TABLES = "captured tables";
    private static final String WITHOUT_TABLES = "change log";
    private static final JsonMapper JSON = JsonMapper.shared();

    static Optional<Checkpoint> read(Collector collector) {
        return read(collector, WITH_TABLES)
                .map(full -> read(collector, WITHOUT_TABLES)
                        .filter(latest -> latest.number > full.number)
                        .map(latest -> new Checkpoint(
                                latest.number,
                                latest.origin,
                                latest.position,
                                latest.startFrom,
                                latest.adopting,
                                latest.lastChange,
                                full.tables))
                        .orElse(full));
    }

    private static Optional<Checkpoint> read(Collector collector, String name) {
        return collector.checkpoint(name).map(json -> JSON.readValue(json, Checkpoint.class));
    }

    void commit(ChangeSender sender) {
        sender.commit(tables == null ? WITHOUT_TABLES : WITH_TABLES, JSON.writeValueAsString(this));
    }

    static String pack(List<? extends TableState<?>> states) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        JSON.writeValue(new DeflaterOutputStream(bytes), states);
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    <S> List<TableState<S>> states(Class<S> logSchema) {
        JavaType state = JSON.getTypeFactory().constructParametricType(TableState.class, logSchema);
        return JSON.readValue(
                new InflaterInputStream(
                        new ByteArrayInputStream(Base64.getDecoder().decode(requireNonNull(tables)))),
                JSON.getTypeFactory().constructCollectionType(List.class, state));
    }
}
