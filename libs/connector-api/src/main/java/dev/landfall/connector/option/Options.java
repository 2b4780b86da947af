package dev.landfall.connector.option;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The values that a user gave, by the names of their options. Each value is parsed once, when it is checked. Values that
 * were restored, or that a connector reads with a declaration of its own, are parsed when they are first read. Immutable
 * and thread-safe.
 */
public final class Options {
    public static final Options NONE = new Options(Map.of(), Map.of());

    private final Map<String, List<String>> typed;
    private final Map<String, Parsed<?>> parsed;

    private record Parsed<T>(Function<String, T> parser, List<T> values) {}

    private Options(Map<String, List<String>> typed, Map<String, Parsed<?>> parsed) {
        this.typed = typed;
        this.parsed = new ConcurrentHashMap<>(parsed);
    }

    /**
     * Checks values against the declared options. Where a name is declared twice, the first declaration counts.
     *
     * @param given the values as they were typed, by the option's name
     */
    public static Options of(List<Option<?>> declared, Map<String, List<String>> given) {
        Options options = NONE;
        for (Map.Entry<String, List<String>> entry : given.entrySet()) {
            Option<?> option = declared.stream()
                    .filter(candidate -> candidate.name().equals(entry.getKey()))
                    .findFirst()
                    .orElseThrow(() -> unknown(entry.getKey(), declared));
            options = options.with(option, entry.getValue());
        }
        return options;
    }

    private static LandfallException unknown(String name, List<Option<?>> declared) {
        return LandfallException.usage("There is no option --" + name + "."
                + Spelling.suggestion(
                        "--" + name, declared.stream().map(Option::toString).toList()));
    }

    /** Options that were checked earlier, from their {@link #typed()}. It does not matter whether anything still declares them. */
    public static Options restore(Map<String, List<String>> typed) {
        return new Options(Map.copyOf(typed), Map.of());
    }

    /** Every option's values as they were typed, by its name. */
    public Map<String, List<String>> typed() {
        return Map.copyOf(typed);
    }

    /** The value that was given. This does not fall back on the default, as {@link #value} does. */
    public <T> Optional<T> get(Option<T> option) {
        return all(option).stream().findFirst();
    }

    /** The value that was given, or else the option's fixed default, which it must have. */
    public <T> T value(Option<T> option) {
        return get(option)
                .orElseGet(() -> option.parser()
                        .apply(requireNonNull(option.byDefault().value(), () -> option + " has no fixed default")));
    }

    @SuppressWarnings("unchecked") // The values came from this option's own parser.
    public <T> List<T> all(Option<T> option) {
        List<String> texts = typed(option);
        if (texts.isEmpty()) {
            return List.of();
        }
        Parsed<?> known = parsed.get(option.name());
        if (known == null || !known.parser().equals(option.parser())) {
            known = new Parsed<>(
                    option.parser(),
                    texts.stream().map(text -> parse(option, text)).toList());
            parsed.put(option.name(), known);
        }
        return (List<T>) known.values();
    }

    private static <T> T parse(Option<T> option, String text) {
        try {
            return requireNonNull(option.parser().apply(text));
        } catch (IllegalArgumentException e) {
            String shown = option.isSecret() && !text.isBlank() ? "" : ", not \"" + text + "\"";
            throw LandfallException.usage(option + " takes " + e.getMessage() + shown + ".");
        }
    }

    /** The option's values as they were typed. */
    public List<String> typed(Option<?> option) {
        return typed.getOrDefault(option.name(), List.of());
    }

    /** Whether the option was given; a flag counts only when it is on. */
    public boolean has(Option<?> option) {
        return typed(option).stream().anyMatch(value -> !option.isFlag() || Parsers.truth(value));
    }

    public boolean holdsSecret(Option<?> option) {
        return typed(option).stream().anyMatch(value -> !option.secretsIn(value).isEmpty());
    }

    /** Whether the option was given, with this value. */
    public <T> boolean is(Option<T> option, T value) {
        return get(option).equals(Optional.of(value));
    }

    public boolean isOn(Option<Boolean> flag) {
        return get(flag).orElse(false);
    }

    /** Fails if an option was given without another one that it needs. */
    public void checkNeeds(Option<?> option, Option<?> needed) {
        if (has(option) && !has(needed)) {
            throw LandfallException.usage(option + " needs " + needed + ".");
        }
    }

    /** These options, with other values for one; none removes it. */
    public Options with(Option<?> option, List<String> values) {
        if (option.arity() == Option.Arity.ONE && values.size() > 1) {
            throw LandfallException.usage(option + " can be given only once.");
        }
        Map<String, List<String>> texts = new LinkedHashMap<>(typed);
        texts.put(
                option.name(),
                option.arity() != Option.Arity.LIST
                        ? List.copyOf(values)
                        : values.stream()
                                .flatMap(list -> Stream.of(list.split(",", -1)))
                                .map(String::strip)
                                .toList());
        Options changed = new Options(texts, parsed);
        changed.parsed.remove(option.name());
        changed.all(option);
        return changed;
    }
}
