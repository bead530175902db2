package dev.varve.modelservice.monitoring;

import com.google.common.collect.Maps;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.platform.health.ProblemCheck;
import dev.varve.protocol.message.JobState;
import io.smallrye.health.api.Wellness;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import org.eclipse.microprofile.health.HealthCheck;

/**
 * The wellness checks, which report what keeps data from arriving. They don't affect readiness, since users need the
 * API to mend such problems. A cause may quote rows, so a check only says where to read it.
 */
@Singleton
class PipelineHealth {
    /** Work that has not started by then has no worker, or too few. */
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    @Produces
    @Singleton
    @Wellness
    HealthCheck streams(PipelineStatus status) {
        return new ProblemCheck(
                "streams",
                () -> status.streams().stream()
                        .filter(stream -> !stream.state().equals("running") || stream.lacksTopic())
                        .collect(Collectors.toMap(
                                stream -> stream.entity() + "/" + stream.importName(),
                                stream -> (stream.lacksTopic() ? "lacks its topic" : stream.state())
                                        + why(stream.job()))));
    }

    @Produces
    @Singleton
    @Wellness
    HealthCheck captures(StreamStatusStore statuses) {
        return new ProblemCheck(
                "captures",
                () -> statuses.captures().entrySet().stream()
                        .filter(capture -> capture.getValue().failed())
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                capture -> "failed; `varve jobs` and the import worker's log say why")));
    }

    @Produces
    @Singleton
    @Wellness
    HealthCheck jobs(PipelineStatus status) {
        return new ProblemCheck(
                "jobs",
                () -> status.openJobs().stream()
                        .filter(job -> job.state() == JobState.WAITING
                                || (job.state() == JobState.QUEUED
                                        && job.createdAt().plus(PATIENCE).isBefore(Instant.now())))
                        .collect(Collectors.toMap(
                                job -> "job " + job.id(),
                                job -> job.state() == JobState.WAITING
                                        ? "waiting" + why(job.id())
                                        : "queued for long; is an import worker up?")));
    }

    @Produces
    @Singleton
    @Wellness
    HealthCheck loads(PipelineStatus status) {
        return new ProblemCheck(
                "loads",
                () -> Maps.toMap(
                        status.behindWithLoads(PATIENCE),
                        entity -> "staged long ago and not loaded; see `varve jobs`, and that a load service is up"));
    }

    private static String why(long job) {
        return "; `varve jobs " + job + "` says why";
    }
}
