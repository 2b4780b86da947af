package dev.landfall.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.Interval;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Chooses the type of each leaf of one file. A leaf whose annotation is unknown is read as its physical type. */
final class LeafTypes {
    private static final int MAX_PRECISION = 1000;
    private static final int UNSIGNED_LONG_DIGITS = 20;
    private static final int UUID_BYTES = 16;
    private static final int INTERVAL_BYTES = 12;
    private static final LeafType.Decoder UTF8 = (value, out) -> out.putUtf8(value.data, value.at, value.length);
    private static final LeafType.Decoder BINARY = (value, out) -> out.putBinary(value.data, value.at, value.length);

    private final TimeTypes times;

    LeafTypes(FileMetaData footer) {
        this.times = new TimeTypes(footer);
    }

    /** @param noted the type from which Landfall wrote the leaf, if it did */
    LeafType of(SchemaElement element, @Nullable DataType noted) {
        LeafType stated = stated(element);
        if (noted == null) {
            return stated;
        }
        SchemaElement expected = StoredTypes.element(element.getName(), noted);
        PageValues.require(
                expected.setRepetition_type(element.getRepetition_type()).equals(element)
                        && !noted.kind().isNested()
                        && noted.kind() != TypeKind.NATIVE);
        boolean spelt = stated.type().kind() == TypeKind.TEXT && !noted.kind().isText();
        return new LeafType(
                noted,
                false,
                spelt
                        ? (value, out) -> out.putString(new String(value.data, value.at, value.length, UTF_8))
                        : stated.decoder());
    }

    private LeafType stated(SchemaElement element) {
        LogicalType logical = Objects.requireNonNullElseGet(element.getLogicalType(), LogicalType::new);
        ConvertedType older = element.getConverted_type();
        if (logical.isSetDECIMAL()) {
            return decimal(element.getType(), logical.getDECIMAL());
        } else if (older == ConvertedType.DECIMAL) {
            return decimal(element.getType(), new DecimalType(element.getScale(), element.getPrecision()));
        }
        LeafType time = times.of(element, logical);
        if (time != null) {
            return time;
        }
        return switch (element.getType()) {
            case BOOLEAN -> LeafType.of(TypeKind.BOOLEAN, (value, out) -> out.putBoolean(value.data[value.at] != 0));
            case INT32, INT64 -> integer(element.getType(), logical, older);
            case FLOAT ->
                LeafType.of(TypeKind.FLOAT32, (value, out) -> out.putFloat(Float.intBitsToFloat(value.asInt())));
            case DOUBLE ->
                LeafType.of(TypeKind.FLOAT64, (value, out) -> out.putDouble(Double.longBitsToDouble(value.asLong())));
            default -> bytes(element, logical, older);
        };
    }

    private static LeafType integer(Type physical, LogicalType logical, @Nullable ConvertedType older) {
        int bits = physical == Type.INT32 ? Integer.SIZE : Long.SIZE;
        boolean signed = true;
        if (logical.isSetINTEGER()) {
            bits = logical.getINTEGER().getBitWidth();
            signed = logical.getINTEGER().isIsSigned();
        } else if (older != null && older.name().matches("U?INT_\\d+")) {
            bits = Integer.parseInt(older.name().substring(older.name().indexOf('_') + 1));
            signed = older.name().startsWith("INT");
        }
        if (physical == Type.INT64) {
            return signed
                    ? LeafType.of(TypeKind.INT64, (value, out) -> out.putLong(value.asLong()))
                    : new LeafType(DataType.decimal(UNSIGNED_LONG_DIGITS, 0), false, LeafTypes::putUnsignedLong);
        }
        int needed = signed ? bits : bits + 1;
        TypeKind kind =
                needed <= Short.SIZE ? TypeKind.INT16 : needed <= Integer.SIZE ? TypeKind.INT32 : TypeKind.INT64;
        return signed
                ? LeafType.of(kind, (value, out) -> out.putInteger(value.asInt()))
                : LeafType.of(kind, (value, out) -> out.putInteger(Integer.toUnsignedLong(value.asInt())));
    }

    private static void putUnsignedLong(PageValues value, RowBatchBuilder out) {
        if (value.asLong() >= 0) {
            out.putUnscaled(value.asLong(), 0);
        } else {
            out.putString(Long.toUnsignedString(value.asLong()));
        }
    }

    private static LeafType decimal(Type physical, DecimalType stated) {
        int scale = stated.getScale();
        PageValues.require(scale >= 0 && scale <= stated.getPrecision() && stated.getPrecision() > 0);
        LeafType.Decoder decoder = switch (physical) {
            case INT32 -> (value, out) -> out.putUnscaled(value.asInt(), scale);
            case INT64 -> (value, out) -> out.putUnscaled(value.asLong(), scale);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> (value, out) -> putBigEndian(value, scale, out);
            default -> throw new IllegalArgumentException("A decimal cannot be a " + physical);
        };
        DataType type = stated.getPrecision() > MAX_PRECISION
                ? DataType.of(TypeKind.DECIMAL)
                : DataType.decimal(stated.getPrecision(), scale);
        return new LeafType(type, false, decoder);
    }

    private static void putBigEndian(PageValues value, int scale, RowBatchBuilder out) {
        long unscaled = value.length == 0 ? 0 : value.data[value.at];
        for (int i = 1; i < value.length; i++) {
            if (unscaled << Byte.SIZE >> Byte.SIZE != unscaled) {
                out.putDecimal(new BigDecimal(new BigInteger(value.data, value.at, value.length), scale));
                return;
            }
            unscaled = unscaled << Byte.SIZE | (value.data[value.at + i] & 0xFF);
        }
        out.putUnscaled(unscaled, scale);
    }

    private static LeafType bytes(SchemaElement element, LogicalType logical, @Nullable ConvertedType older) {
        int width = element.getType() == Type.FIXED_LEN_BYTE_ARRAY ? element.getType_length() : Leaf.VARIABLE;
        if (logical.isSetSTRING()
                || logical.isSetENUM()
                || older == ConvertedType.UTF8
                || older == ConvertedType.ENUM) {
            return LeafType.of(TypeKind.TEXT, UTF8);
        } else if (logical.isSetJSON() || older == ConvertedType.JSON) {
            return LeafType.of(TypeKind.JSON, UTF8);
        } else if (logical.isSetUUID() && width == UUID_BYTES) {
            return LeafType.of(TypeKind.UUID, BINARY);
        } else if (logical.isSetFLOAT16() && width == Short.BYTES) {
            return LeafType.of(TypeKind.FLOAT32, (value, out) -> out.putFloat(float16(value)));
        } else if (older == ConvertedType.INTERVAL && width == INTERVAL_BYTES) {
            return LeafType.of(TypeKind.INTERVAL, (value, out) -> out.putInterval(interval(value)));
        }
        return LeafType.of(TypeKind.BYTES, BINARY);
    }

    private static float float16(PageValues value) {
        int bits = value.data[value.at + 1] << Byte.SIZE | (value.data[value.at] & 0xFF);
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        float size = switch (exponent) {
            case 0 -> Math.scalb((float) fraction, -24);
            case 0x1F -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
            default -> Math.scalb((float) (fraction | 0x400), exponent - 25);
        };
        return bits < 0 && !Float.isNaN(size) ? -size : size;
    }

    /** The format calls all three parts unsigned, but DuckDB writes negative months and days, and nobody has 2^31. */
    private static Interval interval(PageValues value) {
        int days = LittleEndian.getInt(value.data, value.at + Integer.BYTES);
        long millis = Integer.toUnsignedLong(LittleEndian.getInt(value.data, value.at + Long.BYTES));
        return new Interval(value.asInt(), days, millis * 1000);
    }
}
