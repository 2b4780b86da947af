package dev.landfall.jobs.variable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.LoadOptions;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** The variables of one run of a job. A value is never searched for further variables, but for {@code bizdate}. */
public final class Variables {
    public static final String BIZDATE = "bizdate";
    /** A name, and what follows it in the braces. With a second {@code $} in front it stands for itself. */
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_][\\w.]*+)([^{}$]{0,200}+)}");

    private static final Pattern DEFINITION = Pattern.compile("(?s)([A-Za-z_][\\w.]*)=(.*)");
    private static final Pattern JVM_DEFINITION =
            Pattern.compile("\\s*+-D([A-Za-z_][\\w.]*+)=((?:'[^']*+'|\"[^\"]*+\"|[^\\s'\"]++)*+)\\s*+");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(passw|pwd|secret|token|api_?key|(?<![a-z])pass(?![a-z])).*");
    private static final List<Option<?>> SQL = List.of(
            SyncOptions.WHERE,
            SourceOptions.QUERY,
            SourceOptions.UNION,
            LoadOptions.REPLACE_WHERE,
            LoadOptions.PRE_SQL,
            LoadOptions.POST_SQL,
            TransformOptions.SELECT,
            TransformOptions.TRANSFORM);

    private final Map<String, String> values;
    private final Day day;
    private final @Nullable Consumer<String> unset;

    /** The day is {@code bizdate}, unless the values have one. */
    public Variables(Map<String, String> values, Day day) {
        this(values, day, null);
    }

    private Variables(Map<String, String> values, Day day, @Nullable Consumer<String> unset) {
        this.values = values;
        this.day = day;
        this.unset = unset;
    }

    /** Reads what was typed after {@code -p}. */
    public static Map<String, String> parse(List<String> typed) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String definitions : typed) {
            Matcher plain = DEFINITION.matcher(definitions);
            if (plain.matches()) {
                values.put(plain.group(1), plain.group(2));
                continue;
            }
            Matcher next = JVM_DEFINITION.matcher(definitions);
            for (int at = 0; at < definitions.length(); at = next.end()) {
                if (!next.region(at, definitions.length()).lookingAt()) {
                    throw LandfallException.usage(
                            JobOptions.VARIABLE + " takes name=value, or \"-Da=1 -Db='two words'\".");
                }
                values.put(next.group(1), next.group(2).replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"));
            }
        }
        return values;
    }

    /** Whether a variable looks as if it held a password. */
    public static boolean isSecret(String name, String value) {
        return SECRET_NAME.matcher(name).matches() || value.matches("(?is).*(://[^/]*:.*@|(password|pwd)=).*");
    }

    /** Text that stands for itself, whatever is in it. */
    public static String escaped(String text) {
        return REFERENCE.matcher(text).replaceAll(found -> Matcher.quoteReplacement("$" + found.group()));
    }

    /** The names of the variables in a text. */
    public static Set<String> usedIn(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .filter(found -> found.group(1).isEmpty())
                .map(found -> found.group(2))
                .collect(Collectors.toSet());
    }

    /** These variables on another day, whatever {@code bizdate} was. */
    public Variables on(Day other) {
        return new Variables(without(BIZDATE).values, other, unset);
    }

    /** These variables, but one that is not set is reported and stands for 1. That is for looking at a job, never for running it. */
    public Variables supposing(Consumer<String> missing) {
        return new Variables(values, day, missing);
    }

    /** These variables, with one of them not set. */
    public Variables without(String name) {
        Map<String, String> others = new HashMap<>(values);
        others.remove(name);
        return new Variables(others, day, unset);
    }

    public boolean has(String name) {
        return name.equals(BIZDATE) || values.containsKey(name);
    }

    /** An option's value, with its variables filled in as that option needs them. */
    public String fill(Option<?> option, String text) {
        if (SQL.contains(option)) {
            return replace(
                    text,
                    (found, before) ->
                            SqlValues.between(before, value(found), text.substring(found.end()), found.group()));
        }
        if (option.type() == Option.Type.BODY) {
            return replace(text, (found, before) -> inBody(before, value(found)));
        } else if (option.type() != Option.Type.URL) {
            return fill(text);
        }
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        !isInPassword(text, found)
                                ? replace(
                                        found.group(),
                                        (same, before) ->
                                                text.substring(0, found.start()).matches("(?s).*://.*\\?.*=.*")
                                                        ? encoded(value(same))
                                                        : value(same))
                                : found.group(1).isEmpty()
                                                && found.group(3).isEmpty()
                                                && values.containsKey(found.group(2))
                                        ? encoded(value(found))
                                        : found.group()));
    }

    public String fill(String text) {
        return replace(text, (found, before) -> value(found));
    }

    private static String replace(String text, BiFunction<MatchResult, String, String> value) {
        StringBuilder filled = new StringBuilder();
        int copied = 0;
        for (Matcher found = REFERENCE.matcher(text); found.find(); copied = found.end()) {
            filled.append(text, copied, found.start());
            // A regular expression's replacement names a group in the same way.
            filled.append(
                    !found.group(1).isEmpty()
                            ? found.group().substring(1)
                            : text.contains("(?<" + found.group(2) + ">")
                                    ? found.group()
                                    : value.apply(found, filled.toString()));
        }
        return filled.append(text, copied, text.length()).toString();
    }

    /** As a part of a URL or a form. */
    public static String encoded(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }

    /** Escaped for JSON, XML or a form, as the body's start shows. A variable that starts the body is the body. */
    private static String inBody(String before, String value) {
        String start = before.stripLeading();
        if (start.startsWith("{") || start.startsWith("[")) {
            return new String(JsonStringEncoder.getInstance().quoteAsCharArray(value));
        } else if (start.startsWith("<")) {
            return Pattern.compile("[&<>\"']")
                    .matcher(value)
                    .replaceAll(found -> "&#" + (int) found.group().charAt(0) + ";");
        }
        return start.isEmpty() ? value : encoded(value);
    }

    private static boolean isInPassword(String url, MatchResult reference) {
        String mark = "landfall0variable";
        String marked = url.substring(0, reference.start()) + mark + url.substring(reference.end());
        try {
            return !Endpoint.parse(
                            Endpoint.Role.SOURCE, REFERENCE.matcher(marked).replaceAll("0"))
                    .url()
                    .contains(mark);
        } catch (LandfallException e) {
            return url.contains("@");
        }
    }

    private String value(MatchResult reference) {
        String name = reference.group(2);
        String suffix = reference.group(3);
        String given = values.get(name);
        if (name.equals(BIZDATE) && (given == null || !suffix.isEmpty())) {
            return (given == null ? day : Day.parse(withDays(given, on(day)))).written(suffix);
        } else if (!suffix.isEmpty()) {
            throw LandfallException.usage(
                    "Only bizdate takes an offset or a format, and ${%s…} has one. For the text itself, write $${."
                            .formatted(name));
        } else if (given != null && !given.isBlank()) {
            return withDays(given, name.equals(BIZDATE) ? on(day) : this);
        } else if (given == null && unset != null) {
            unset.accept(name);
            return "1";
        }
        throw LandfallException.usage(
                given != null
                        ? "The variable " + name + " is empty. Give it a value."
                        : "The variable %s is not set.%s Give it with -p %s=VALUE; or, for the text itself, write $${%s}."
                                .formatted(
                                        name,
                                        Spelling.suggestion(
                                                name,
                                                Stream.concat(Stream.of(BIZDATE), values.keySet().stream())
                                                        .toList()),
                                        name,
                                        name));
    }

    private static String withDays(String value, Variables days) {
        return REFERENCE
                .matcher(value)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(2).equals(BIZDATE) ? days.fill(found.group()) : found.group()));
    }
}
