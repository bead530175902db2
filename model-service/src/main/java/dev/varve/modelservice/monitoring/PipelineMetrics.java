package dev.varve.modelservice.monitoring;

import dev.varve.model.Entity;
import dev.varve.model.Keywords;
import dev.varve.model.Model;
import dev.varve.modelservice.mirror.MirrorProgressStore;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.TotalTable;
import dev.varve.modelservice.workers.OpenProblemStore;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.health.SharedProbe;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.message.JobState;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.CounterMetricFamily;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;

/**
 * Reads the pipeline's metrics from the database at each scrape. So they are the same on every replica and after a
 * restart, and those of a deleted entity are gone with it.
 */
@Singleton
class PipelineMetrics extends Collector implements Collector.Describable {
    private static final Logger LOG = Logger.getLogger(PipelineMetrics.class);
    private static final List<String> CAPTURE_STATES = List.of("starting", "snapshot", "streaming", "failed");

    private final SharedProbe<List<MetricFamilySamples>> reading = new SharedProbe<>(Duration.ofSeconds(5), this::read);
    private final ModelVersions models;
    private final PipelineStatus status;
    private final TotalTable totals;
    private final StreamStatusStore statuses;
    private final OpenProblemStore problems;
    private final MirrorProgressStore mirrors;

    PipelineMetrics(
            ModelVersions models,
            PipelineStatus status,
            TotalTable totals,
            StreamStatusStore statuses,
            OpenProblemStore problems,
            MirrorProgressStore mirrors) {
        this.models = models;
        this.status = status;
        this.totals = totals;
        this.statuses = statuses;
        this.problems = problems;
        this.mirrors = mirrors;
    }

    /** Quarkus would give Micrometer a registry that no one else can reach. */
    @Produces
    @Singleton
    static CollectorRegistry registry() {
        return new CollectorRegistry(true);
    }

    void start(@Observes StartupEvent event, CollectorRegistry registry) {
        registry.register(this);
    }

    /** Empty, since the registry would otherwise learn the metrics' names by a scrape while the service starts. */
    @Override
    public List<MetricFamilySamples> describe() {
        return List.of();
    }

    /**
     * If the database can't be read, the pipeline's metrics are left out rather than stale. The process's own still
     * appear.
     */
    @Override
    public List<MetricFamilySamples> collect() {
        List<MetricFamilySamples> families = new ArrayList<>();
        try {
            families.addAll(reading.ask());
        } catch (ExecutionException | TimeoutException e) {
            LOG.warnf("the metrics could not be read: %s", Failures.summary(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        MetricFamilies own = new MetricFamilies();
        own.gauge("varve_metrics_up", "Whether the pipeline's metrics could be read from the database")
                .addMetric(List.of(), families.isEmpty() ? 0 : 1);
        families.addAll(own.all());
        return families;
    }

    private List<MetricFamilySamples> read() {
        Model model = models.current();
        MetricFamilies families = new MetricFamilies();
        streams(families);
        captures(families);
        freshness(families, model);
        openProblems(families, model);
        totals(families, model);
        openJobs(families);
        MirrorMetrics.add(families, mirrors.read(model));
        return families.all();
    }

    private void streams(MetricFamilies families) {
        var states = families.gauge(
                "varve_stream_state", "1 for the state that a stream is in", "entity", "import", "state");
        var lags =
                families.gauge("varve_stream_lag_events", "Events that a stream has yet to read", "entity", "import");
        var readingLags = families.gauge(
                "varve_reading_lag_changes",
                "Changes of its inputs that an import which reads entities has yet to read",
                "entity",
                "import");
        for (PipelineStatus.Stream stream : status.streams()) {
            for (String state : PipelineStatus.STREAM_STATES) {
                states.addMetric(
                        List.of(stream.entity(), stream.importName(), state), state.equals(stream.state()) ? 1 : 0);
            }
            if (stream.lag() != null) {
                (stream.readsEntities() ? readingLags : lags)
                        .addMetric(
                                List.of(stream.entity(), stream.importName()),
                                stream.lag().doubleValue());
            }
        }
    }

    private void captures(MetricFamilies families) {
        var states = families.gauge("varve_capture_state", "1 for the state that a capture is in", "source", "state");
        var slots = families.gauge("varve_capture_slot_lag_bytes", "WAL that a capture's slot holds back", "source");
        statuses.captures().forEach((source, capture) -> {
            for (String state : CAPTURE_STATES) {
                states.addMetric(List.of(source, state), state.equals(capture.state()) ? 1 : 0);
            }
            if (capture.slotLag() != null) {
                slots.addMetric(List.of(source), capture.slotLag().doubleValue());
            }
        });
    }

    private void freshness(MetricFamilies families, Model model) {
        var ages = families.gauge(
                "varve_newest_change_age_seconds",
                "Time since the newest loaded change happened at its source",
                "entity");
        var lags = families.gauge(
                "varve_load_lag_seconds", "How long the oldest staged batch has waited to be loaded", "entity");
        Map<Integer, StreamStatusStore.Freshness> known = statuses.freshness();
        for (Entity entity : model.entities()) {
            StreamStatusStore.Freshness freshness = known.get(entity.id());
            if (freshness != null) {
                lags.addMetric(List.of(entity.slug()), freshness.loadLag());
                if (freshness.newestChangeAge() != null) {
                    ages.addMetric(List.of(entity.slug()), freshness.newestChangeAge());
                }
            }
        }
    }

    private void openProblems(MetricFamilies families, Model model) {
        var rejects = families.gauge("varve_rejects", "Rejected rows that are kept now", "entity");
        var unresolved = families.gauge(
                "varve_unresolved_references", "References that are -1 now, since their parent is unknown", "entity");
        Map<Integer, Long> rejectCounts = problems.rejectedByEntity();
        Map<Integer, Long> unresolvedCounts = problems.unresolvedByEntity();
        for (Entity entity : model.entities()) {
            List<String> label = List.of(entity.slug());
            rejects.addMetric(label, rejectCounts.getOrDefault(entity.id(), 0L).doubleValue());
            unresolved.addMetric(
                    label, unresolvedCounts.getOrDefault(entity.id(), 0L).doubleValue());
        }
    }

    private void totals(MetricFamilies families, Model model) {
        var read = families.counter("varve_rows_read_total", "Source rows and events that were read", "entity");
        var rejected =
                families.counter("varve_rows_rejected_total", "Source rows and events that were left out", "entity");
        var keys = families.counter("varve_keys_total", "Business keys that loads have written", "entity", "change");
        var written = families.counter("varve_rows_written_total", "Rows of the entity's table", "entity", "change");
        var loads = families.counter("varve_loads_total", "Loads that were committed", "entity");
        var seconds = families.counter("varve_load_seconds_total", "Time that those loads took", "entity");
        var ended =
                families.counter("varve_jobs_ended_total", "Jobs that have ended, but for dry runs", "entity", "state");
        Map<Integer, TotalTable.Total> known = totals.all();
        ends(ended, "", known.getOrDefault(TotalTable.NO_ENTITY, TotalTable.Total.ZERO));
        for (Entity entity : model.entities()) {
            TotalTable.Total total = known.getOrDefault(entity.id(), TotalTable.Total.ZERO);
            String slug = entity.slug();
            read.addMetric(List.of(slug), (double) total.read());
            rejected.addMetric(List.of(slug), (double) total.rejected());
            keys.addMetric(List.of(slug, "added"), (double) total.keysAdded());
            keys.addMetric(List.of(slug, "changed"), (double) total.keysChanged());
            keys.addMetric(List.of(slug, "deleted"), (double) total.keysDeleted());
            written.addMetric(List.of(slug, "inserted"), (double) total.inserted());
            written.addMetric(List.of(slug, "updated"), (double) total.updated());
            written.addMetric(List.of(slug, "removed"), (double) total.removed());
            loads.addMetric(List.of(slug), (double) total.loads());
            seconds.addMetric(List.of(slug), total.loadMillis() / MILLISECONDS_PER_SECOND);
            ends(ended, slug, total);
        }
    }

    private static void ends(CounterMetricFamily ended, String entity, TotalTable.Total total) {
        ended.addMetric(List.of(entity, "succeeded"), (double) total.succeeded());
        ended.addMetric(List.of(entity, "failed"), (double) total.failed());
        ended.addMetric(List.of(entity, "cancelled"), (double) total.cancelled());
    }

    private void openJobs(MetricFamilies families) {
        var counts =
                families.gauge("varve_open_jobs", "Jobs that have not ended, but for streams and mirrors", "state");
        var ages = families.gauge("varve_open_job_age_seconds", "Time since the oldest of them was asked for", "state");
        List<Job> open = status.openJobs();
        Instant now = Instant.now();
        for (JobState state : List.of(JobState.QUEUED, JobState.RUNNING, JobState.WAITING)) {
            List<String> label = List.of(Keywords.of(state));
            List<Job> jobs = open.stream().filter(job -> job.state() == state).toList();
            counts.addMetric(label, jobs.size());
            ages.addMetric(
                    label,
                    jobs.isEmpty()
                            ? 0
                            : Duration.between(jobs.get(0).createdAt(), now).toMillis() / MILLISECONDS_PER_SECOND);
        }
    }
}
