package dev.landfall.engine.plan;

import dev.landfall.core.ledger.Job;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.SourceTable;

/** One table of a run: where it is read, where it lands, and as which job. */
public record Assignment(SourceTable table, TablePath target, Job job) {}
