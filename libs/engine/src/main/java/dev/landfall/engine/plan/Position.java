package dev.landfall.engine.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.source.CursorRange;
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
 * @param range that of the scan which found the position, if the engine filters the overlap of the table's scans
 * @param startFrom the {@code --start-from} that such a job has obeyed, and does not obey again
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Position(
        String at,
        Map<String, DataType> columns,
        boolean hadRows,
        @Nullable CursorRange range,
        @Nullable String startFrom) {
    Position(String at, Map<String, DataType> columns, boolean hadRows) {
        this(at, columns, hadRows, null, null);
    }

    /** The job's position, if it has one. */
    public static @Nullable Position of(TableRecord record, Job job) {
        String stored = record.positions().get(job.fingerprint());
        return stored == null ? null : parse(stored);
    }

    static Position parse(String stored) {
        return JsonMapper.shared()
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
