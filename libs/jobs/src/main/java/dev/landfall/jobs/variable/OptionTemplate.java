package dev.landfall.jobs.variable;

import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The options of one sync as they were written, with their variables still in them. */
public final class OptionTemplate {
    public static final OptionTemplate EMPTY = new OptionTemplate(Map.of());

    /** Rules add up, so that a table's own never switch off a mask or an exclusion of the whole job. */
    private static final Set<Option<?>> ADDING = Set.of(
            TransformOptions.TRANSFORM,
            MappingOptions.EXCLUDE_COLUMN,
            SyncOptions.EXCLUDE_TABLE,
            MappingOptions.MAP_COLUMN,
            MappingOptions.TYPE_MAP,
            MappingOptions.DATE_FORMAT,
            MappingOptions.CHARSET);

    private final Map<Option<?>, List<Value>> values;

    /**
     * One value.
     *
     * @param folder what a relative path in it starts from
     * @param wrong makes a failure that says where the value stands
     */
    public record Value(String text, Path folder, Function<String, LandfallException> wrong) {
        public static Value typed(String text) {
            return new Value(text, Path.of(""), LandfallException::usage);
        }
    }

    private OptionTemplate(Map<Option<?>, List<Value>> values) {
        this.values = values;
    }

    public OptionTemplate with(Option<?> option, String... typed) {
        return with(option, List.of(typed));
    }

    /** These options, with other values for one; none removes it. */
    public OptionTemplate with(Option<?> option, List<String> typed) {
        return withValues(option, typed.stream().map(Value::typed).toList());
    }

    public OptionTemplate withValues(Option<?> option, List<Value> others) {
        Map<Option<?>, List<Value>> changed = new LinkedHashMap<>(values);
        changed.compute(option, (same, before) -> others.isEmpty() ? null : others);
        return new OptionTemplate(changed);
    }

    public boolean has(Option<?> option) {
        return values.containsKey(option);
    }

    public Set<Option<?>> options() {
        return Collections.unmodifiableSet(values.keySet());
    }

    public List<Value> values(Option<?> option) {
        return values.getOrDefault(option, List.of());
    }

    public List<String> texts(Option<?> option) {
        return values(option).stream().map(Value::text).toList();
    }

    /** These options, with more particular ones laid over them. */
    public OptionTemplate under(OptionTemplate over) {
        OptionTemplate merged = this;
        for (EndpointOptions end : EndpointOptions.ENDS) {
            if (over.has(end.passwordFile()) || over.has(end.passwordVariable())) {
                merged = merged.with(end.passwordFile())
                        .with(end.passwordVariable())
                        .with(end.password());
            }
        }
        if (over.has(EndpointOptions.SOURCE.url()) || over.has(SourceOptions.SHARD)) {
            // They stood in for other databases.
            merged = merged.with(SourceOptions.FALLBACK);
        }
        for (Option<?> option : over.options()) {
            List<Value> mine = ADDING.contains(option) ? values(option) : List.of();
            // Steps run in order, and of other rules the first that matches holds.
            merged = merged.withValues(
                    option,
                    (option.equals(TransformOptions.TRANSFORM)
                                    ? Stream.concat(mine.stream(), over.values(option).stream())
                                    : Stream.concat(over.values(option).stream(), mine.stream()))
                            .toList());
        }
        return merged;
    }

    /** The checked options. */
    public Options fill(Variables variables) {
        Options options = Options.NONE;
        for (Option<?> option : options()) {
            options = options.with(
                    option,
                    values(option).stream()
                            .map(value -> fill(option, value, variables))
                            .toList());
        }
        return options;
    }

    private static String fill(Option<?> option, Value value, Variables variables) {
        try {
            String text = variables.fill(option, value.text());
            Options.NONE.with(option, List.of(text));
            return value.folder().toString().isEmpty() || !isRelativePath(option, text)
                    ? text
                    : value.folder().toAbsolutePath().resolve(text).normalize() + (text.endsWith("/") ? "/" : "");
        } catch (LandfallException e) {
            throw value.wrong().apply(e.getMessage());
        }
    }

    /** Whether an option's value names a file by the way there from some folder. */
    public static boolean isRelativePath(Option<?> option, String text) {
        boolean end = option.equals(EndpointOptions.SOURCE.url()) || option.equals(EndpointOptions.TARGET.url());
        return !text.matches("(?s)[/~].*|.*\0.*")
                && (option.type() == Option.Type.FILE
                        || (end && !Connections.isName(text) && text.matches("[^:@]+|\\.\\.?/.*")));
    }
}
