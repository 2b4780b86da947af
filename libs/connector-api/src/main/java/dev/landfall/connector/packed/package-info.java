/**
 * The packed layout of rows, which is private to the row classes and to the fast paths that {@code LayoutTest} lists.
 * Connectors read rows with {@code RowCursor} and write them with the setters of {@code RowBatchBuilder}.
 *
 * <p>The layout is that of PostgreSQL's binary COPY, and it is stored in stream messages. A row is a 16-bit count of
 * fields, then each field as a 32-bit length, which is -1 for NULL, and that many bytes. Numbers are big-endian. Times
 * count from 2000-01-01, and their extreme values stand for infinity.
 *
 * <ul>
 *   <li>BOOLEAN: one byte, 0 or 1. Integers and floats: their own bits.
 *   <li>DECIMAL: 16 bits each of count, weight, sign and scale, then base-10,000 digits.
 *   <li>CHAR, VARCHAR, TEXT, JSON and NATIVE: UTF-8. JSONB: the byte 1, then UTF-8. BYTES and UUID: the bytes.
 *   <li>BITS: their 32-bit count, then the bits from the left.
 *   <li>DATE: days in 32 bits. TIME, LOCAL_DATETIME and INSTANT: microseconds in 64 bits.
 *   <li>INTERVAL: 64 bits of microseconds, 32 of days and 32 of months.
 *   <li>ARRAY, STRUCT and MAP, in a layout of Landfall's own: a 32-bit count, then that many fields as in a row. A
 *       map's keys and values alternate.
 * </ul>
 */
@NullMarked
package dev.landfall.connector.packed;

import org.jspecify.annotations.NullMarked;
