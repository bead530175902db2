package dev.varve.importworker.capture.source;

import com.google.common.collect.Maps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A point between two transactions in a database's log. Debezium's own offsets can lie within a transaction, where
 * several events share one, so resuming after such an offset could skip events. It is stored as JSON.
 *
 * @param log identifies the log. It differs on another server, and on the same one after it was set up anew.
 * @param slot the replication slot that keeps a PostgreSQL log from here on
 * @param offset in the form from which Debezium resumes
 */
public record LogPosition(String log, @Nullable String slot, Map<String, Object> offset) {
    public LogPosition {
        // JSON forgets whether a number was a long.
        offset = Map.copyOf(Maps.transformValues(
                offset, value -> value instanceof Integer number ? (Object) number.longValue() : value));
    }

    public LogPosition at(Map<String, Object> next) {
        return new LogPosition(log, slot, next);
    }
}
