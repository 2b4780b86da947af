package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.LogSchema;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The log schema of a MySQL or MariaDB table. The log identifies values only by position, so each DDL statement must
 * update this.
 *
 * @param charsets the character sets of the columns, in order; empty for a column that holds no text
 * @param charset the table's default character set
 * @param primary whether the table's key is its primary key, which no index or nullability can change
 * @param hiddenColumns whether the log has more values than the table has columns
 * @param cascades the table's own cascades, and those into its parents, however far up
 * @param storage the table's entry in {@link StorageIds} at its last copy
 * @param created as in {@link CatalogEntry}; null from logged DDL until the catalog is next checked, and in a
 *     checkpoint of format 1
 */
public record MySqlLogSchema(
        TableSchema schema,
        List<String> charsets,
        String charset,
        boolean primary,
        boolean hiddenColumns,
        List<Cascade> cascades,
        String storage,
        @Nullable String created,
        Trust trust)
        implements LogSchema {

    /** How reliably the log schema describes the table at the log's position. */
    enum Trust {
        EXACT,
        /** The table was described at a later position, so the log schema may include the next DDL already. */
        ADOPTED,
        /** Only the column names are reliable. */
        NAMES,
        /** Nothing is reliable, and the log schema may be another table's. */
        NONE;

        boolean readsRows() {
            return this == EXACT || this == ADOPTED;
        }
    }

    /**
     * A foreign key by which the server changes a child's rows, and does not log it.
     *
     * @param deletes whether the target can follow a delete of the parent by deleting the rows that refer to it
     */
    record Cascade(
            String name,
            Name child,
            List<String> columns,
            Name parent,
            List<String> parentColumns,
            boolean onDelete,
            boolean onUpdate,
            boolean deletes) {

        Cascade renaming(Name from, Name to) {
            return new Cascade(
                    name,
                    child.equals(from) ? to : child,
                    columns,
                    parent.equals(from) ? to : parent,
                    parentColumns,
                    onDelete,
                    onUpdate,
                    deletes);
        }
    }

    MySqlLogSchema with(TableSchema newSchema, List<String> newCharsets, String newCharset) {
        return new MySqlLogSchema(
                newSchema, newCharsets, newCharset, primary, hiddenColumns, cascades, storage, created, trust);
    }

    MySqlLogSchema with(List<Cascade> newCascades) {
        return new MySqlLogSchema(
                schema, charsets, charset, primary, hiddenColumns, newCascades, storage, created, trust);
    }

    MySqlLogSchema with(Trust newTrust) {
        return new MySqlLogSchema(
                schema, charsets, charset, primary, hiddenColumns, cascades, storage, created, newTrust);
    }

    MySqlLogSchema withCreated(@Nullable String newCreated) {
        return new MySqlLogSchema(
                schema, charsets, charset, primary, hiddenColumns, cascades, storage, newCreated, trust);
    }

    /** For each column its own name. */
    Map<String, String> sameColumns() {
        return schema.columnNames().stream().collect(Collectors.toMap(column -> column, column -> column));
    }
}
