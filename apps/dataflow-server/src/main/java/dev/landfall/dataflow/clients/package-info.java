/** Serves a dashboard and a shell that are older than the server and know nothing of its schema targets. */
@NullMarked
package dev.landfall.dataflow.clients;

import org.jspecify.annotations.NullMarked;
