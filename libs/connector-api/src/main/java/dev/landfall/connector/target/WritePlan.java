package dev.landfall.connector.target;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SqlZone;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a load is published.
 *
 * @param before statements to run once the table exists and fits, before its rows change, in the same transaction
 * @param after statements to run after its rows have changed, in the same transaction
 * @param within a condition in the target's SQL; a replayed row that does not meet it is a reject
 * @param superseded the files whose earlier rows and rejects go first, as {@link ControlColumns#SOURCE_FILE} names them
 * @param allowRowSecurity whether to work with the rows that the table's policies show, instead of failing if they hide any
 * @param omitted the columns of the table's model that these rows leave out, and that the source still has
 * @param origin tells the source table from every other, for a target whose tables are {@link Target#isWrittenWhole written whole}
 */
public record WritePlan(
        Write write,
        List<String> before,
        List<String> after,
        @Nullable String within,
        List<String> superseded,
        OnDuplicate onDuplicate,
        @Nullable SqlZone zone,
        boolean allowRowSecurity,
        List<Column> omitted,
        @Nullable String origin) {
    /** Why a row that is not {@link #within} is a reject. */
    public static final String OUTSIDE =
            "The row lies outside its load's slice, or in one that has been replaced since.";

    /** Stands for the table's quoted name in those statements. */
    public static final String TABLE = "@table";

    private static final Pattern TABLE_WORD = Pattern.compile("(?<![\\w@])" + TABLE + "(?![\\w.])");

    public WritePlan(Write write, List<String> before, List<String> after) {
        this(write, before, after, null);
    }

    public WritePlan(Write write, List<String> before, List<String> after, @Nullable String within) {
        this(write, before, after, within, List.of(), OnDuplicate.REJECT, null, false, List.of(), null);
    }

    public WritePlan superseding(List<String> files) {
        return new WritePlan(write, before, after, within, files, onDuplicate, zone, allowRowSecurity, omitted, origin);
    }

    public WritePlan settling(OnDuplicate rule) {
        return new WritePlan(write, before, after, within, superseded, rule, zone, allowRowSecurity, omitted, origin);
    }

    /** This plan, with its statements and the table's defaults in a zone that has a name. Null stands for UTC. */
    public WritePlan inZone(@Nullable SqlZone other) {
        return new WritePlan(
                write, before, after, within, superseded, onDuplicate, other, allowRowSecurity, omitted, origin);
    }

    public WritePlan allowingRowSecurity(boolean allowed) {
        return new WritePlan(write, before, after, within, superseded, onDuplicate, zone, allowed, omitted, origin);
    }

    public WritePlan omitting(List<Column> columns) {
        return new WritePlan(
                write, before, after, within, superseded, onDuplicate, zone, allowRowSecurity, columns, origin);
    }

    /** This plan, for the rows of a table of the source that has this identity. */
    public WritePlan from(String server, TablePath table) {
        String digest = Digest.of(server + "\n" + table);
        return new WritePlan(
                write, before, after, within, superseded, onDuplicate, zone, allowRowSecurity, omitted, digest);
    }

    public static WritePlan of(Write write) {
        return new WritePlan(write, List.of(), List.of());
    }

    public static boolean namesTable(String statement) {
        return TABLE_WORD.matcher(statement).find();
    }

    public static String on(String quotedTable, String statement) {
        return TABLE_WORD.matcher(statement).replaceAll(Matcher.quoteReplacement(quotedTable));
    }

    /** Whether it writes in this way, with nothing done to the table first and no rule for the rows but the table's own. */
    public boolean isJust(Write way) {
        return write.equals(way)
                && before.isEmpty()
                && within == null
                && superseded.isEmpty()
                && onDuplicate == OnDuplicate.REJECT;
    }

    /** What a target must be able to do for this plan. */
    public Set<TargetCapabilities.WriteMode> modes() {
        Set<TargetCapabilities.WriteMode> modes = EnumSet.of(write.mode());
        if (!superseded.isEmpty()) {
            modes.add(TargetCapabilities.WriteMode.SUPERSEDE_FILES);
        }
        return modes;
    }

    public boolean replacesAll() {
        return write.equals(Write.Replace.ALL);
    }
}
