/** A real Kafka broker for tests and benchmarks. */
@NullMarked
package dev.landfall.testkit.kafka;

import org.jspecify.annotations.NullMarked;
