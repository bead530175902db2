package dev.varve.importworker.capture.mysql;

import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceDatabase.ShortRetention;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks a MySQL or MariaDB server how long it keeps its binary log, which is how long Varve may be down. */
record BinlogRetention(SourceConnection server) {
    private static final Duration ADVISED = Duration.ofDays(1);
    private static final String RDS_SETTING = "binlog retention hours";
    private static final String RDS_REMEDY = "CALL mysql.rds_set_configuration('" + RDS_SETTING + "', 168);";

    /** No such database, table or procedure, or no access to it. */
    private static final Set<Integer> CANNOT_ASK = Set.of(1044, 1049, 1142, 1143, 1146, 1305, 1370);

    Optional<ShortRetention> check() throws SQLException {
        Map<String, String> variables = server.pairs("""
                        SHOW GLOBAL VARIABLES WHERE variable_name IN
                            ('basedir', 'aurora_version', 'binlog_expire_logs_seconds', 'expire_logs_days')""");
        Optional<String> rdsHours = rdsHours();
        if (rdsHours.isPresent()) {
            return onRds(rdsHours.get());
        }
        if (variables.containsKey("aurora_version")
                || variables.getOrDefault("basedir", "").startsWith("/rdsdbbin")) {
            return Optional.of(new ShortRetention(
                    "By default RDS purges its binary log at once, and this user may not ask whether it does here."
                            + " Unless that is done already, run " + RDS_REMEDY,
                    false));
        }
        return expiry(variables);
    }

    private static Optional<ShortRetention> onRds(String hours) {
        if (hours.isEmpty() || hours.equals("0")) {
            return Optional.of(new ShortRetention(
                    "RDS purges this server's binary log at once, so changes are lost whenever Varve pauses. Run "
                            + RDS_REMEDY,
                    true));
        }
        return shorterThanAdvised(Duration.ofHours(Long.parseLong(hours)), RDS_REMEDY);
    }

    /** Zero means for ever. Older servers count in days. */
    private static Optional<ShortRetention> expiry(Map<String, String> variables) {
        long seconds = Long.parseLong(variables.getOrDefault("binlog_expire_logs_seconds", "0"));
        if (seconds == 0) {
            seconds = new BigDecimal(variables.getOrDefault("expire_logs_days", "0"))
                    .multiply(BigDecimal.valueOf(Duration.ofDays(1).toSeconds()))
                    .longValue();
        }
        String setting = variables.containsKey("binlog_expire_logs_seconds")
                ? "binlog_expire_logs_seconds = 604800"
                : "expire_logs_days = 7";
        return seconds == 0
                ? Optional.empty()
                : shorterThanAdvised(
                        Duration.ofSeconds(seconds),
                        "SET GLOBAL " + setting + "; and put that in its configuration too.");
    }

    private static Optional<ShortRetention> shorterThanAdvised(Duration kept, String remedy) {
        return kept.compareTo(ADVISED) >= 0
                ? Optional.empty()
                : Optional.of(new ShortRetention(
                        "The server keeps its binary log for %s seconds, so changes are lost if Varve is down for longer. Run %s"
                                .formatted(kept.toSeconds(), remedy),
                        false));
    }

    /**
     * Amazon RDS's retention in hours; an empty text for NULL, its default. The user may be allowed only one of the two
     * queries.
     */
    private Optional<String> rdsHours() throws SQLException {
        for (String question :
                List.of("SELECT name, value FROM mysql.rds_configuration", "CALL mysql.rds_show_configuration()")) {
            try {
                return Optional.ofNullable(server.pairs(question).get(RDS_SETTING));
            } catch (SQLException e) {
                if (!CANNOT_ASK.contains(e.getErrorCode())) {
                    throw e;
                }
            }
        }
        return Optional.empty();
    }
}
