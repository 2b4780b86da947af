package dev.landfall.verify;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.convert.RowConverter;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Brings rejects back from their text into the compared types, as far as they go. For one thread. */
final class RejectedRows {
    private static final JsonMapper JSON =
            JsonMapper.builder(PlainJson.FACTORY.copy()).build();

    private final ComparedColumns comparedColumns;
    private final TableSchema written;
    private final RowConverter converter;
    private final HashedRow row;

    /** @param written the compared columns, with the names and the types that the rejects have */
    RejectedRows(ComparedColumns comparedColumns, TableSchema written, ColumnFormats formats) {
        this.comparedColumns = comparedColumns;
        this.written = written;
        this.converter = RowConverter.between(written, comparedColumns.types(), formats);
        this.row = new HashedRow(comparedColumns);
    }

    Optional<HashedRow> whole(Reject reject) {
        return parse(reject, column -> true);
    }

    /** The key among NULLs. */
    Optional<HashedRow> key(Reject reject) {
        return parse(reject, comparedColumns.key()::contains);
    }

    /** The row, or else one that is equal to no other, under the row's key if that can be read. */
    HashedRow bestEffort(Reject reject) {
        return whole(reject)
                .or(() -> key(reject).map(keyed -> keyed.unreadable(reject.row(), false)))
                .orElseGet(() -> parse(reject, column -> false).orElseThrow().unreadable(reject.row(), true));
    }

    private Optional<HashedRow> parse(Reject reject, Predicate<Integer> wanted) {
        JsonNode values = JSON.readTree(reject.row());
        RowBatchBuilder out = new RowBatchBuilder(written);
        out.beginRow();
        for (int i = 0; i < comparedColumns.width(); i++) {
            Column column = written.columns().get(i);
            JsonNode value = values.path(column.name());
            if (!wanted.test(i) || value.isNull()) {
                out.putNull();
            } else if (value.isString()) {
                ValueParser.put(out, column.type(), value.asString());
            } else {
                return Optional.empty();
            }
        }
        out.endRow();
        RowBatch converted = converter.convert(out.build());
        return converted.size() == 0 ? Optional.empty() : Optional.of(row.at(converted, 0));
    }
}
