package dev.landfall.jobs.datax;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.Option;
import dev.landfall.jobs.variable.OptionTemplate;
import dev.landfall.jobs.variable.Variables;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A part of a DataX job that knows its place. No message shows its value, since that may be a password. */
record Node(JsonNode json, String path, Variables variables, Translation translation) {
    /** A variable without braces. Dollar quotes such as {@code $body$} are none. */
    private static final Pattern BARE = Pattern.compile("(?<!\\$)\\$([A-Za-z_]\\w*+)(?!\\$(?![\\w{]))");

    private static final Pattern WHOLE = Pattern.compile("\\s*\\$\\{(?!bizdate)[\\w.]+}\\s*");

    Node get(String key) {
        return new Node(json.path(key), path.isEmpty() ? key : path + "." + key, variables, translation);
    }

    Node at(String dotted) {
        return Stream.of(dotted.split("\\.", -1)).reduce(this, Node::get, (one, other) -> other);
    }

    /** Whether it is there, and is not blank or empty. */
    boolean isGiven() {
        return json.isContainer()
                ? !json.isEmpty()
                : isPresent() && !json.asString().isBlank();
    }

    boolean isPresent() {
        return !json.isMissingNode() && !json.isNull();
    }

    Node required() {
        if (!isGiven()) {
            throw wrong("is missing");
        }
        return this;
    }

    /** A list's items that are not blank. Anything else is a list of itself. */
    List<Node> items() {
        return all().stream().filter(Node::isGiven).toList();
    }

    List<Node> all() {
        return !json.isArray()
                ? (isPresent() ? List.of(this) : List.of())
                : IntStream.range(0, json.size())
                        .mapToObj(i -> new Node(json.get(i), path + "[" + i + "]", variables, translation))
                        .toList();
    }

    /** Notes the keys other than these, which DataX passes over in silence. */
    Node knowing(String... keys) {
        for (String key : json.propertyNames()) {
            if (key.startsWith("*")) {
                throw get(key).unsupported(
                                "an encrypted value",
                                "Give the password with --source-password-env or --target-password-env");
            } else if (!List.of(keys).contains(key)) {
                translation.warn(
                        get(key).path + " is not known, and is ignored." + Spelling.suggestion(key, List.of(keys)));
            }
        }
        return this;
    }

    private String raw() {
        if (json.isContainer()) {
            throw wrong("must be a single value");
        }
        return !isPresent() ? "" : json.isBigDecimal() ? json.decimalValue().toPlainString() : json.asString();
    }

    /** Its text, with each variable written as Landfall's are. */
    String template() {
        String text = raw();
        return BARE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        variables.has(found.group(1))
                                        || found.start() == 0
                                        || !Character.isLetterOrDigit(text.charAt(found.start() - 1))
                                ? "${" + found.group(1) + "}"
                                : found.group()));
    }

    /** Its text, with the variables filled in. */
    String text() {
        return variables.fill(template());
    }

    String text(String otherwise) {
        return isGiven() ? text() : otherwise;
    }

    /** A statement or a condition, as a template with no closing semicolon. A variable that is all of it is SQL. */
    String sql() {
        String template = WHOLE.matcher(template()).matches() ? Variables.escaped(text()) : template();
        for (String name : Variables.usedIn(template)) {
            if (variables.has(name) && variables.fill("${" + name + "}").matches("(?s)[^'].*(''|'\\s*,\\s*').*[^']")) {
                throw wrong(
                        "has the variable %s, whose quotes would stay a part of its text. For a list, write in (${%s}) and give 'a','b'"
                                .formatted(name, name));
            }
        }
        return template.strip().replaceFirst("[;；]\\z", "").strip();
    }

    /** A password may well have a {@code $} of its own, so only variables that are set count, or one that is all of it. */
    String password() {
        String text = raw();
        return WHOLE.matcher(text).matches()
                ? text
                : Variables.escaped(DataxJob.VARIABLE.matcher(text).replaceAll(found -> {
                    String name = requireNonNullElse(found.group(1), found.group(2));
                    return Matcher.quoteReplacement(
                            variables.has(name) && !name.equals(Variables.BIZDATE)
                                    ? variables.fill("${" + name + "}")
                                    : found.group());
                }));
    }

    long number(long otherwise) {
        String text = text(Long.toString(otherwise)).strip();
        if (!text.matches("-?\\d{1,15}")) {
            throw wrong("must be a whole number");
        }
        return Long.parseLong(text);
    }

    boolean truth(boolean otherwise) {
        String text = text(Boolean.toString(otherwise));
        if (!text.matches("(?i)true|false|1")) {
            throw wrong("must be true or false");
        }
        return !text.equalsIgnoreCase("false");
    }

    /** Refuses a setting unless it is left out or has one of its usual values. */
    void onlyIf(String usual, String remedy) {
        if (isPresent() && !raw().isEmpty() && !text().matches("(?is)" + usual)) {
            throw unsupported("this value", remedy);
        }
    }

    LandfallException wrong(String why) {
        return LandfallException.usage(path + " " + why + (why.endsWith("?") ? "" : "."));
    }

    LandfallException unsupported(String what, String remedy) {
        return LandfallException.usage("%s: %s is not supported. %s.".formatted(path, what, remedy));
    }

    /** An option's value that fails as this part of the job. */
    OptionTemplate.Value value(String template) {
        return new OptionTemplate.Value(template, Path.of(""), why -> LandfallException.usage(path + ": " + why));
    }

    OptionTemplate set(OptionTemplate draft, Option<?> option, String template) {
        return draft.withValues(option, List.of(value(template)));
    }

    /** Sets the option to this text, if there is any. */
    OptionTemplate copyTo(OptionTemplate draft, Option<?> option) {
        return isPresent() && !raw().isEmpty() ? set(draft, option, template()) : draft;
    }
}
