/**
 * Carries out the plan of a sync: stages each table, copies its splits, and publishes it. A runner supplies the
 * threads.
 */
@NullMarked
package dev.landfall.engine.run;

import org.jspecify.annotations.NullMarked;
