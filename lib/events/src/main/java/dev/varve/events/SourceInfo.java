package dev.varve.events;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.model.value.ValueText;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a Debezium event's {@code source} block says besides its time and position.
 *
 * @param commitNumber the sequence number of a change's MariaDB GTID, else 0
 */
public record SourceInfo(TableName table, Snapshot snapshot, long commitNumber) {
    public static final SourceInfo NONE = new SourceInfo(TableName.NONE, Snapshot.NO, 0);

    private static final Pattern MARIADB_GTID = Pattern.compile("\\d+-\\d+-(\\d{1,18})");
    private static final long SECOND = TimeUnit.SECONDS.toMicros(1);

    /** An event's place in a snapshot of its table. The only row of a table is marked as the last. */
    public enum Snapshot {
        /** A change. */
        NO,
        /** A read of an incremental snapshot, which marks neither its start nor its end. */
        INCREMENTAL,
        FIRST,
        MIDDLE,
        LAST,
        /** The last read of the snapshot's last table, which is the only end that Debezium 1 marks. */
        LAST_OF_ALL,
        /** A read that lost its marker, as in flattening. */
        UNMARKED
    }

    static SourceInfo of(Envelope envelope) {
        JsonNode source = envelope.source();
        String table = text(source, "table");
        Matcher gtid = source.hasNonNull("gtid") && !envelope.op().equals("r")
                ? MARIADB_GTID.matcher(text(source, "gtid"))
                : null;
        return new SourceInfo(
                table.isEmpty() ? TableName.NONE : new TableName(text(source, "db"), text(source, "schema"), table),
                snapshot(text(source, "snapshot"), envelope.op()),
                gtid != null && gtid.matches() ? Long.parseLong(gtid.group(1)) : 0);
    }

    /**
     * Gives a commit a time of its own. MariaDB logs whole seconds, so all commits of one second would make one version.
     * The last six digits of the commit's number therefore become its microseconds, which needs no state. Where they wrap around within a second, the
     * fold treats that as a clock that steps back.
     */
    public long apartFromOtherCommits(long micros) {
        return micros % SECOND == 0 ? micros + commitNumber % SECOND : micros;
    }

    private static Snapshot snapshot(String marker, String op) {
        if (op.equals("d") || op.equals("t")) {
            return Snapshot.NO;
        }
        return switch (marker) {
            case "first", "first_in_data_collection" -> Snapshot.FIRST;
            case "true" -> Snapshot.MIDDLE;
            case "last_in_data_collection" -> Snapshot.LAST;
            case "last" -> Snapshot.LAST_OF_ALL;
            case "incremental" -> Snapshot.INCREMENTAL;
            case "" -> op.equals("r") ? Snapshot.UNMARKED : Snapshot.NO;
            default -> Snapshot.NO;
        };
    }

    private static String text(JsonNode source, String field) {
        return ValueText.storable(source.path(field).asText(""));
    }
}
