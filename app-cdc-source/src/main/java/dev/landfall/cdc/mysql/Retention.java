package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Finds out whether a server keeps its binary log for less than a day. */
final class Retention {
    private static final Duration ENOUGH = Duration.ofDays(1);

    /** This is also the most that RDS for MySQL allows. */
    private static final Duration ADVISED = Duration.ofDays(7);

    private static final String CONSEQUENCE = "after a longer stop every table must be copied afresh";
    private static final String RDS_SETTING = "binlog retention hours";
    private static final String RDS_PROCEDURE = "mysql.rds_show_configuration";
    private static final String RDS_REMEDY =
            "CALL mysql.rds_set_configuration('%s', %s);".formatted(RDS_SETTING, ADVISED.toHours());

    private Retention() {}

    /** @param settings the server's global variables */
    static Optional<String> warning(Session session, Map<String, String> settings, boolean mariadb) {
        if (isRds(session, settings)) {
            return ofRds(session);
        }
        double seconds = Math.max(
                Double.parseDouble(settings.getOrDefault("binlog_expire_logs_seconds", "0")),
                Double.parseDouble(settings.getOrDefault("expire_logs_days", "0"))
                        * Duration.ofDays(1).toSeconds());
        if (seconds == 0
                || seconds >= ENOUGH.toSeconds()
                || "OFF".equals(settings.get("binlog_expire_logs_auto_purge"))) {
            return Optional.empty();
        }
        return Optional.of(
                "The source keeps its log for only %s seconds, and %s. Run there: SET %s binlog_expire_logs_seconds = %s;"
                        .formatted(
                                Math.round(seconds), CONSEQUENCE, mariadb ? "GLOBAL" : "PERSIST", ADVISED.toSeconds()));
    }

    /** Any login sees the name that Amazon RDS and Aurora give their logs, but their procedure only with a grant. */
    private static boolean isRds(Session session, Map<String, String> settings) {
        return settings.getOrDefault("log_bin_basename", "").endsWith("/mysql-bin-changelog")
                || session.number(
                                "select count(*) from information_schema.routines where routine_schema = 'mysql' and routine_name = 'rds_show_configuration'")
                        > 0;
    }

    /** RDS purges the log by a setting of its own, whatever the server's variables say. */
    private static Optional<String> ofRds(Session session) {
        String hours;
        try {
            hours = session.map(
                            "call " + RDS_PROCEDURE + "()",
                            row -> row.getString("name"),
                            row -> requireNonNullElse(row.getString("value"), ""))
                    .getOrDefault(RDS_SETTING, "");
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            return Optional.of(
                    "This login may not read how long RDS keeps the source's log. By default it keeps none, and after a stop every table must be copied afresh. Run there: %s To have that checked, also run: GRANT EXECUTE ON PROCEDURE %s TO %s;"
                            .formatted(
                                    RDS_REMEDY,
                                    RDS_PROCEDURE,
                                    session.database().account()));
        }
        if (!hours.matches("\\d{1,9}")) {
            return Optional.of(
                    "RDS purges the source's log as soon as it can, so after a stop every table may have to be copied afresh. Run there: "
                            + RDS_REMEDY);
        }
        return Integer.parseInt(hours) >= ENOUGH.toHours()
                ? Optional.empty()
                : Optional.of("RDS keeps the source's log for only %s %s, and %s. Run there: %s"
                        .formatted(hours, hours.equals("1") ? "hour" : "hours", CONSEQUENCE, RDS_REMEDY));
    }
}
