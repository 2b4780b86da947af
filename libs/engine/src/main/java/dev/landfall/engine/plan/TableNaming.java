package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.option.LetterCase;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.NameRule;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.ChosenName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names a source's tables in the target. */
final class TableNaming {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");

    private final Options options;
    private final String database;
    private final String prefix;
    private final String defaultSchema;
    private final @Nullable TablePath template;

    TableNaming(Options options, String database, String defaultSchema) {
        this.options = options;
        this.database = database;
        this.prefix = options.get(SyncOptions.NAME)
                .orElseGet(() -> NameRule.rename(options.all(MappingOptions.MAP_DATABASE), database));
        this.defaultSchema = options.get(MappingOptions.TARGET_SCHEMA).orElse(defaultSchema);
        this.template = options.get(SyncOptions.TARGET_TABLE).orElse(null);
    }

    /** Whether the user has named the one table in full. */
    boolean isFixed() {
        return template != null && !PLACEHOLDER.matcher(template.toString()).find();
    }

    ChosenName wish(TablePath source) {
        LetterCase letterCase = MappingOptions.letterCase(options);
        String name = NameRule.rename(options.all(MappingOptions.MAP_TABLE), source.name());
        String own = source.schema().isEmpty() ? database : source.schema();
        String schema = NameRule.rename(options.all(MappingOptions.MAP_SCHEMA), own);
        TablePath wish;
        if (template == null) {
            wish = new TablePath(
                    defaultSchema,
                    Stream.of(prefix, source.inDefaultSchema() && schema.equals(own) ? "" : schema, name)
                            .filter(part -> !part.isEmpty())
                            .map(letterCase::apply)
                            .collect(joining("_")));
        } else {
            Map<String, String> parts = Map.of("name", prefix, "schema", schema, "table", name);
            String filled = fill(template.schema(), parts, letterCase);
            wish = new TablePath(filled.isEmpty() ? defaultSchema : filled, fill(template.name(), parts, letterCase));
        }
        if (name.isEmpty() || wish.name().isEmpty() || !OdsNames.fits(wish.schema())) {
            throw LandfallException.usage(
                    "%s would land in \"%s\", which is no name for a table.".formatted(source, wish));
        }
        if (isLedgers(wish)) {
            throw LandfallException.usage("%s would land in %s, but names that start with _landfall are the ledger's."
                    .formatted(source, wish));
        }
        return new ChosenName(nameOf(source), wish);
    }

    /**
     * Has a target that names its own tables do so. It is given the source's names, changed as the user has asked.
     *
     * @param growing whether rows will be added to the tables in later loads
     */
    List<TablePath> askTarget(ManagedTarget target, List<TablePath> sources, boolean growing) {
        return target.nameTables(
                sources.stream()
                        .map(source -> new SourceName(prefix, renamed(source)))
                        .toList(),
                growing);
    }

    private TablePath renamed(TablePath source) {
        String name = NameRule.rename(options.all(MappingOptions.MAP_TABLE), source.name());
        String schema = NameRule.rename(options.all(MappingOptions.MAP_SCHEMA), source.schema());
        if (template == null) {
            return new TablePath(options.get(MappingOptions.TARGET_SCHEMA).orElse(schema), name);
        }
        Map<String, String> parts =
                Map.of("name", prefix, "schema", schema.isEmpty() ? database : schema, "table", name);
        return new TablePath(
                fill(template.schema(), parts, LetterCase.KEEP), fill(template.name(), parts, LetterCase.KEEP));
    }

    /** The name by which jobs know a source table. */
    SourceName nameOf(TablePath source) {
        return new SourceName(prefix, source);
    }

    static boolean isLedgers(TablePath path) {
        return Stream.of(path.schema(), path.name())
                .anyMatch(part -> part.toLowerCase(Locale.ROOT).startsWith("_landfall"));
    }

    private static String fill(String template, Map<String, String> parts, LetterCase letterCase) {
        return PLACEHOLDER.matcher(template).replaceAll(found -> {
            String part = parts.get(found.group(1));
            if (part == null) {
                throw LandfallException.usage("%s can have {name}, {schema} and {table}, but not %s."
                        .formatted(SyncOptions.TARGET_TABLE, found.group()));
            }
            return Matcher.quoteReplacement(letterCase.apply(part));
        });
    }

    /** Settles clashes and lengths within each schema, keeping the names that were given before. */
    static Map<ChosenName, TablePath> choose(List<ChosenName> wishes, Map<ChosenName, TablePath> recorded) {
        Map<ChosenName, TablePath> targets = new HashMap<>();
        wishes.stream()
                .collect(Collectors.groupingBy(wish -> wish.wish().schema()))
                .forEach((schema, inSchema) -> {
                    Map<String, String> known = new HashMap<>();
                    recorded.forEach((chosen, target) -> {
                        if (target.schema().equals(schema)) {
                            known.put(original(chosen), target.name());
                        }
                    });
                    Map<String, String> wanted = new LinkedHashMap<>();
                    inSchema.forEach(
                            wish -> wanted.put(original(wish), wish.wish().name()));
                    Map<String, String> names = OdsNames.assign(wanted, known, Set.of());
                    inSchema.forEach(wish ->
                            targets.put(wish, new TablePath(schema, requireNonNull(names.get(original(wish))))));
                });
        return targets;
    }

    private static String original(ChosenName chosen) {
        SourceName source = chosen.source();
        return String.join(
                "\0",
                source.source(),
                source.table().schema(),
                source.table().name(),
                chosen.wish().name());
    }
}
