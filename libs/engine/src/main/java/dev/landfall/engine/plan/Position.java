package dev.landfall.engine.plan;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Where a job's cursor stands, as the ledger keeps it.
 *
 * @param at in the source's own format
 * @param columns the columns, by the target's names, whose values the rows before that point have. Another job may alter
 *     the table meanwhile, so its model is no guide to this.
 * @param hadRows whether the table had rows already when the position was found
 */
public record Position(String at, Map<String, DataType> columns, boolean hadRows) {

    /** The job's position, if it has one. */
    public static @Nullable Position of(TableRecord record, Job job) {
        String stored = record.positions().get(job.fingerprint());
        return stored == null
                ? null
                : JsonMapper.shared()
                        .readerFor(Position.class)
                        .without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                        .readValue(stored);
    }

    /** Whether the table had rows after the load that left this position. */
    boolean leftRows(TableRecord.Published last) {
        return hadRows || last.counts().written() > 0;
    }

    /** The model's columns, apart from some. */
    static Map<String, DataType> columns(TableModel model, List<String> except) {
        Map<String, DataType> types = new TreeMap<>();
        model.schema().columns().forEach(column -> types.put(column.name(), column.type()));
        except.forEach(types::remove);
        return types;
    }

    String stored() {
        return JsonMapper.shared().writeValueAsString(this);
    }
}
