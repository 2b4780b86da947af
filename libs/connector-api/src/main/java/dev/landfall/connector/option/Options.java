package dev.landfall.connector.option;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The values that a user gave, each checked by its option. Immutable. */
public final class Options {
    public static final Options NONE = new Options(Map.of());

    private final Map<String, List<String>> typed;

    private Options(Map<String, List<String>> typed) {
        this.typed = typed;
    }

    /**
     * Checks values against the declared options.
     *
     * @param given the values as they were typed, by the option's name
     */
    public static Options of(List<Option<?>> declared, Map<String, List<String>> given) {
        Map<String, Option<?>> byName = declared.stream().collect(Collectors.toMap(Option::name, option -> option));
        Map<String, List<String>> typed = new LinkedHashMap<>();
        given.forEach((name, values) -> {
            Option<?> option = byName.get(name);
            if (option == null) {
                throw LandfallException.usage("There is no option --" + name + "."
                        + Spelling.suggestion(
                                "--" + name,
                                declared.stream().map(Option::toString).toList()));
            }
            typed.put(name, checked(option, values));
        });
        return new Options(typed);
    }

    /** Options that another process has checked, from its {@link #typed()}. */
    public static Options restore(Map<String, List<String>> typed) {
        return new Options(Map.copyOf(typed));
    }

    /** Every option's values as they were typed, by its name. */
    public Map<String, List<String>> typed() {
        return Map.copyOf(typed);
    }

    private static List<String> checked(Option<?> option, List<String> given) {
        if (option.arity() == Option.Arity.ONE && given.size() > 1) {
            throw LandfallException.usage(option + " can be given only once.");
        }
        List<String> values = option.arity() != Option.Arity.LIST
                ? List.copyOf(given)
                : given.stream()
                        .flatMap(list -> Stream.of(list.split(",", -1)))
                        .map(String::strip)
                        .toList();
        return values.stream()
                .map(value -> {
                    try {
                        requireNonNull(option.parser().apply(value));
                        return value;
                    } catch (IllegalArgumentException e) {
                        throw LandfallException.usage(
                                "%s takes %s, not \"%s\".".formatted(option, e.getMessage(), value));
                    }
                })
                .toList();
    }

    public <T> Optional<T> get(Option<T> option) {
        return all(option).stream().findFirst();
    }

    public <T> List<T> all(Option<T> option) {
        return typed(option).stream().map(option.parser()).toList();
    }

    /** The option's values as they were typed. */
    public List<String> typed(Option<?> option) {
        return typed.getOrDefault(option.name(), List.of());
    }

    /** Whether the option was given; a flag counts only when it is on. */
    public boolean has(Option<?> option) {
        return typed(option).stream().anyMatch(value -> !option.isFlag() || Parsers.truth(value));
    }

    /** Whether the option was given, with this value. */
    public <T> boolean is(Option<T> option, T value) {
        return get(option).equals(Optional.of(value));
    }

    public boolean isOn(Option<Boolean> flag) {
        return get(flag).orElse(false);
    }

    /** These options, with other values for one; none removes it. */
    public Options with(Option<?> option, List<String> values) {
        Map<String, List<String>> changed = new LinkedHashMap<>(typed);
        changed.put(option.name(), checked(option, values));
        return new Options(changed);
    }
}
