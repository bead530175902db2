package dev.varve.modelservice.console.queue;

import dev.varve.modelservice.console.DisplayFormats;
import dev.varve.modelservice.inspect.RejectedRows;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.MirrorReport;
import dev.varve.protocol.api.Trace;
import dev.varve.protocol.message.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the page of a job shows: its steps, its chart or its mirror, and which actions it offers.
 *
 * @param hasEntity whether the job has an entity, and that still exists
 * @param captured whether it is the stream of an import from a captured database
 * @param inputs the slugs of the entities that it reads, if it is such a stream
 * @param lostEvents whether it is a stream that has stopped because events were lost
 * @param cancelObstacle why the visitor can't cancel the job; null if they can
 * @param mirror the mirror whose open job it is
 */
public record JobPage(
        Job job,
        Trace trace,
        boolean hasEntity,
        boolean captured,
        List<String> inputs,
        boolean lostEvents,
        @Nullable String cancelObstacle,
        RejectedRows.Kinds rows,
        @Nullable MirrorReport mirror) {
    public record Step(String name, String took, boolean current) {}

    public boolean stream() {
        return job.kind() == Job.Kind.STREAM;
    }

    public String unit() {
        return unitOf(inputs);
    }

    /** What the chart of a stream with those inputs counts. */
    static String unitOf(List<String> inputs) {
        return inputs.isEmpty() ? "event" : "row";
    }

    public RateChart chart() {
        return RateChart.of(trace.rate());
    }

    /** A step lasts until the next one starts. */
    public List<Step> steps() {
        List<Trace.Step> starts = new ArrayList<>(List.of(new Trace.Step(
                trace.steps().isEmpty() && job.state() != JobState.QUEUED ? "queued and run" : "queued",
                job.createdAt())));
        starts.addAll(trace.steps());
        List<Step> steps = new ArrayList<>();
        for (int i = 0; i < starts.size(); i++) {
            boolean last = i == starts.size() - 1;
            Instant end = last
                    ? Objects.requireNonNullElseGet(job.endedAt(), Instant::now)
                    : starts.get(i + 1).startedAt();
            steps.add(new Step(
                    starts.get(i).name(),
                    DisplayFormats.span(Duration.between(starts.get(i).startedAt(), end)),
                    last && !job.state().ended()));
        }
        return steps;
    }

    public boolean cancellable() {
        return cancelObstacle == null;
    }

    /** Whether the job is one that ends by itself, and has yet to. */
    public boolean underWay() {
        return !job.state().ended() && !job.kind().lasts();
    }

    public boolean undoable() {
        return hasEntity
                && job.kind().undoable()
                && !correctsErasedKey()
                && job.state() == JobState.SUCCEEDED
                && !job.dryRun();
    }

    /** Its upload is gone, so trying again means sending the file again. */
    public boolean repeatable() {
        return hasEntity && job.kind() == Job.Kind.LOAD && job.state().ended() && !undoable();
    }

    private boolean correctsErasedKey() {
        return job.kind() == Job.Kind.CORRECT && job.correction() == null;
    }

    public boolean streaming() {
        return stream() && !job.state().ended();
    }

    public boolean resync() {
        return job.kind() == Job.Kind.RESYNC;
    }

    /** A captured table's stream offers a resync, and a resync that has ended offers another. */
    public boolean resyncable() {
        return captured || (hasEntity && resync() && job.state().ended());
    }
}
