package dev.landfall.writer.mysql;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which of MySQL's types hold which. They are finer than the logical types: a TINYINT and a SMALLINT share one. */
record CommonTypes(StoredTypes types) {
    private static final List<String> INTEGERS = List.of("tinyint", "smallint", "mediumint", "int", "bigint");

    /** The current column's own type if that holds the incoming values, and otherwise one that has its spelling. */
    Optional<DataType> of(Column current, Column incoming) {
        SqlType has = SqlType.of(current);
        return common(current, incoming).map(type -> type.equals(has) ? current.type() : types.spelt(type));
    }

    private Optional<SqlType> common(Column current, Column incoming) {
        SqlType has = SqlType.of(current);
        SqlType comes = SqlType.of(incoming);
        if (has.equals(comes) || (has.is("year") && comes.is("year"))) {
            return Optional.of(has);
        } else if (isInteger(has) && isInteger(comes)) {
            return Optional.of(integer(has, comes));
        } else if ((has.isText() && comes.isText()) || (has.isBytes() && comes.isBytes())) {
            return Optional.of(string(has, comes));
        } else if (has.isGeometry() && comes.isGeometry()) {
            return Optional.of(SqlType.of("geometry"));
        } else if (has.is("time", "timestamp") && has.name().equals(comes.name())) {
            return Optional.of(has.size() >= comes.size() ? has : comes);
        } else if (has.is("inet4", "inet6") && comes.is("inet4", "inet6")) {
            return Optional.of(SqlType.LONGTEXT);
        }
        return Widening.common(comparable(current), comparable(incoming))
                .map(types::nearest)
                // The server would write a FLOAT's first six digits, and a BIT's bytes.
                .filter(common -> !(common.isText() && has.is("float", "bit")))
                .map(common -> isSame(common, has) ? has : common);
    }

    /** Sessions are in UTC, in which a TIMESTAMP is a DATETIME with a shorter range. */
    private static DataType comparable(Column column) {
        DataType type = column.type();
        return type.kind() == TypeKind.INSTANT ? DataType.of(TypeKind.LOCAL_DATETIME, type.size()) : type;
    }

    private static boolean isSame(SqlType common, SqlType has) {
        return common.integerBits() > 0 && common.name().equals(has.name()) && !has.unsigned();
    }

    private static boolean isInteger(SqlType type) {
        return type.integerBits() > 0 || type.is("year");
    }

    private static SqlType integer(SqlType has, SqlType comes) {
        return Stream.concat(Stream.of(has, comes), INTEGERS.stream().map(SqlType::of))
                .filter(wide -> holds(wide, has) && holds(wide, comes))
                .findFirst()
                .orElse(SqlType.of("decimal(20,0)"));
    }

    private static boolean holds(SqlType wide, SqlType narrow) {
        if (narrow.is("year")) {
            return wide.integerBits() >= Short.SIZE;
        }
        return wide.unsigned() == narrow.unsigned()
                ? wide.integerBits() >= narrow.integerBits()
                : narrow.unsigned() && wide.integerBits() > narrow.integerBits();
    }

    private static SqlType string(SqlType has, SqlType comes) {
        if (has.hasLabels() && has.name().equals(comes.name())) {
            if (holdsLabels(has, comes)) {
                return has;
            } else if (holdsLabels(comes, has)) {
                return comes;
            }
        }
        if (has.is("char") && comes.is("char")) {
            return has.size() >= comes.size() ? has : comes;
        }
        if ((has.isLarge() || has.is("varchar", "varbinary")) && has.capacity() >= comes.capacity()) {
            return has;
        }
        long length = Math.max(has.capacity(), comes.capacity());
        if (has.isLarge()
                || comes.isLarge()
                || length > (has.isText() ? StoredTypes.MAX_VARCHAR : StoredTypes.MAX_VARBINARY)) {
            return has.isText() ? SqlType.LONGTEXT : SqlType.LONGBLOB;
        }
        return SqlType.of(has.isText() ? "varchar" : "varbinary", length);
    }

    /** A SET's value lists its labels in the order of their definition. */
    private static boolean holdsLabels(SqlType wide, SqlType narrow) {
        List<String> labels = narrow.labels();
        return wide.is("enum")
                ? wide.labels().containsAll(labels)
                : wide.labels().stream().filter(labels::contains).toList().equals(labels);
    }
}
