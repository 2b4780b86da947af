package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Passes a source's rejects through the steps, and makes rejects of the rows that fail in a step. No reject that it
 * makes shows a concealed value in the clear.
 */
public final class RejectRows {
    private static final String WITHHELD = "Withheld, since it may hold a value that is to be masked or left out.";

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    private final TableSchema source;
    private final Pipeline pipeline;
    private final List<Slot> key;
    private final boolean secretive;
    private final boolean marked;
    private final Set<String> concealed;
    private JsonNode loaded = JSON.createObjectNode();

    RejectRows(TableSchema source, Pipeline pipeline, List<Slot> key, boolean secretive, boolean marked) {
        this.marked = marked;
        this.source = source;
        this.pipeline = pipeline;
        this.key = key;
        this.secretive = secretive;
        this.concealed = pipeline.operations().stream()
                .flatMap(operation -> operation instanceof Operation.Fill fill
                                && fill.output().isConcealed()
                        ? fill.output().inputs().stream()
                        : Stream.empty())
                .collect(Collectors.toSet());
    }

    boolean conceals(String column) {
        return concealed.contains(column);
    }

    boolean withholdsRecords() {
        return secretive;
    }

    boolean blamesColumn(Reject reject) {
        return source.columnNames().contains(requireNonNullElse(reject.column(), ""));
    }

    /** Tells whether the reject has a value for each column, and so could be loaded. */
    boolean load(Reject reject, Row row) {
        loaded = JSON.readTree(reject.row());
        if (loaded.hasNonNull(Reject.RECORD) || !source.columnNames().stream().allMatch(loaded::has)) {
            return false;
        }
        row.clear();
        for (int i = 0; i < source.columns().size(); i++) {
            Column column = source.columns().get(i);
            JsonNode text = loaded.path(column.name());
            Value value = text.isValueNode() && !text.isNull()
                    ? pipeline.field(column).parse(text.asString())
                    : null;
            row.set(i, value);
            if ((value == null && !text.isNull()) || column.name().equals(reject.column())) {
                row.setUnknown(i);
            }
        }
        return true;
    }

    /** The reject that could not be {@link #load loaded}, as a record that has not been taken apart. */
    Reject unparsed(Reject reject, WithheldRecords kept) {
        ObjectNode row = JSON.createObjectNode();
        row.set(
                Reject.RECORD,
                loaded.hasNonNull(Reject.RECORD) ? loaded.get(Reject.RECORD) : row.stringNode(reject.row()));
        for (Slot slot : pipeline.outputs()) {
            row.set(slot.name(), slot.isControl() && slot.is(slot.name()) ? loaded.get(slot.name()) : null);
        }
        Reject whole = new Reject(reject.position(), "", null, reject.reason(), row.toString());
        return secretive && !isWithheld(whole) ? withheld(whole, List.of(Reject.RECORD), kept) : whole;
    }

    /**
     * A reject without the values that hold its record, the last of which is the record's body. Its reason names the files
     * that keep them.
     */
    public static Reject withheld(Reject reject, List<String> contents, WithheldRecords kept) {
        ObjectNode row = (ObjectNode) JSON.readTree(reject.row());
        JsonNode body = row.path(contents.get(contents.size() - 1));
        List<String> files = contents.stream()
                .map(name -> bytes(row.path(name)))
                .filter(bytes -> bytes.length > 0)
                .flatMap(bytes -> kept.add(bytes).stream())
                .map(Path::toString)
                .toList();
        // A parser's reason may quote the record. That of an oversized message, which has no body here, says where it
        // is.
        String cause = body.isString() && body.asString().isEmpty() ? reject.reason() : placeOf(reject.reason());
        String where = files.isEmpty()
                ? ""
                : " It may hold a value that is to be masked or left out, so it is kept in "
                        + String.join(" and ", files) + ".";
        contents.forEach(name -> row.put(name, WITHHELD));
        return new Reject(reject.position(), reject.key(), null, cause + where, row.toString());
    }

    private static byte[] bytes(JsonNode value) {
        return value.isObject()
                ? HexFormat.of().parseHex(value.path("hex").asString())
                : (value.isString() ? value.asString() : "").getBytes(UTF_8);
    }

    /** A reject whose row lacks some columns. */
    public static Reject without(Reject reject, Predicate<String> columns) {
        ObjectNode row = (ObjectNode) JSON.readTree(reject.row());
        row.remove(row.propertyNames().stream().filter(columns).toList());
        return new Reject(
                reject.position(), reject.key(), reject.column(), reject.reason(), row.toString(), reject.converted());
    }

    /** Whether a reject holds a record that has not been taken apart. */
    public static boolean isUnparsed(Reject reject) {
        return JSON.readTree(reject.row()).hasNonNull(Reject.RECORD) && !isWithheld(reject);
    }

    /** A reject's values in these columns, if it has just those and each is text or NULL. */
    public static Optional<List<@Nullable String>> texts(Reject reject, List<String> columns) {
        JsonNode row = JSON.readTree(reject.row());
        return row.size() == columns.size()
                        && columns.stream().map(row::path).allMatch(value -> value.isString() || value.isNull())
                ? Optional.of(columns.stream()
                        .<@Nullable String>map(column -> row.path(column).stringValue(null))
                        .toList())
                : Optional.empty();
    }

    /** Whether a reject has none of its record's values. */
    public static boolean isWithheld(Reject reject) {
        return JSON.readTree(reject.row())
                .path(Reject.RECORD)
                .equals(JSON.getNodeFactory().stringNode(WITHHELD));
    }

    private static String placeOf(String reason) {
        Matcher place = Pattern.compile("(?i)\\b(line|row|record|offset) \\d+").matcher(reason);
        return "The record could not be taken apart"
                + (place.find() ? ", at " + place.group().toLowerCase(Locale.ROOT) : "")
                + ".";
    }

    /** @param rejected the source's reject that the row was loaded from, if it was */
    Reject of(long position, Row row, @Nullable Reject rejected) {
        ObjectNode values = JSON.createObjectNode();
        List<String> unfinished = new ArrayList<>();
        for (Slot slot : pipeline.outputs()) {
            values.set(slot.name(), row.knows(slot) || !slot.isConcealed() ? shown(slot, row) : null);
            if (!row.knows(slot) && !slot.effects().isEmpty()) {
                unfinished.add(slot.name());
            }
        }
        if (marked) {
            values.put(ControlColumns.DELETE.name(), "false");
        }
        if (row.isUnfiltered()) {
            unfinished.add("the filter");
        }
        if (!unfinished.isEmpty()) {
            values.put(Reject.UNTRANSFORMED, String.join(", ", unfinished));
        }
        String identity = key.stream()
                .map(slot -> slot.name() + "="
                        + Steps.cut(
                                values.path(slot.name()).isString()
                                        ? values.path(slot.name()).asString()
                                        : "NULL",
                                0,
                                100))
                .collect(joining(", "));
        Row.Failure failure = row.failure();
        if (rejected == null || failure != null) {
            Operation failed = requireNonNull(failure).operation();
            String column =
                    failed instanceof Operation.Fill fill ? fill.output().name() : null;
            boolean secret = failed.inputs().stream()
                    .flatMap(slot -> slot.inputs().stream())
                    .anyMatch(concealed::contains);
            return new Reject(
                    position,
                    identity,
                    column,
                    failed.step() + " failed"
                            + (secret ? " on a value that is to be masked." : ". " + failure.reason()),
                    values.toString());
        }
        String column = rejected.column();
        boolean secret = column == null ? secretive : concealed.contains(column);
        String blamed = pipeline.outputs().stream()
                .filter(slot -> column != null && column.equals(slot.carries()))
                .map(Slot::name)
                .findFirst()
                .orElse(column);
        return new Reject(
                position,
                identity,
                blamed,
                secret ? "A row or a value that is to be masked could not be read." : rejected.reason(),
                values.toString());
    }

    /** The slot's value; or else what the step that failed was given. */
    private @Nullable JsonNode shown(Slot slot, Row row) {
        Value value = row.value(slot.index());
        if (value != null) {
            byte[] utf8 = value.as(slot.column().type()).getUtf8(0).copy();
            String text = new String(utf8, UTF_8);
            return !Arrays.equals(text.getBytes(UTF_8), utf8)
                    ? JSON.createObjectNode().put("hex", HexFormat.of().formatHex(utf8))
                    : JSON.getNodeFactory().stringNode(text);
        } else if (row.knows(slot)) {
            return null;
        }
        Slot before = slot.before();
        return before != null ? shown(before, row) : slot.carries() == null ? null : loaded.get(slot.carries());
    }
}
