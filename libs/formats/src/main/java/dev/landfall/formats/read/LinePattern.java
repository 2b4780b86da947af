package dev.landfall.formats.read;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Arrangement;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Takes a line apart by a regular expression's groups. With no expression, the line is its only field. */
final class LinePattern {

    static final String MISMATCH = "The line does not match the pattern.";

    /** Java's own names cannot have an underscore, so groups go by their numbers. */
    private static final Pattern SYNTAX = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?]?(?:\\\\.|[^]\\\\])*+]|\\(\\?P?<([A-Za-z_]\\w*)>|\\((?!\\?)");

    private final @Nullable Matcher matcher;
    private final List<Integer> groups = new ArrayList<>();
    private final List<String> nullTexts;
    private final Arrangement arrangement;
    private final Cells cells = new Cells();

    LinePattern(ReadSettings settings, Names names) {
        nullTexts = settings.nullTexts();
        List<String> groupNames = new ArrayList<>();
        matcher = settings.pattern() == null
                ? null
                : compile(settings.pattern(), groupNames).matcher("");
        List<String> fields = new ArrayList<>(matcher == null ? List.of("line") : List.of());
        for (Model.Field field : settings.declared()) {
            int group = field.from().matches("\\d{1,3}")
                    ? Integer.parseInt(field.from())
                    : groupNames.indexOf(field.from()) + 1;
            if (matcher != null
                    && group <= groupNames.size()
                    && (group > 0 || field.from().equals("0"))) {
                groups.add(group);
                fields.add(field.field());
            } else if (!field.optional() && !(matcher == null && field.from().equals("line"))) {
                throw LandfallException.usage(
                        "The model's column %s needs a group of that name in its pattern, or a group's number."
                                .formatted(field.name()));
            }
        }
        boolean anyNamed = groupNames.stream().anyMatch(name -> !name.isEmpty());
        for (int i = 0; i < groupNames.size() && settings.model() == null; i++) {
            if (!anyNamed || !groupNames.get(i).isEmpty()) {
                groups.add(i + 1);
                fields.add(anyNamed ? groupNames.get(i) : Names.unnamed(i));
            }
        }
        arrangement = names.arrange(fields);
    }

    private static Pattern compile(String typed, List<String> groupNames) {
        try {
            Pattern pattern = Pattern.compile(
                    SYNTAX.matcher(typed).replaceAll(part -> {
                        if (!part.group().startsWith("(")) {
                            return Matcher.quoteReplacement(part.group());
                        }
                        groupNames.add(requireNonNullElse(part.group(1), ""));
                        return "(";
                    }),
                    Pattern.DOTALL);
            if (groupNames.isEmpty()) {
                throw LandfallException.usage("The pattern has no groups. Write each field like (?<status>\\d+).");
            }
            return pattern;
        } catch (PatternSyntaxException e) {
            throw LandfallException.usage("The pattern is no regular expression: " + e.getDescription() + ".");
        }
    }

    /** Null if the line does not match. */
    @Nullable
    Cells match(long number, String line) {
        cells.begin(number);
        if (matcher == null) {
            cells.add(Token.STRING, line);
            return arrangement.apply(cells);
        }
        try {
            if (!matcher.reset(line).find()) {
                return null;
            }
        } catch (StackOverflowError e) {
            // A repeated group takes a frame for each character of a long line.
            return null;
        }
        for (int group : groups) {
            String value = matcher.group(group);
            cells.add(Token.QUOTED, value == null || nullTexts.contains(value) ? null : value);
        }
        return arrangement.apply(cells);
    }
}
