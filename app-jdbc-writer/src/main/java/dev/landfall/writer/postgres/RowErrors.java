package dev.landfall.writer.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Tells the errors that a row's own values cause from all others. */
final class RowErrors {
    /** Bad data, a broken constraint, a value too large or too deep, or a trigger's refusal. */
    private static final Pattern STATES = Pattern.compile("2[23]...|5400[01]|P0001");

    private RowErrors() {}

    /** The server's message, if a row caused it. */
    static @Nullable ServerErrorMessage of(Throwable failure) {
        ServerErrorMessage error = PostgresDialect.serverMessage(failure);
        return error != null
                        && STATES.matcher(String.valueOf(error.getSQLState())).matches()
                ? error
                : null;
    }

    static String reason(ServerErrorMessage error) {
        String detail = error.getDetail();
        String message =
                String.valueOf(error.getMessage()).replaceAll(" (of|for) relation \"_landfall_stage_\\d+\"", "");
        // A reject has its row already.
        return Dialect.sentence(message)
                + (detail == null || detail.startsWith("Failing row") ? "" : " " + Dialect.sentence(detail));
    }

    /** The index of the column that the server blames, or -1. */
    static int column(ServerErrorMessage error, TableSchema written) {
        List<String> names = written.columnNames();
        String detail = requireNonNullElse(error.getDetail(), "");
        return IntStream.range(0, names.size())
                .filter(i -> names.get(i).equals(error.getColumn()) || detail.contains(" (" + names.get(i) + ")=("))
                .findFirst()
                .orElse(-1);
    }
}
