package dev.varve.protocol.api;

import dev.varve.model.Keywords;
import dev.varve.protocol.message.JobState;
import org.jspecify.annotations.Nullable;

/** Which jobs a list shows. A null component matches every job; {@code open} leaves out the jobs that have ended. */
public record JobFilter(
        @Nullable String entity,
        Job.@Nullable Kind kind,
        @Nullable JobState state,
        boolean open) {
    public static JobFilter of(@Nullable String entity, @Nullable String kind, @Nullable String state, boolean open) {
        return new JobFilter(
                entity,
                kind == null ? null : Keywords.choice("kind", kind, Job.Kind.class),
                state == null ? null : Keywords.choice("state", state, JobState.class),
                open);
    }

    /** Whether it asks for queued, running or waiting jobs. */
    public boolean liveState() {
        return state != null && !state.ended();
    }
}
