package dev.landfall.cli.stored;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.landfall.testkit.StoredData;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Most of what is stored is the JSON of records, and no sample fills all their fields. So the fixture lists every field
 * and enum constant, by its path from one of the names below. A class may be renamed or moved; its name here may not.
 */
class StoredFieldsTest {
    private static final String FIXTURE = "fields.txt";
    private static final Map<String, String> RECORDS = Map.ofEntries(
            Map.entry("amqp", "broker.amqp.QueueTable$Checkpoint"),
            Map.entry("api", "api.Position"),
            Map.entry("capture", "cdc.flow.Checkpoint"),
            Map.entry("captured", "cdc.flow.TableState"),
            Map.entry("cursor", "reader.cursor.Position"),
            Map.entry("files", "files.source.FilePosition"),
            Map.entry("inferred", "formats.table.InferredSchema"),
            Map.entry("intent", "ledger.mysql.DdlIntent"),
            Map.entry("job", "ledger.Job"),
            Map.entry("kafka", "broker.kafka.TopicTable$Checkpoint"),
            Map.entry("kind", "connector.schema.TypeKind"),
            Map.entry("message", "messages.ChangeBatchFormat$Preface"),
            Map.entry("model", "connector.schema.TableModel"),
            Map.entry("mqtt", "mqtt.SessionState"),
            Map.entry("mysql-place", "cdc.mysql.BinlogPosition"),
            Map.entry("mysql-table", "cdc.mysql.MySqlLogSchema"),
            Map.entry("origin", "ledger.RowOrigin"),
            Map.entry("path", "connector.schema.TablePath"),
            Map.entry("poll", "engine.follow.TableCheckpoint"),
            Map.entry("position", "engine.plan.Position"),
            Map.entry("postgresql-place", "cdc.postgres.WalPosition"),
            Map.entry("postgresql-table", "cdc.postgres.PostgresLogSchema"),
            Map.entry("rename", "engine.sink.RenameCoordinator$Note"),
            Map.entry("schema", "connector.schema.TableSchema"),
            Map.entry("syslog", "syslog.SyslogSource$Checkpoint"),
            Map.entry("type", "connector.schema.DataType"));

    private final Map<Type, String> names = new HashMap<>();
    private final Set<String> fields = new TreeSet<>();

    private void addInside(String path, Type type) {
        if (type instanceof ParameterizedType container) {
            Type[] arguments = container.getActualTypeArguments();
            add(path + (container.getRawType().equals(Map.class) ? "{}" : "[]"), arguments[arguments.length - 1]);
        } else if (type instanceof Class<?> record && record.isRecord()) {
            Stream.of(record.getRecordComponents())
                    .forEach(field -> add(path + "." + storedName(field), field.getGenericType()));
        } else if (type instanceof Class<?> choice && choice.isEnum()) {
            Stream.of(choice.getEnumConstants())
                    .forEach(constant -> fields.add(path + " = " + ((Enum<?>) constant).name()));
        } else {
            fields.add(path + ": " + (type instanceof Class<?> plain ? plain.getSimpleName() : "any"));
        }
    }

    private static String storedName(RecordComponent field) {
        JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? field.getName() : renamed.value();
    }

    private void add(String path, Type type) {
        if (names.containsKey(type)) {
            fields.add(path + ": " + names.get(type));
        } else {
            addInside(path, type);
        }
    }

    @Test
    void everyFieldAndConstantOfFormat1IsStillThereAndNoNewOneNeedsAValue() throws Exception {
        for (Map.Entry<String, String> record : RECORDS.entrySet()) {
            names.put(Class.forName("dev.landfall." + record.getValue()), record.getKey());
        }
        names.forEach((type, name) -> addInside(name, type));
        if (StoredData.MAKE) {
            StoredData.write(FIXTURE, String.join("\n", fields) + "\n");
        }
        List<String> stored = StoredData.read(FIXTURE).lines().toList();

        assertThat(stored)
                .filteredOn(field -> !fields.contains(field))
                .as("what is stored, and would be lost")
                .isEmpty();
        assertThat(fields)
                .filteredOn(field -> !stored.contains(field) && field.matches(".*\\w: (boolean|int|long|double)"))
                .filteredOn(field ->
                        stored.stream().anyMatch(old -> old.startsWith(field.substring(0, field.lastIndexOf('.') + 1))))
                .as("new primitives, without which a stored record cannot be read")
                .isEmpty();
    }
}
