/**
 * Decides what a run will do, from the options, the source and the ledger. {@link dev.landfall.engine.plan.Workload}
 * selects the tables, {@link dev.landfall.engine.plan.TablePlanner} plans each table of a sync, and
 * {@link dev.landfall.engine.plan.SinkPlanner} plans a stream's batches. Planning writes no rows.
 */
@NullMarked
package dev.landfall.engine.plan;

import org.jspecify.annotations.NullMarked;
