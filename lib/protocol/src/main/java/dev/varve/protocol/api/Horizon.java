package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.varve.protocol.message.Query;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code varve wait} waits for. Each component is fixed once, when the goal before it is reached, so the wait
 * ends even while events keep coming. The client sends it back with each request, so any replica can go on with the
 * wait.
 *
 * @param lastJob the newest job at the first request
 * @param marks by source, the position in a captured database's log that its capture must reach
 * @param ends the offsets that the streams must reach; null until the captures have reached their marks
 * @param batches by a stream's job, the batch that must be loaded; null until the streams have reached the ends
 * @param readings by the job of an import that reads entities, its goal; missing until its inputs are loaded
 * @param flush the number of the flush that the mirrors must answer; null until all is loaded, and without mirrors
 * @param problems what was found on the way that can't be loaded until a user acts
 */
public record Horizon(
        long lastJob,
        Map<String, String> marks,
        @Nullable List<Query.End> ends,
        @Nullable Map<Long, Long> batches,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Map<Long, Reading> readings,
        @Nullable Long flush,
        List<String> problems) {
    public Horizon {
        marks = Map.copyOf(marks);
        readings = Map.copyOf(readings);
        problems = List.copyOf(problems);
    }

    /**
     * The goal of one import that reads entities.
     *
     * @param changes by the id of each input, the change that the import must stage, under at least that model version
     * @param batch the batch that must then be loaded; null until it is known, and 0 once nothing is left to wait for
     * @param problem why the import can't get there until a user acts
     */
    public record Reading(
            int modelVersion,
            Map<Integer, Long> changes,
            @Nullable Long batch,
            @Nullable String problem) {
        public Reading {
            changes = Map.copyOf(changes);
        }

        public Reading endingWith(long lastBatch, @Nullable String halt) {
            return new Reading(modelVersion, changes, lastBatch, halt);
        }
    }
}
