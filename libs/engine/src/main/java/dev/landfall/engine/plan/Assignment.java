package dev.landfall.engine.plan;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.ledger.Job;

/** One table of a run: its source table, its target table, and the job that loads it. */
public record Assignment(SourceTable table, TablePath target, Job job) {}
