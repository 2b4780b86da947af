package dev.landfall.reader.generic;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.CursorScan;
import dev.landfall.jdbc.generic.DriverLogin;

/** A read of the rows that a {@link DriverCursorPlanner} has chosen. */
final class DriverCursorScan extends DriverScan implements CursorScan {
    private final String position;

    DriverCursorScan(DriverLogin login, DriverRows rows, TableSchema schema, String position) {
        super(login, rows, schema);
        this.position = position;
    }

    @Override
    public String position() {
        return position;
    }

    @Override
    public long purge() {
        throw LandfallException.usage(
                "A jdbc: source is only ever read, so %s cannot be purged.".formatted(schema().path()));
    }
}
