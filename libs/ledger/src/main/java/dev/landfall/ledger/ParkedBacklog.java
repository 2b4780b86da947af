package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;

/**
 * The messages that a stream has parked for one table.
 */
public record ParkedBacklog(String stream, String tableKey, TablePath target, long messages, long bytes) {}
