package dev.landfall.connector.packed;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Big-endian access to packed values, and the origin of packed times. */
public final class Packed {
    /** The length that stands for NULL. */
    public static final int NULL = -1;

    public static final long EPOCH_DAY = 10_957;
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Packed() {}

    public static short getShort(byte[] data, int at) {
        return (short) SHORT.get(data, at);
    }

    public static int getInt(byte[] data, int at) {
        return (int) INT.get(data, at);
    }

    public static long getLong(byte[] data, int at) {
        return (long) LONG.get(data, at);
    }

    public static void setShort(byte[] data, int at, int value) {
        SHORT.set(data, at, (short) value);
    }

    public static void setInt(byte[] data, int at, int value) {
        INT.set(data, at, value);
    }

    public static void setLong(byte[] data, int at, long value) {
        LONG.set(data, at, value);
    }
}
