package dev.landfall.reader.generic;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.CursorRead;
import dev.landfall.jdbc.generic.DriverLogin;

/** A read of the rows that a {@link DriverCursorPlanner} has chosen. */
final class DriverCursorRead extends DriverRead implements CursorRead {
    private final String position;

    DriverCursorRead(DriverLogin login, DriverRows rows, TableSchema schema, String position) {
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
