package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.LogSchema;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or MariaDB table. The log has its values by position alone, so DDL must keep this up to date.
 *
 * @param charsets those of its columns, in order; empty for one that holds no text
 * @param charset the table's default
 * @param primary whether its key is its primary key, which no index or nullability can change
 * @param hiddenColumns whether the log has more values than it has columns
 * @param cascades its own, and those into its parents, however far up
 * @param storage as {@link StorageIds} had it at its last copy
 * @param created as its {@link CatalogEntry} has it; null from logged DDL until the next look, and in a checkpoint of format 1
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

    /** How far the shape is known to be the table's at the log's position. */
    enum Trust {
        EXACT,
        /** It was described later, so the next DDL may be in it already. */
        ADOPTED,
        /** Only its names hold. */
        NAMES,
        /** Not even those: it may be another table's. */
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
