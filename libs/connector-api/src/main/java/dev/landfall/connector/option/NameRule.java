package dev.landfall.connector.option;

import dev.landfall.connector.name.Glob;
import dev.landfall.connector.schema.Column;
import java.util.List;

/** {@code from=to}: each {@code *} on the right stands for what the one in its place on the left matched. */
public record NameRule(String from, String to) {

    static NameRule parse(String text) {
        if (text.matches("(?s)[^=]*+=[^,']*+,[^=']*+=.*")) {
            throw new IllegalArgumentException("one from=to, and is given again for each further rule");
        }
        int equals = text.indexOf('=');
        if (equals > 0) {
            NameRule rule = new NameRule(
                    text.substring(0, equals).strip(),
                    text.substring(equals + 1).strip());
            if (stars(rule.to) <= stars(rule.from.substring(rule.from.lastIndexOf('.') + 1))) {
                return rule;
            }
        }
        throw new IllegalArgumentException("from=to, with no more * on the right than on the left");
    }

    private static long stars(String text) {
        return text.replaceAll("\\*+", "*")
                .chars()
                .filter(character -> character == '*')
                .count();
    }

    /** The name as the first rule that matches it has it. */
    public static String rename(List<NameRule> rules, String name) {
        return rules.stream()
                .flatMap(rule -> Glob.of(rule.from).replace(name, rule.to).stream())
                .findFirst()
                .orElse(name);
    }

    /** Whether this rule starts from a column's declared type. A type is named in full, or without its bounds. */
    public boolean namesTypeOf(Column column) {
        Glob glob = Glob.of(from.replaceAll(" *, *", ","));
        return glob.matches(column.declaredType())
                || glob.matches(column.declaredType().replaceAll("\\(.*\\)", ""));
    }
}
