package dev.landfall.connector.convert;

import static dev.landfall.connector.convert.Conversion.rewrite;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.NestedJson;
import dev.landfall.connector.packed.NestedValues;
import dev.landfall.connector.packed.PostgresLiteral;
import dev.landfall.connector.packed.ScratchValue;
import dev.landfall.connector.packed.Strings;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.TypeKind;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The conversions of arrays, structs and maps: to one another, and to and from JSON and PostgreSQL's text. */
final class NestedRules {
    /** PostgreSQL's limit. */
    private static final int MAX_DIMENSIONS = 6;

    private final TypePair pair;
    private final DataType source;
    private final DataType target;

    NestedRules(TypePair pair) {
        this.pair = pair;
        this.source = pair.column().type();
        this.target = pair.target();
    }

    boolean apply() {
        return pair.from().isNested()
                || pair.to().isNested()
                || (isJson(target) && isPostgresText(source))
                || (isJson(source) && isPostgresArray(target));
    }

    Conversion choose() {
        if (isPostgresArray(target)) {
            return toPostgres();
        }
        if (source.kind().isNested()) {
            return target.kind().isNested() ? toMembers() : toText();
        }
        if (isPostgresText(source)) {
            return isJson(target) ? postgresToJson() : fromPostgres(dimensions(target));
        }
        pair.require(source.kind().isText() || isJson(source));
        return fromJson();
    }

    private static boolean isPostgresText(DataType type) {
        return !type.kind().isNested() && NestedTypes.structureOf(type).kind().isNested();
    }

    private static boolean isPostgresArray(DataType type) {
        return type.kind() == TypeKind.NATIVE && isPostgresText(type);
    }

    private Conversion toMembers() {
        pair.require(source.kind() == target.kind());
        if (source.kind() == TypeKind.STRUCT) {
            return toFields();
        }
        List<Conversion> members = IntStream.range(0, source.members().size())
                .mapToObj(i -> between(source.memberAt(i), target.memberAt(i)))
                .toList();
        return rewrite((data, at, length, out) -> {
            NestedValues.open(target, out);
            Fields fields = Fields.within(data, at);
            for (int i = 0, count = NestedValues.count(data, at); i < count; i++) {
                try {
                    if (fields.next()) {
                        members.get(i % members.size()).apply(data, fields.offset(), fields.length(), out);
                    } else {
                        out.putNull();
                    }
                } catch (UnfitValueException unfit) {
                    throw NestedValues.inMember(target, i, unfit);
                }
            }
            NestedValues.close(target, out);
        });
    }

    /** Fields are matched by name. One that the source lacks is NULL, and one that the target lacks must be NULL. */
    private Conversion toFields() {
        int[] places = source.members().stream()
                .mapToInt(field -> target.indexOf(field.name()))
                .toArray();
        List<Conversion> fields = target.members().stream()
                .map(field -> source.indexOf(field.name()) < 0
                        ? Conversion.UNTOUCHED
                        : between(source.memberAt(source.indexOf(field.name())), field.type()))
                .toList();
        int[] offsets = new int[fields.size()];
        int[] lengths = new int[fields.size()];
        return rewrite((data, at, length, out) -> {
            Arrays.fill(lengths, -1);
            Fields given = Fields.within(data, at);
            for (int i = 0; i < places.length; i++) {
                if (!given.next()) {
                    continue;
                }
                if (places[i] < 0) {
                    throw NestedValues.inMember(source, i, new UnfitValueException("the struct lacks"));
                }
                offsets[places[i]] = given.offset();
                lengths[places[i]] = given.length();
            }
            NestedValues.open(target, out);
            for (int i = 0; i < lengths.length; i++) {
                try {
                    if (lengths[i] < 0) {
                        out.putNull();
                    } else {
                        fields.get(i).apply(data, offsets[i], lengths[i], out);
                    }
                } catch (UnfitValueException unfit) {
                    throw NestedValues.inMember(target, i, unfit);
                }
            }
            NestedValues.close(target, out);
        });
    }

    private Conversion toPostgres() {
        DataType array = NestedTypes.structureOf(target);
        return then(
                between(source, array),
                rewrite((data, at, length, out) -> out.putBytes(PostgresLiteral.write(array, data, at))));
    }

    private Conversion toText() {
        pair.require(target.kind().isPackedAsText() || isJson(target));
        NestedJson form = target.kind() == TypeKind.JSONB ? NestedJson.BINARY : NestedJson.PLAIN;
        Strings strings = new Strings(target);
        return rewrite((data, at, length, out) -> {
            byte[] json = form.write(source, data, at, length);
            strings.put(json, 0, json.length, out);
        });
    }

    /** Dates and times are read as text first, so that the user's formats and time zone apply to them. */
    private Conversion fromJson() {
        DataType read = NestedTypes.mapScalars(
                target, type -> type.kind().family() == TypeKind.Family.DATE ? DataType.of(TypeKind.TEXT) : type);
        int header = source.kind() == TypeKind.JSONB ? 1 : 0;
        return then(
                rewrite((data, at, length, out) ->
                        NestedJson.PLAIN.read(read, Strings.decode(UTF_8, data, at + header, length - header), out)),
                between(read, target));
    }

    /** A column of arrays says nothing of their dimensions, so the caller says how many to expect. */
    private Conversion fromPostgres(int dimensions) {
        DataType read = NestedTypes.structureOf(source);
        if (read.kind() == TypeKind.ARRAY && dimensions > 0) {
            while (read.kind() == TypeKind.ARRAY) {
                read = read.element();
            }
            for (int i = 0; i < dimensions; i++) {
                read = DataType.array(read);
            }
        }
        DataType structure = read;
        return then(
                rewrite((data, at, length, out) ->
                        PostgresLiteral.read(structure, Strings.decode(UTF_8, data, at, length), out)),
                between(structure, target));
    }

    /** JSON has arrays of any dimensions. It has no lower bounds, so a value that has those stays text, in a string. */
    private Conversion postgresToJson() {
        List<Conversion> byDimensions = IntStream.rangeClosed(0, MAX_DIMENSIONS)
                .mapToObj(this::fromPostgres)
                .toList();
        Strings strings = new Strings(target);
        return rewrite((data, at, length, out) -> {
            int dimensions = 0;
            while (dimensions < Math.min(length, MAX_DIMENSIONS) && data[at + dimensions] == '{') {
                dimensions++;
            }
            try {
                byDimensions.get(dimensions).apply(data, at, length, out);
            } catch (UnfitValueException unfit) {
                ByteArrayOutputStream quoted = new ByteArrayOutputStream();
                NestedJson.quote(Arrays.copyOfRange(data, at, at + length), quoted);
                strings.put(quoted.toByteArray(), 0, quoted.size(), out);
            }
        });
    }

    private static int dimensions(DataType type) {
        return type.kind() == TypeKind.ARRAY ? 1 + dimensions(type.element()) : 0;
    }

    private Conversion between(DataType from, DataType to) {
        return new ConversionRules(pair.table(), pair.column().withType(from), to, pair.formats()).choose();
    }

    private static Conversion then(Conversion first, Conversion second) {
        if (first.equals(Conversion.UNTOUCHED) || second.equals(Conversion.UNTOUCHED)) {
            return first.equals(Conversion.UNTOUCHED) ? second : first;
        }
        ScratchValue between = new ScratchValue();
        return rewrite((data, at, length, out) -> {
            first.apply(data, at, length, between.cleared());
            second.apply(between.data(), between.at(), between.length(), out);
        });
    }

    private static boolean isJson(DataType type) {
        return type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB;
    }
}
