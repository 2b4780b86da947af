package dev.landfall.connector.source;

import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The time zone in which a database evaluates the user's SQL and views.
 *
 * @param named the job's zone, or null for the zone that the database gives to its own command-line client
 * @param local whether the whole job works in local time, as a DataX job does. MySQL then uses the server's zone
 */
public record SqlZone(@Nullable ZoneId named, boolean local) {
    public static final SqlZone SOURCES_OWN = new SqlZone(null, false);
    public static final SqlZone UTC = new SqlZone(ZoneOffset.UTC, false);
}
