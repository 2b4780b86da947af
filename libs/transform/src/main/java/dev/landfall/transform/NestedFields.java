package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Masks and exclusions reach only whole columns, so a pattern such as {@code *ssn} must not pass over a struct's field in silence. */
final class NestedFields {
    private NestedFields() {}

    /**
     * Fails if a pattern matches a field, at any depth, of a column that would land as it is.
     *
     * @param rule the option that has the pattern, as the user gave it
     * @param table the table after its transforms, in which a masked column is text
     */
    static void checkNoneMatches(String rule, Predicate<String> pattern, TableSchema table, ExcludedColumns excluded) {
        for (Column column : table.columns()) {
            if (!excluded.has(table.path(), column.name())) {
                fields(column.type()).filter(pattern).findFirst().ifPresent(field -> {
                    throw LandfallException.usage(
                            "%s would let the field %s through, since it lies inside the column %s of %s. Mask or exclude that whole column, or name the columns that you mean without a wildcard."
                                    .formatted(rule, field, column.name(), table.path()));
                });
            }
        }
    }

    private static Stream<String> fields(DataType type) {
        if (!type.kind().isNested()) {
            return Stream.empty();
        }
        return type.members().stream()
                .flatMap(member -> Stream.concat(
                        type.kind() == TypeKind.STRUCT ? Stream.of(member.name()) : Stream.empty(),
                        fields(member.type())));
    }
}
