package dev.landfall.connector.option;

import dev.landfall.connector.convert.ColumnFormats;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options that say what tables and columns are called in the target, and what types they have. */
public final class MappingOptions {
    public static final Option<String> TARGET_SCHEMA = Option.one(
                    "target-schema",
                    "SCHEMA",
                    Parsers::identifier,
                    "Where tables land. Default: ods; on MySQL, the URL's database.")
            .in(OptionGroup.NAMES)
            .basic();
    public static final Option<NameRule> MAP_DATABASE =
            rule("map-database", "Rename the prefix: shop_*=shop.").in(OptionGroup.NAMES);
    public static final Option<NameRule> MAP_SCHEMA = rule(
                    "map-schema", "Rename schemas; sales= leaves one out of the names.")
            .in(OptionGroup.NAMES);
    public static final Option<NameRule> MAP_TABLE =
            rule("map-table", "Rename tables: t_*=* drops a prefix.").in(OptionGroup.NAMES);
    public static final Option<NameRule> MAP_COLUMN =
            rule("map-column", "Rename columns: c_*=*, or orders.cost=amount.").in(OptionGroup.NAMES);
    public static final Option<LetterCase> CASE = Option.one(
                    "case",
                    "CASE",
                    Parsers.choice(LetterCase.class),
                    "Names in the target: lower, snake, upper or keep.")
            .withDefault("lower")
            .in(OptionGroup.NAMES);
    public static final Option<String> EXCLUDE_COLUMN = Option.list(
                    "exclude-column", "NAME", "Columns to leave out, as column or table.column, with wildcards.")
            .in(OptionGroup.NAMES)
            .basic();
    public static final Option<NameRule> TYPE_MAP = Option.many(
                    "type-map",
                    "FROM=TYPE",
                    NameRule::parse,
                    "The target's type for a source type or a column: tinyint(1)=boolean, orders.total=numeric(12,2). Repeatable.")
            .in(OptionGroup.NAMES);
    public static final Option<String> DATE_FORMAT = Option.many(
                    "date-format",
                    "COLUMN=FORMAT",
                    Parsers::text,
                    "How a column's dates are written as text: shipped=dd/MM/yyyy. Repeatable. Default: ISO 8601.")
            .in(OptionGroup.NAMES);
    public static final Option<String> CHARSET = Option.many(
                    "charset",
                    "COLUMN=NAME",
                    Parsers::text,
                    "How a column's bytes become text: notes=GBK. Repeatable. Default: UTF-8.")
            .in(OptionGroup.NAMES);

    public static final Option<Boolean> LOOSE_TEXT = Option.flag(
                    "loose-text", "Take text such as 20260131 and 2026-1-31 for a date, and 1.0 for a whole number.")
            .in(OptionGroup.NAMES);
    public static final Option<ZoneId> LOCAL_ZONE = Option.one(
                    "local-zone",
                    "ZONE",
                    Parsers::zone,
                    "Times without a zone count as in this one. The job's SQL and the target's defaults run in it too, or on MySQL in the server's own. Default: all in UTC.")
            .in(OptionGroup.NAMES);

    /** Those that only a run of tables obeys. */
    public static final List<Option<?>> OF_TABLES = List.of(LOOSE_TEXT, LOCAL_ZONE);

    public static final List<Option<?>> ALL = List.of(
            TARGET_SCHEMA,
            MAP_DATABASE,
            MAP_SCHEMA,
            MAP_TABLE,
            MAP_COLUMN,
            CASE,
            EXCLUDE_COLUMN,
            TYPE_MAP,
            DATE_FORMAT,
            CHARSET);

    private MappingOptions() {}

    private static Option<NameRule> rule(String name, String description) {
        return Option.many(name, "FROM=TO", NameRule::parse, description + " Repeatable.");
    }

    public static ColumnFormats formats(Options options) {
        return ColumnFormats.parse(options.all(DATE_FORMAT), options.all(CHARSET))
                .inZone(localZone(options))
                .loose(options.isOn(LOOSE_TEXT));
    }

    public static @Nullable ZoneId localZone(Options options) {
        return options.get(LOCAL_ZONE).orElse(null);
    }

    public static LetterCase letterCase(Options options) {
        return options.value(CASE);
    }
}
