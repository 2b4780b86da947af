package dev.landfall.connectors;

import dev.landfall.contract.ChangeSourceContract;
import dev.landfall.contract.memory.SampleTable;
import java.sql.SQLException;
import java.util.Map;

/** The contract for a database's change log. */
abstract class CaptureContract extends ChangeSourceContract {
    private final SqlRows rows;

    CaptureContract(SqlRows rows) {
        this.rows = rows;
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", source, "table", table, "name", table, "follow", "true");
    }

    @Override
    protected void create(String source, SampleTable table) throws SQLException {
        rows.seed(source, table.with());
    }

    @Override
    protected void send(String source, SampleTable table) throws SQLException {
        rows.seed(source, table);
    }

    @Override
    protected void change(String source, String table, int renamed, String name, int deleted) throws SQLException {
        rows.execute(
                source,
                "update %s set name = '%s' where id = %s".formatted(table, name, renamed),
                "delete from %s where id = %s".formatted(table, deleted));
    }
}
