package dev.landfall.core.ledger;

import dev.landfall.core.schema.TablePath;
import java.util.List;

/**
 * Which rejects to list.
 *
 * @param targets the tables to look at
 * @param allLoads whether to go back beyond each table's latest load
 */
public record RejectQuery(List<TablePath> targets, boolean allLoads, long limit) {}
