package dev.landfall.writer.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the errors that a row's own values cause from all others. */
final class RowErrors {
    static final int NO_DEFAULT = 1364;

    /** Bad data, a broken constraint, or a trigger's refusal. */
    private static final Pattern STATES = Pattern.compile("2[23]...|45...");

    /**
     * Under other states: a row too large, a value cut, bad text, no partition, a trigger's SIGNAL, another SRID, a value
     * unfit for a functional or multi-valued index, a failed check.
     */
    private static final Set<Integer> CODES =
            Set.of(1118, 1265, 1300, 1366, 1526, 1644, 3643, 3751, 3819, 3905, 3906, 4025);

    private static final Set<Integer> FOREIGN_KEY = Set.of(1216, 1217, 1451, 1452);
    private static final Pattern ROW = Pattern.compile(" at row (\\d{1,9})\\.?$");

    private RowErrors() {}

    static boolean isCausedByRow(LandfallException failure) {
        return failure.getCause() instanceof SQLException error
                && (CODES.contains(error.getErrorCode())
                        || STATES.matcher(String.valueOf(error.getSQLState())).matches());
    }

    static boolean isForeignKey(LandfallException failure) {
        return FOREIGN_KEY.contains(MySqlDialect.errorCode(failure));
    }

    static String message(LandfallException failure) {
        return failure.getCause() instanceof SQLException error
                ? MySqlDialect.INSTANCE.describe(error).replaceFirst("^Data truncation: ", "")
                : failure.getMessage();
    }

    static String reason(LandfallException failure) {
        return reason(message(failure));
    }

    /** The message without the staging table and the row's number there. */
    static String reason(String message) {
        return Dialect.sentence(ROW.matcher(message)
                .replaceFirst("")
                .replaceAll("( for )?`[^`]*`\\.`_landfall_(stage|new)_\\d+`\\.?|_landfall_(stage|new)_\\d+\\.", ""));
    }

    /** Which of a statement's rows the server blames, from 0. */
    static @Nullable Integer row(String message) {
        Matcher row = ROW.matcher(message);
        return row.find() ? Integer.valueOf(Math.max(Integer.parseInt(row.group(1)) - 1, 0)) : null;
    }

    /** The index of the column that a reason blames, or -1. */
    static int column(String reason, TableSchema staged) {
        List<String> names = staged.columnNames();
        return IntStream.range(0, names.size())
                .filter(i -> Pattern.compile("([Cc]olumn |CONSTRAINT |FOREIGN KEY \\()(`[^`]*`\\.)*['`]"
                                + Pattern.quote(names.get(i)) + "['`](?!\\.`)")
                        .matcher(reason)
                        .find())
                .findFirst()
                .orElse(-1);
    }
}
