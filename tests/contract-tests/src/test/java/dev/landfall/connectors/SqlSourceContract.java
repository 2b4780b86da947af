package dev.landfall.connectors;

import dev.landfall.connector.schema.DataType;
import dev.landfall.contract.SourceContract;
import dev.landfall.contract.memory.SampleTable;
import java.sql.SQLException;

/** The contract for a database whose tables are seeded with plain JDBC. */
abstract class SqlSourceContract extends SourceContract {
    private final SqlRows rows;

    SqlSourceContract(SqlRows rows) {
        this.rows = rows;
    }

    @Override
    protected void seed(String source, SampleTable table) throws SQLException {
        rows.seed(source, table);
    }

    @Override
    protected boolean canHold(DataType type, String value) {
        return rows.canHold(type, value);
    }
}
