package dev.landfall.writer.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.BulkLoad;
import dev.landfall.writer.PublishRejects;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ServerErrorMessage;

/** COPY into a staging table, each attempt under a savepoint. */
final class CopyLoad implements BulkLoad {
    /** Only an English server is understood; without the hint, bad rows are found by halving. */
    private static final Pattern PLACE = Pattern.compile("COPY _landfall_stage_\\d+, line (\\d+)(?:, column (.*))?");

    private static final String CHECK_VIOLATION = "23514";

    private final Session session;
    private final StagingTable stage;
    private final TableSchema written;
    private final CopyFormat format;
    private final String statement;
    private @Nullable CopyIn copy;
    private @Nullable CheckFilter checkFilter;
    private boolean metCheck;
    private boolean hasSavepoint;
    private boolean atSavepoint;
    private long sent;
    private List<Integer> setAside = List.of();

    CopyLoad(Session session, StagingTable stage, TableSchema written, int split) {
        this.session = session;
        this.stage = stage;
        this.written = written;
        Long firstPosition = stage.keepsPositions() ? (long) split << PublishRejects.ROW_BITS : null;
        this.format = CopyFormat.of(written, firstPosition);
        this.statement = "copy " + stage.name() + " (" + PostgresDialect.INSTANCE.quoteAll(written.columnNames())
                + (stage.keepsPositions() ? ", " + StagingTable.POSITION : "") + ") from stdin (format " + format.name()
                + ")";
    }

    @Override
    public void begin() {
        // Rejects may have been stored since the last attempt, and must not be rolled back with this one.
        atSavepoint = false;
        begin(checkFilter == null ? statement : statement + " where " + checkFilter.condition());
    }

    @Override
    public void beginAlone() {
        begin(statement);
    }

    private void begin(String sql) {
        if (!atSavepoint) {
            session.execute((hasSavepoint ? "release attempt; " : "") + "savepoint attempt");
        }
        hasSavepoint = true;
        atSavepoint = false;
        sent = 0;
        try {
            copy = session.connection().unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            format.begin(copy);
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    @Override
    public void send(RowBatch batch, int from, int to) {
        try {
            format.write(requireNonNull(copy), batch, from, to);
            sent += to - from;
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    @Override
    public @Nullable Refusal end() {
        try {
            format.end(requireNonNull(copy));
            long missing = sent - copy.endCopy();
            setAside = missing == 0 || checkFilter == null ? List.of() : checkFilter.take();
            if (setAside.size() != missing) {
                throw LandfallException.failed(
                        "The target has passed over " + missing + " rows without refusing them.");
            }
            return null;
        } catch (SQLException e) {
            ServerErrorMessage error = RowErrors.of(e);
            if (error == null) {
                throw session.database().failure(e);
            }
            session.execute("rollback to attempt");
            atSavepoint = true;
            if (!metCheck && CHECK_VIOLATION.equals(error.getSQLState())) {
                metCheck = true;
                atSavepoint = false;
                checkFilter = CheckFilter.install(session, stage);
            }
            Matcher place = PLACE.matcher(requireNonNullElse(error.getWhere(), ""));
            if (!place.find()) {
                return new Refusal(null, RowErrors.column(error, written), RowErrors.reason(error));
            }
            int column = place.group(2) == null ? RowErrors.column(error, written) : columnNamed(place.group(2));
            return new Refusal(Integer.parseInt(place.group(1)) - 1, column, RowErrors.reason(error));
        }
    }

    @Override
    public List<Integer> setAside() {
        return setAside;
    }

    /** In the text format the name is followed by the value. */
    private int columnNamed(String text) {
        List<String> names = written.columnNames();
        return IntStream.range(0, names.size())
                .filter(i -> text.equals(names.get(i)) || text.startsWith(names.get(i) + ": "))
                .findFirst()
                .orElse(-1);
    }

    /** The server speaks of a NUL as bad encoding, and in the text format names no column. */
    @Override
    public Reject reject(RowBatch batch, int row, Refusal refusal) {
        List<@Nullable String> values = batch.texts(row);
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            if (value != null && value.indexOf(0) >= 0) {
                refusal = new Refusal(row, i, "The text has a NUL character, which PostgreSQL cannot store.");
                break;
            }
        }
        return BulkLoad.super.reject(batch, row, refusal);
    }
}
