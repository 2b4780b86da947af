package dev.landfall.transform;

import dev.landfall.connector.option.ColumnPattern;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.NameRule;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.table.InferredSchema;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that are stored as text or not at all, so that inference neither respells them nor asks what they
 * mean.
 */
public final class TextColumns {
    private static final Pattern TEXT = Pattern.compile("(?i)(tiny|medium|long)?text|(var)?char.*");

    private TextColumns() {}

    /**
     * Tells them by their names in the source.
     *
     * @param known what has been inferred, which goes before what the target has made of it
     * @param existing the target's table, if there is one
     */
    public static Predicate<String> of(
            Options options, TablePath table, InferredSchema known, @Nullable TableSchema existing) {
        List<ColumnPattern> told = Stream.concat(
                        options.all(MappingOptions.EXCLUDE_COLUMN).stream(),
                        options.all(MappingOptions.TYPE_MAP).stream()
                                .filter(rule -> TEXT.matcher(rule.to()).matches())
                                .map(NameRule::from))
                .map(ColumnPattern::of)
                .toList();
        Set<String> inferred = known.columns().stream()
                .filter(column -> column.kind() != null)
                .map(InferredSchema.Known::name)
                .collect(Collectors.toSet());
        Set<String> texts = Stream.ofNullable(existing)
                .flatMap(schema -> schema.columns().stream())
                .filter(column -> column.type().kind().isText())
                .map(column -> Names.fold(column.name()))
                .collect(Collectors.toSet());
        return name -> told.stream().anyMatch(pattern -> pattern.matches(table, name))
                || (!inferred.contains(name)
                        && texts.contains(
                                Names.fold(MappingOptions.letterCase(options).apply(name))));
    }
}
