package dev.landfall.core.ledger;

import dev.landfall.core.schema.TablePath;

/** One filling of one table, from staging to publishing, in the hands of a run. */
public record Load(long id, long runId, TablePath target, int splits, Purpose purpose) {}
