package dev.landfall.ledger;

import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * How a job's rows came to a table: all that it takes to send a rejected one the same way, without the source.
 *
 * @param key the target's columns by which the rows were matched; empty if they were only added
 */
public record RowOrigin(Job job, TableSchema source, TableModel model, List<String> key) {}
