package dev.landfall.connector.packed;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Packs arrays, structs and maps, and checks what is true of every one. */
public final class NestedValues {
    /** A member whose length is this or less is text that its type cannot hold, of so many bytes less. */
    static final int RAW = -2;

    /** Up to this many keys, comparing each with each is quicker than a hash set. */
    private static final int FEW_KEYS = 16;

    private NestedValues() {}

    /** How many members a packed value has. A map has two for each entry. */
    public static int count(byte[] data, int at) {
        return Packed.getInt(data, at);
    }

    /** Whether a value of the type can have so many members. */
    public static boolean isComplete(DataType type, int count) {
        return type.kind() == TypeKind.STRUCT
                ? count == type.members().size()
                : count % type.members().size() == 0;
    }

    public static void open(DataType type, PackedWriter out) {
        out.open(type);
    }

    /** Ends a value, and throws an {@link UnfitValueException} if it is a map with a NULL key or a repeated one. */
    public static void close(DataType type, PackedWriter out) {
        int at = out.close();
        checkKeys(type, out.data, at);
    }

    public static void checkKeys(DataType type, byte[] data, int at) {
        if (type.kind() != TypeKind.MAP) {
            return;
        }
        int entries = count(data, at) / 2;
        Set<ByteBuffer> seen = entries > FEW_KEYS ? new HashSet<>() : null;
        int first = at + Integer.BYTES;
        for (int entry = 0, key = first; entry < entries; entry++, key = skip(data, skip(data, key))) {
            if (Packed.getInt(data, key) == Packed.NULL) {
                throw new UnfitValueException("has a key that is NULL");
            }
            int end = skip(data, key);
            boolean repeated = seen != null && !seen.add(ByteBuffer.wrap(data, key, end - key));
            for (int other = first; seen == null && other < key; other = skip(data, skip(data, other))) {
                repeated |= Arrays.equals(data, key, end, data, other, skip(data, other));
            }
            if (repeated) {
                throw new UnfitValueException("has the same key twice");
            }
        }
    }

    /** From the length of one member to that of the next. */
    static int skip(byte[] data, int member) {
        int length = Packed.getInt(data, member);
        return member + Integer.BYTES + (length <= RAW ? RAW - length : Math.max(length, 0));
    }

    /** Says which member of a value was unfit. */
    public static UnfitValueException inMember(DataType type, int index, UnfitValueException unfit) {
        String member = switch (type.kind()) {
            case STRUCT -> "a field " + type.members().get(index).name();
            case MAP -> index % 2 == 0 ? "a key" : "an entry";
            default -> "an element";
        };
        return new UnfitValueException("has " + member + " that " + unfit.getMessage());
    }

    /**
     * Packs a value that a parser has taken apart, or throws an {@link UnfitValueException} and puts nothing.
     *
     * @param members in the order of the layout. Each is null, a scalar's text form, or such a list.
     */
    static void put(DataType type, List<?> members, PackedWriter out) {
        PackedWriter.Mark before = out.mark();
        try {
            out.open(type);
            for (int i = 0; i < members.size(); i++) {
                putMember(type, i, members, out);
            }
            close(type, out);
        } catch (UnfitValueException unfit) {
            out.reset(before);
            throw unfit;
        }
    }

    private static void putMember(DataType type, int index, List<?> members, PackedWriter out) {
        Object member = members.get(index);
        try {
            if (member == null) {
                out.putNull();
            } else if (member instanceof List<?> inner) {
                put(type.memberAt(index), inner, out);
            } else {
                ValueScanner.putPrinted(type.memberAt(index), (String) member, out);
            }
        } catch (UnfitValueException unfit) {
            throw inMember(type, index, unfit);
        }
    }
}
