package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.transform.ExcludedColumns;
import dev.landfall.transform.UnusedRules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out which columns exported tables have, and what they are called. Thread-safe. */
public final class ExportPlanner {
    private final Options options;
    private final UnusedRules unusedRules;

    public ExportPlanner(Options options, Source source, int tables) {
        // Nobody has to quote a file's column names, so there is no reason to fold them.
        this.options = options.has(MappingOptions.CASE) ? options : options.with(MappingOptions.CASE, List.of("keep"));
        this.unusedRules = new UnusedRules(options, source, tables);
    }

    public Scan read(Source source, SourceTable table) {
        return unusedRules.transforms().read(source, table);
    }

    public RowMapping map(TableSchema source) {
        unusedRules.see(source);
        // A file has no key, so any column may be left out.
        ModelMapping model = new ModelMapping(options, source.withKey(List.of()));
        List<Column> kept = model.keptColumns(List.of());
        Map<String, Column> written = new LinkedHashMap<>();
        for (Column column : kept) {
            String name = model.wish(column.name(), MappingOptions.letterCase(options));
            boolean formatted = (options.has(MappingOptions.DATE_FORMAT)
                            && column.type().kind().family() == TypeKind.Family.DATE)
                    || (options.has(MappingOptions.LOCAL_ZONE) && column.type().kind() == TypeKind.INSTANT);
            if (written.put(name, (formatted ? column.withType(DataType.of(TypeKind.TEXT)) : column).withName(name))
                    != null) {
                throw LandfallException.usage("Two columns of %s would both be called %s. Rename one with %s."
                        .formatted(source.path(), name, MappingOptions.MAP_COLUMN));
            }
        }
        RowMapping mapping = new RowMapping(
                source,
                new TableSchema(source.path(), List.copyOf(written.values()), List.of(), null),
                source.withColumns(kept),
                kept.stream().map(source.columns()::indexOf).toList(),
                List.of(),
                -1,
                MappingOptions.formats(options),
                false,
                ExcludedColumns.of(options));
        mapping.converter();
        return mapping;
    }

    public UnusedRules unusedRules() {
        return unusedRules;
    }
}
