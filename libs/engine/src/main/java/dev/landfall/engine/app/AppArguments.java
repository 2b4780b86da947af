package dev.landfall.engine.app;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.PluginOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * An app's options as Data Flow's deployers pass them.
 *
 * <p>The definition's properties, with a launch's or deployment's {@code app.NAME.} properties laid over them, come as one
 * flat object in {@code SPRING_APPLICATION_JSON}. A launch's arguments come on the command line, and win. No other
 * environment variable is read, since options have names such as {@code name} and {@code key}.
 *
 * <p>A definition keeps only the last of two properties with one name, so further values are numbered: {@code
 * --pre-sql=… --pre-sql-2=…}.
 */
public final class AppArguments {
    private static final Pattern ARGUMENT = Pattern.compile("(?s)--([\\w.\\[\\]*-]+)(?:=(.*))?");
    private static final Pattern NUMBERED = Pattern.compile("(.+)-(\\d{1,4})");
    /** Spring's settings have dots, and the deployers' are written like environment variables. */
    private static final Pattern PLATFORM_SETTING = Pattern.compile(".*\\..*|[A-Z0-9]+(_[A-Z0-9]+)+");
    /** Data Flow adds these to the arguments when it restarts a job. */
    private static final Pattern JOB_PARAMETER = Pattern.compile("(?s)(\\w[\\w.-]*)=(.*),java\\.\\w+\\.\\w+");
    /** The dashboard's form for a schedule says that an argument's dashes are optional. */
    private static final Pattern WITHOUT_DASHES = Pattern.compile("(?s)[A-Za-z][\\w.\\[\\]*-]*=.*");
    /** A stock Data Flow server joins a flag to the value before it. */
    private static final Pattern JOINED_FLAG = Pattern.compile("\\s--[a-z][a-z-]*+$");
    /** It also cuts an unquoted value before each word with an equals sign. A word after this may be such a piece. */
    private static final Pattern UNQUOTED_WORDS = Pattern.compile("(?s)[^=]*=(?:|(?=.*\\s)(?!([\"']).*\\1$).*)");

    private static final Pattern URL = Pattern.compile("(?s)(?:[\\w-]+=)?((?:jdbc:|[A-Za-z][A-Za-z0-9+.-]*://).*)");

    private final List<String> arguments;
    private final @Nullable String json;

    public AppArguments(List<String> arguments, Map<String, String> environment) {
        this.arguments = normalized(arguments);
        this.json = environment.get("SPRING_APPLICATION_JSON");
    }

    private static List<String> normalized(List<String> typed) {
        List<String> arguments = new ArrayList<>();
        String previous = "";
        for (String numbered : typed) {
            // The dashboard numbers arguments, and only a direct launch takes the numbers off again.
            String argument = numbered.replaceFirst("^app\\.[^.=]+\\.\\d+=", "");
            boolean lacksDashes = WITHOUT_DASHES.matcher(argument).matches()
                    && !JOB_PARAMETER.matcher(argument).matches()
                    && !UNQUOTED_WORDS.matcher(previous).matches();
            arguments.add(lacksDashes ? "--" + argument : argument);
            previous = argument;
        }
        return List.copyOf(arguments);
    }

    /** All the arguments, each option with its dashes. */
    public List<String> arguments() {
        return arguments;
    }

    /** This process's. */
    public static AppArguments of(String... arguments) {
        return new AppArguments(List.of(arguments), System.getenv());
    }

    /**
     * The checked options.
     *
     * @throws LandfallException for an unknown option, a wrong value or a password, which the message never shows
     */
    public Options options(List<Option<?>> declared) {
        Map<String, List<String>> given = given(declared);
        return Options.of(PluginOptions.addTo(declared, given), given);
    }

    /** The values as they were typed, by the option's name. They hold no password. */
    public Map<String, List<String>> given(List<Option<?>> declared) {
        List<Option<?>> known = PluginOptions.addTo(declared, gather(declared));
        Map<String, List<String>> given = gather(known);
        known.forEach(option -> refuseSecret(option, given.getOrDefault(option.name(), List.of()), known));
        given.forEach((name, values) -> values.forEach(value -> refusePassword(name, value)));
        return given;
    }

    private Map<String, List<String>> gather(List<Option<?>> declared) {
        Map<String, List<String>> given = gather(properties(), declared);
        given.putAll(gather(named(), declared));
        return given;
    }

    /** Whether an option came only as a property, which Data Flow may have carried over from an earlier launch. */
    public boolean isProperty(Option<?> option) {
        return !isArgument(option) && gather(properties(), List.of(option)).containsKey(option.name());
    }

    /** A setting of the platform's, such as the scheduler adds to the arguments. */
    public Optional<String> setting(String name) {
        return Stream.concat(named().stream(), properties().stream())
                .filter(entry -> entry.getKey().equals(name))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Whether an option came as an argument, which Data Flow does not carry over to the next launch. */
    public boolean isArgument(Option<?> option) {
        return gather(named(), List.of(option)).containsKey(option.name());
    }

    /** A parameter of the job that this launch restarts. */
    public Optional<String> jobParameter(String name) {
        return arguments.stream()
                .map(JOB_PARAMETER::matcher)
                .filter(parameter -> parameter.matches() && parameter.group(1).equals(name))
                .map(parameter -> parameter.group(2))
                .findFirst();
    }

    /** The arguments that are Spring's or the deployer's. */
    public List<String> platformArguments() {
        return arguments.stream()
                .filter(argument -> {
                    Matcher parts = ARGUMENT.matcher(argument);
                    return parts.matches() && ownName(parts.group(1)).isEmpty();
                })
                .toList();
    }

    private List<Map.Entry<String, String>> properties() {
        List<Map.Entry<String, String>> properties = new ArrayList<>();
        try {
            for (Map.Entry<String, JsonNode> property :
                    JsonMapper.shared().readTree(requireNonNullElse(json, "{}")).properties()) {
                JsonNode node = property.getValue();
                // A nested object is Spring's. A blank is how a launch clears a property that was carried over.
                for (JsonNode value : node.isArray() ? node.values() : List.of(node)) {
                    if (value.isValueNode()
                            && !value.isNull()
                            && !value.asString().isEmpty()) {
                        properties.add(Map.entry(property.getKey(), value.asString()));
                    }
                }
            }
        } catch (JacksonException e) {
            throw LandfallException.usage("SPRING_APPLICATION_JSON does not hold JSON.");
        }
        return properties;
    }

    private List<Map.Entry<String, String>> named() {
        List<Map.Entry<String, String>> named = new ArrayList<>();
        for (String argument : arguments) {
            Matcher parts = ARGUMENT.matcher(argument);
            if (parts.matches() && !JOINED_FLAG.matcher(argument).find()) {
                named.add(Map.entry(parts.group(1), unquoted(requireNonNullElse(parts.group(2), "true"))));
            } else if (!JOB_PARAMETER.matcher(argument).matches()) {
                throw LandfallException.usage(
                        "Write each argument as --name=value and a flag as --name=true, with double quotes round a value that has spaces.");
            }
        }
        return named;
    }

    /**
     * Data Flow leaves an argument's quotes on, and no shell comes after it. Quotes of the same kind inside them are all
     * doubled or all after a backslash. Any other value, such as {@code "a" = "b"}, is not a quoted one.
     */
    private static String unquoted(String value) {
        String quote = value.startsWith("'") ? "'" : "\"";
        if (value.length() < 2 || !value.startsWith(quote) || !value.endsWith(quote)) {
            return value;
        }
        String inside = value.substring(1, value.length() - 1);
        return Stream.of(quote + quote, "\\" + quote)
                .filter(escaped -> !inside.replace(escaped, "").contains(quote))
                .map(escaped -> inside.replace(escaped, quote))
                .findFirst()
                .orElse(value);
    }

    private static Optional<String> ownName(String name) {
        return Optional.of(name.replaceFirst("^app\\.[^.]+\\.", ""))
                .filter(bare -> !PLATFORM_SETTING.matcher(bare).matches());
    }

    private static Map<String, List<String>> gather(List<Map.Entry<String, String>> given, List<Option<?>> declared) {
        record Value(String option, int place, String text) {}
        Set<String> names = declared.stream().map(Option::name).collect(Collectors.toSet());
        List<Value> values = new ArrayList<>();
        for (Map.Entry<String, String> entry : given) {
            ownName(entry.getKey()).ifPresent(name -> {
                Matcher numbered = NUMBERED.matcher(name);
                values.add(
                        numbered.matches() && names.contains(numbered.group(1))
                                ? new Value(numbered.group(1), Integer.parseInt(numbered.group(2)), entry.getValue())
                                : new Value(name, 0, entry.getValue()));
            });
        }
        return values.stream()
                .sorted(Comparator.comparingInt(Value::place))
                .collect(Collectors.groupingBy(
                        Value::option, LinkedHashMap::new, Collectors.mapping(Value::text, Collectors.toList())));
    }

    private static void refuseSecret(Option<?> option, List<String> values, List<Option<?>> known) {
        if (values.stream().anyMatch(value -> !option.secretsIn(value).isEmpty())) {
            List<String> references = known.stream()
                    .map(Option::toString)
                    .filter(other -> other.equals(option + "-env") || other.equals(option + "-file"))
                    .toList();
            throw LandfallException.usage(
                    "Data Flow stores and shows an app's options, so %s cannot hold a secret. Use %s."
                            .formatted(
                                    option,
                                    references.isEmpty()
                                            ? "a job file, or the password of a named connection"
                                            : String.join(" or ", references)));
        }
    }

    private static void refusePassword(String name, String value) {
        Endpoint.Role role = Stream.of(Endpoint.Role.values())
                .filter(end -> name.startsWith(end.toString()))
                .findFirst()
                .orElse(Endpoint.Role.SOURCE);
        Matcher url = URL.matcher(value);
        if (name.endsWith("password")
                || (url.matches() && Endpoint.parse(role, url.group(1)).hasSecret())) {
            throw LandfallException.usage(
                    ("Data Flow stores and shows an app's options, so --%s cannot hold a password. Use a named"
                                    + " connection, --%s-password-file or --%s-password-env.")
                            .formatted(name, role, role));
        }
    }
}
