/**
 * Kafka Connect's JSON ({@code schema} and {@code payload}) and Debezium's envelope. {@link ConnectDecoder} reads them,
 * and {@link ConnectEncoder} writes the former. Neither needs Kafka's libraries.
 */
@NullMarked
package dev.landfall.formats.connect;

import org.jspecify.annotations.NullMarked;
