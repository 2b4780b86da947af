package dev.landfall.files.fields;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SplitReader;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code generate://}: rows of constants and random values, for trying a target out. */
public final class GenerateConnector implements SourceConnector {
    private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int LONGEST_TEXT = 1 << 20;

    @Override
    public List<String> schemes() {
        return List.of("generate");
    }

    @Override
    public String description() {
        return "Rows of constants and random values, for trying a target out.";
    }

    @Override
    public String example() {
        return "generate:// warehouse --rows 1000 --field 'long random 1,9'";
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(Feature.PARALLEL_SPLITS);
    }

    @Override
    public List<Option<?>> options() {
        return List.of(FieldOptions.FIELD, FieldOptions.ROWS);
    }

    @Override
    public Source open(Endpoint endpoint, Options options) {
        List<Field> fields = options.all(FieldOptions.FIELD);
        if (fields.isEmpty() || !options.has(FieldOptions.ROWS)) {
            throw LandfallException.usage(
                    "generate:// needs " + FieldOptions.ROWS + " and a " + FieldOptions.FIELD + ".");
        }
        long rows = options.get(FieldOptions.ROWS).orElseThrow();
        List<Consumer<RowBatchBuilder>> makers =
                fields.stream().map(GenerateConnector::maker).toList();
        int channels = SyncOptions.channels(options);
        return new FieldTable(
                "generated",
                "generated",
                FieldTable.schema(fields),
                IntStream.range(0, channels)
                        .mapToLong(channel -> rows / channels + (channel < rows % channels ? 1 : 0))
                        .mapToObj(share -> new FieldTable.Part(
                                Plurals.counted(share, "row"), schema -> reader(schema, makers, share)))
                        .toList(),
                rows);
    }

    private static SplitReader reader(TableSchema schema, List<Consumer<RowBatchBuilder>> makers, long rows) {
        RowBatchBuilder out = new RowBatchBuilder(schema);
        return () -> {
            while (out.position() < rows && !out.isFull()) {
                out.beginRow();
                makers.forEach(maker -> maker.accept(out));
                out.endRow();
            }
            return out.isEmpty() ? null : out.build();
        };
    }

    private static Consumer<RowBatchBuilder> maker(Field field) {
        DataType type = field.dataType();
        if (field.origin() == Field.Origin.PLACE) {
            throw LandfallException.usage(
                    "A generated " + FieldOptions.FIELD + " is a constant or random, and has no place.");
        } else if (field.origin() == Field.Origin.CONSTANT) {
            RowBatch constant = packed(field, field.argument());
            return out -> out.putFields(constant);
        }
        List<String> ends =
                Stream.of(field.argument().split(",", -1)).map(String::strip).toList();
        long first = bound(field, ends.get(0));
        long second = bound(field, ends.get(1));
        long least = Math.min(first, second);
        long most = Math.max(first, second);
        LongSupplier drawn = () -> ThreadLocalRandom.current().nextLong(least - 1, most) + 1;
        return switch (field.type()) {
            case LONG -> out -> out.putLong(drawn.getAsLong());
            case DOUBLE ->
                out -> ValueParser.put(
                        out,
                        type,
                        BigDecimal.valueOf(drawn.getAsLong())
                                .add(BigDecimal.valueOf(
                                        ThreadLocalRandom.current().nextInt(1_000_000), 6))
                                .toPlainString());
            case BOOLEAN ->
                out -> out.putBoolean(ThreadLocalRandom.current().nextDouble() * ((double) first + second) < second);
            case DATE ->
                out -> out.putEpochMicros(
                        Math.max(least, Math.floorDiv(drawn.getAsLong(), MICROS_PER_SECOND) * MICROS_PER_SECOND));
            case STRING, BYTES ->
                out -> {
                    byte[] letters = new byte[(int) drawn.getAsLong()];
                    for (int i = 0; i < letters.length; i++) {
                        letters[i] = (byte)
                                LETTERS.charAt(ThreadLocalRandom.current().nextInt(LETTERS.length()));
                    }
                    out.putBytes(letters);
                };
        };
    }

    /** A date as its microseconds; anything else is bounded by whole numbers. */
    private static long bound(Field field, String text) {
        if (field.type() == Field.Type.DATE) {
            try {
                return packed(field, text).cursor().moveTo(0).getEpochMicros(0);
            } catch (ArithmeticException e) {
                throw LandfallException.usage("\"" + text + "\" cannot be a bound of a random date.");
            }
        }
        boolean length = field.type() == Field.Type.STRING || field.type() == Field.Type.BYTES;
        if (!text.matches("\\d{1,18}") || (length && Long.parseLong(text) > LONGEST_TEXT)) {
            throw LandfallException.usage(
                    "The bounds \"%s\" of a random field must be whole numbers from 0, and for a length up to %s."
                            .formatted(field.argument(), LONGEST_TEXT));
        }
        return Long.parseLong(text);
    }

    private static RowBatch packed(Field field, String text) {
        RowBatchBuilder out = new RowBatchBuilder(FieldTable.schema(List.of(field)));
        out.beginRow();
        FieldTable.put(out, field, field.dataType(), text);
        out.endRow();
        RowBatch row = out.build();
        if (row.size() == 0) {
            throw LandfallException.usage("\"%s\" is no value for its field. %s"
                    .formatted(text, row.rejects().get(0).reason()));
        }
        return row;
    }
}
