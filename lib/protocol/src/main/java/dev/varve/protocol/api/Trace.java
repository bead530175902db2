package dev.varve.protocol.api;

import java.time.Instant;
import java.util.List;

/**
 * How a job has gone over time: the steps that it took or, for a stream, its rate of events.
 *
 * @param rate the events that a stream loaded in each minute of the last hour, the present minute last
 */
public record Trace(List<Step> steps, List<Long> rate) {
    public record Step(String name, Instant startedAt) {}
}
