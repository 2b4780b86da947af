/**
 * Runs a change source and writes its rows to the target in the same process, with no broker between them. This is what
 * {@code landfall sync} does for a change log, a broker or syslog. {@link dev.landfall.engine.relay.Relay} is the place
 * to start.
 */
@NullMarked
package dev.landfall.engine.relay;

import org.jspecify.annotations.NullMarked;
