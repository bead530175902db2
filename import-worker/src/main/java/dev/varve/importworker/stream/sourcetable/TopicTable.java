package dev.varve.importworker.stream.sourcetable;

import dev.varve.events.TableName;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.stream.event.DatedEvent;
import org.jspecify.annotations.Nullable;

/**
 * A source table that an import has met in one of its topics.
 *
 * @param name unnamed for events that name no table
 * @param wasRead whether the import has taken in any of its events
 * @param firstRead whether it is the first table that the import read from the topic
 * @param firstChange the source's time of its earliest event that is not a snapshot's read
 */
public record TopicTable(
        String topic,
        TableName name,
        boolean wasRead,
        boolean firstRead,
        @Nullable Long firstChange) {
    /** What stands for the table in an {@link Origin}. */
    public long id() {
        if (!name.isNamed()) {
            return Origin.UNKNOWN_TABLE;
        }
        return firstRead ? DatedEvent.FIRST_TABLE : name.digest();
    }
}
