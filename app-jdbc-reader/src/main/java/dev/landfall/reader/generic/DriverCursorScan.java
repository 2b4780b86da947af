package dev.landfall.reader.generic;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.generic.DriverLogin;

/** A read of the rows that a {@link DriverCursorPlanner} has chosen. */
final class DriverCursorScan extends DriverScan {
    private final String position;

    DriverCursorScan(DriverLogin login, DriverRows rows, TableSchema schema, String position) {
        super(login, rows, schema);
        this.position = position;
    }

    @Override
    public String position() {
        return position;
    }
}
