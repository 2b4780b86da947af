package dev.landfall.ledger;

import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * Describes how a job's rows reached a table. A replay uses it to send a rejected row the same way, without the source.
 *
 * @param key the target's columns by which the rows were matched; empty if they were only appended
 */
public record RowOrigin(Job job, TableSchema source, TableModel model, List<String> key) {}
