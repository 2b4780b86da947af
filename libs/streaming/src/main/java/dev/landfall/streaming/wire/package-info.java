/** What Kafka's records hold. */
@NullMarked
package dev.landfall.streaming.wire;

import org.jspecify.annotations.NullMarked;
