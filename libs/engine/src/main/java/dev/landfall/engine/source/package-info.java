/**
 * Opens the source that a job's options describe. {@link dev.landfall.engine.source.Sources} is the place to start. The
 * other classes wrap the sources of connectors, so that a query, a union of queries or several shards look like one
 * source with ordinary tables.
 */
@NullMarked
package dev.landfall.engine.source;

import org.jspecify.annotations.NullMarked;
