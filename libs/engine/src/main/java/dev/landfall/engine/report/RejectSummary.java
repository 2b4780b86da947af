package dev.landfall.engine.report;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.Redaction;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.formats.option.FormatOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A reject in brief, for a summary or an alert. It is made from a stored reject, which has no masked or excluded value.
 * Every text is cut and printable.
 *
 * @param place the row's file and line, or else its key or its number
 * @param value that of the column at fault; null if that is NULL, left out, or no one column is at fault
 * @param remedy the option that would settle it, unless the reason names one or there is none
 */
public record RejectSummary(
        String place,
        @Nullable String column,
        @Nullable String value,
        String reason,
        @Nullable String remedy) {
    /** How many of a table's rejects are shown. */
    public static final int SHOWN = 3;

    private static final List<String> ORDINALS = List.of("First", "Second", "Third");
    private static final int VALUE_CHARACTERS = 60;
    private static final int TEXT_CHARACTERS = 300;
    private static final Pattern LOCATED = Pattern.compile("(?s)(.{1,1000}?, line \\d+): (.*)");
    private static final Pattern NAMES_OPTION = Pattern.compile("[ `]--[a-z]");
    private static final Pattern INVALID = Pattern.compile("Not a valid (\\w+)");

    /** What people write in place of a value, such as a dash or n/a. */
    private static final Pattern PLACEHOLDER = Pattern.compile("[^\\d'`\\p{C}]{1,12}");

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    public static List<RejectSummary> of(List<Reject> rejects) {
        return rejects.stream().limit(SHOWN).map(RejectSummary::of).toList();
    }

    private static RejectSummary of(Reject reject) {
        JsonNode row = JSON.readTree(reject.row());
        Matcher located = LOCATED.matcher(reject.reason());
        boolean hasLine = located.matches();
        String reason = hasLine ? located.group(2) : reject.reason();
        String column = reject.column();
        String value = column == null ? null : text(row.path(column));
        String remedy =
                column == null || value == null || NAMES_OPTION.matcher(reason).find()
                        ? null
                        : remedy(column, value, reason, hasLine);
        return new RejectSummary(
                shown(hasLine ? located.group(1) : place(reject, row), TEXT_CHARACTERS),
                column == null ? null : shown(column, TEXT_CHARACTERS),
                value == null ? null : shown(value, VALUE_CHARACTERS),
                shown(reason, TEXT_CHARACTERS),
                remedy == null ? null : shown(remedy, TEXT_CHARACTERS));
    }

    private static String shown(String text, int characters) {
        return Printable.cut(
                Redaction.ofUrls(text.substring(0, Math.min(text.length(), 10 * TEXT_CHARACTERS))), characters);
    }

    private static @Nullable String text(JsonNode value) {
        return value.has("hex")
                ? "\\x" + value.path("hex").asString()
                : value.isValueNode() && !value.isNull() ? value.asString() : null;
    }

    private static String place(Reject reject, JsonNode row) {
        String file = text(row.path(ControlColumns.SOURCE_FILE.name()));
        String line = text(row.path(ControlColumns.SOURCE_LINE.name()));
        String number = reject.key().isEmpty() ? "row " + reject.position() : reject.key();
        return file == null ? number : file + ", " + (line == null ? number : "line " + line);
    }

    /** @param parsed whether the value was read from a file or a reply, to which the options of formats apply */
    private static @Nullable String remedy(String column, String value, String reason, boolean parsed) {
        Matcher invalid = INVALID.matcher(reason);
        if (!invalid.lookingAt()) {
            return null;
        }
        String type = invalid.group(1);
        if (parsed && PLACEHOLDER.matcher(value).matches()) {
            return "If it means NULL, add `%s`.".formatted(typed(FormatOptions.NULL_TEXT, value));
        } else if (!parsed && value.isEmpty() && type.matches("u?int.*|decimal|float.*") && !type.equals("interval")) {
            return "If it means NULL, add `%s`.".formatted(LoadOptions.EMPTY_NUMBER_IS_NULL);
        }
        String asText = "`%s`".formatted(typed(MappingOptions.TYPE_MAP, column + "=text"));
        return type.matches("date.*|time.*|instant") && value.matches("(?s).*\\d.*")
                ? "Give the column's format with `%s`, or keep such values with %s."
                        .formatted(MappingOptions.DATE_FORMAT, asText)
                : "To keep such values, add " + asText + ".";
    }

    private static String typed(Option<?> option, String value) {
        return option
                + (value.matches("(?s)-.+") ? "=" : " ")
                + (value.matches("[\\w/=.-]+") ? value : "'" + value.replace("'", "'\\''") + "'");
    }

    /** The rejects in sentences, each led by a space. A reason or a remedy that several share is given once. */
    public static String sentences(List<RejectSummary> rejects) {
        StringBuilder text = new StringBuilder();
        Set<String> remedies = new HashSet<>();
        for (int i = 0; i < rejects.size(); i++) {
            RejectSummary reject = rejects.get(i);
            text.append(" %s: %s%s%s: %s"
                    .formatted(
                            ORDINALS.get(i),
                            reject.place,
                            reject.column == null ? "" : ", column `" + reject.column + "`",
                            reject.value == null ? "" : ", value `" + reject.value + "`",
                            i > 0 && reject.reason.equals(rejects.get(i - 1).reason)
                                    ? "likewise."
                                    : reject.reason.replaceFirst("\\.?$", ".")));
            if (reject.remedy != null && remedies.add(reject.remedy)) {
                text.append(' ').append(reject.remedy);
            }
        }
        return text.toString();
    }

    /** Such as "3 rows were rejected". */
    public static String counted(long rejected) {
        return Plurals.counted(rejected, "row") + (rejected == 1 ? " was" : " were") + " rejected";
    }

    /** Such as "3 rows are missing as rejects". */
    public static String missing(long rejects) {
        return Plurals.counted(rejects, "row") + (rejects == 1 ? " is missing as a reject" : " are missing as rejects");
    }

    /** The failure of a table with too many rejects. The outcome completes "so …". */
    public static LandfallException limitPassed(
            long rejected, RowLimit limit, String outcome, List<RejectSummary> first) {
        return new LandfallException(
                LandfallException.Kind.REJECT_LIMIT,
                "%s (the limit is %s), so %s.%s To load the other rows, allow more than `%s %s`."
                        .formatted(counted(rejected), limit, outcome, sentences(first), RunOptions.MAX_REJECTS, limit),
                null);
    }

    /** Adds the field {@code firstRejects}, if there are any. */
    public static void put(ObjectNode table, List<RejectSummary> rejects) {
        if (!rejects.isEmpty()) {
            ArrayNode list = table.putArray("firstRejects");
            rejects.forEach(reject -> list.addObject()
                    .put("place", reject.place)
                    .put("column", reject.column)
                    .put("value", reject.value)
                    .put("reason", reject.reason)
                    .put("remedy", reject.remedy));
        }
    }
}
