package dev.landfall.reader.generic;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.jdbc.generic.DriverLogin;

/** A read of the rows that a {@link DriverCursorPlanner} has chosen. */
final class DriverCursorScan extends DriverScan {
    private final String position;
    private final CursorRange range;

    DriverCursorScan(DriverLogin login, DriverRows rows, TableSchema schema, String position, CursorRange range) {
        super(login, rows, schema);
        this.position = position;
        this.range = range;
    }

    @Override
    public String position() {
        return position;
    }

    @Override
    public CursorRange range() {
        return range;
    }
}
