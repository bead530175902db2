package dev.varve.modelservice.workers;

import dev.varve.protocol.api.Job;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a stream is getting on, as its import worker last wrote.
 *
 * @param job the stream's lasting job
 * @param state {@code running}, {@code waiting}, {@code paused} or {@code stopped}
 * @param lag the events that it has yet to read, or the changes of the entities that it reads; null while that is unknown
 * @param lastBatch the last batch that it has staged
 * @param skipped the events that it left out because they belong to other tables
 */
public record StreamStatus(
        long job,
        String state,
        @Nullable String detail,
        @Nullable Long lag,
        long lastBatch,
        long skipped) {

    public boolean running() {
        return state.equals("running");
    }

    public boolean waiting() {
        return state.equals("waiting");
    }

    public boolean paused() {
        return state.equals("paused");
    }

    public boolean stopped() {
        return state.equals("stopped");
    }

    public Job.@Nullable Halt halt() {
        return paused() ? Job.Halt.PAUSED : stopped() ? Job.Halt.STOPPED : null;
    }

    /** What users are told about the state, such as "paused: by a rule". Null if it runs and there is nothing to add. */
    public @Nullable String reason() {
        if (detail == null || detail.isEmpty()) {
            return running() ? null : state;
        }
        return paused() || stopped() ? state + ": " + detail : detail;
    }

    /** A running stream gets no events while its capture fails or starts, so it shows what the capture is doing. */
    StreamStatus fedBy(CaptureStatus capture) {
        if (!running()) {
            return this;
        }
        return switch (capture.state()) {
            case "failed" -> with("waiting", "the capture failed: " + capture.detail());
            case "starting" -> with(state, "the capture is starting");
            case "snapshot" -> with(state, "taking a snapshot");
            default -> this;
        };
    }

    /** For an import that reads entities, given their last changes. */
    StreamStatus at(@Nullable ReadingPosition position, Map<Integer, Long> lastChanges) {
        Long behind = position == null ? null : position.behind(lastChanges);
        StreamStatus counted = new StreamStatus(job, state, detail, behind, lastBatch, skipped);
        if (reason() != null) {
            return counted;
        }
        if (position != null && position.heldUp()) {
            return counted.with("waiting", ReadingPosition.HELD_UP);
        }
        return behind == null ? counted.with(state, "reading its inputs") : counted;
    }

    private StreamStatus with(String newState, String newDetail) {
        return new StreamStatus(job, newState, newDetail, lag, lastBatch, skipped);
    }
}
