package dev.landfall.engine.plan;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.ledger.Job;

/** One table of a run: where it is read, where it lands, and as which job. */
public record Assignment(SourceTable table, TablePath target, Job job) {}
