package dev.landfall.formats.model;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeNames;
import dev.landfall.formats.record.ReadSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Writes a model's file for what was inferred. */
public final class ModelDraft {

    private ModelDraft() {}

    /** Its YAML. With no target table, it has the name that a sync would choose. */
    public static String of(@Nullable String target, TableSchema table, ReadSettings settings) {
        Map<String, Object> model = new LinkedHashMap<>();
        model.put("table", requireNonNullElse(target, table.path().toString()));
        if (!table.key().isEmpty()) {
            model.put("key", table.key());
        }
        Optional.ofNullable(settings.records()).ifPresent(path -> model.put("records", path));
        Optional.ofNullable(settings.pattern()).ifPresent(regex -> model.put("pattern", regex));
        model.put(
                "columns",
                table.columns().stream()
                        .map(column -> {
                            Map<String, String> field = new LinkedHashMap<>();
                            field.put("name", column.name());
                            // A model has no name for bits, and a column with no type keeps that of its Parquet file.
                            if (column.type().kind() != TypeKind.BITS) {
                                field.put("type", TypeNames.name(column.type()));
                            }
                            Optional.ofNullable(settings.formats().datePattern(table.path(), column.name()))
                                    .ifPresent(format -> field.put("format", format.toString()));
                            return field;
                        })
                        .toList());
        return new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.BLOCK)
                        .setIndicatorIndent(2)
                        .setIndentWithIndicator(true)
                        .setSplitLines(false)
                        .build())
                .dumpToString(model);
    }
}
