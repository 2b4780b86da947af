package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import java.util.List;

/**
 * Which rejects to list.
 *
 * @param targets the tables to look at
 * @param settledToo whether to include those that were replayed, or that a later load made obsolete
 */
public record RejectQuery(List<TablePath> targets, boolean settledToo, long limit) {}
