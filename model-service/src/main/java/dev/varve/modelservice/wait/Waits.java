package dev.varve.modelservice.wait;

import com.google.common.primitives.Longs;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.queue.QueueActivity;
import dev.varve.modelservice.queue.StoredJob;
import dev.varve.modelservice.workers.ImportWorkerClient;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Horizon;
import dev.varve.protocol.api.Job;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.api.WaitStatus;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out when all that was there at a call is loaded or rejected. */
@Singleton
public class Waits {
    private static final long LEAST_ANSWER_MILLIS = 3_000;
    private static final long MOST_ANSWER_MILLIS = 45_000;

    private final ModelDatabase database;
    private final ModelVersions models;
    private final JobTable table;
    private final StreamStatusStore staging;
    private final ImportWorkerClient questions;
    private final QueueActivity activity;

    Waits(
            ModelDatabase database,
            ModelVersions models,
            JobTable table,
            StreamStatusStore staging,
            ImportWorkerClient questions,
            QueueActivity activity) {
        this.database = database;
        this.models = models;
        this.table = table;
        this.staging = staging;
        this.questions = questions;
        this.activity = activity;
    }

    public WaitStatus await(Requests.Wait request) throws InterruptedException {
        Model model = models.current();
        Set<Integer> scope = request.entities().stream()
                .map(name -> ModelVersions.entity(model, name).id())
                .collect(Collectors.toSet());
        Horizon horizon = Objects.requireNonNullElseGet(
                request.horizon(), () -> new Horizon(table.newestId(), Map.of(), null, null, List.of()));
        long left = Objects.requireNonNullElse(request.timeoutMs(), MOST_ANSWER_MILLIS);
        Wait wait = new Wait(
                scope,
                horizon,
                Duration.ofMillis(Longs.constrainToRange(left, LEAST_ANSWER_MILLIS, MOST_ANSWER_MILLIS)));
        List<String> pending = activity.await(Duration.ofMillis(request.waitMs()), wait::advance, List::isEmpty);
        return wait.status(pending);
    }

    private record AwaitedStream(Entity entity, Import definition, Source source) {
        String name() {
            return "the import '" + definition.name() + "' of " + entity.slug();
        }
    }

    /** One wait on its way through jobs, captures, offsets and loads. Each step gives what it still waits for. */
    private final class Wait {
        private final Set<Integer> scope;
        private final Duration answerTime;
        private final long lastJob;
        private final Set<String> problems;
        private Map<String, String> marks;
        private @Nullable List<Query.End> ends;
        private @Nullable Map<Long, Long> batches;

        Wait(Set<Integer> scope, Horizon horizon, Duration answerTime) {
            this.scope = scope;
            this.answerTime = answerTime;
            this.lastJob = horizon.lastJob();
            this.problems = new LinkedHashSet<>(horizon.problems());
            this.marks = horizon.marks();
            this.ends = horizon.ends();
            this.batches = horizon.batches();
        }

        /** Jobs come first, since an apply or a resume among them decides which streams count. */
        List<String> advance() throws InterruptedException {
            List<String> pending = openJobs();
            Model model = models.current();
            List<AwaitedStream> awaited = imports(model);
            if (!pending.isEmpty() || awaited.isEmpty()) {
                return pending;
            }
            if (ends == null) {
                pending = findEnds(model, awaited);
            }
            if (ends != null && batches == null) {
                pending = reachEnds(awaited, ends);
            }
            return batches == null ? pending : unloaded(awaited, batches);
        }

        WaitStatus status(List<String> pending) {
            Map<String, Long> rejected = new TreeMap<>();
            Model model = models.current();
            staging.rejectCounts()
                    .forEach((id, count) -> model.entity(id)
                            .filter(entity -> inScope(id))
                            .ifPresent(entity -> rejected.put(entity.slug(), count)));
            List<String> found = List.copyOf(problems);
            return new WaitStatus(
                    pending, found, rejected, warnings(model), new Horizon(lastJob, marks, ends, batches, found));
        }

        private List<String> warnings(Model model) {
            Map<Long, List<String>> byJob = staging.columnWarnings();
            return imports(model).stream()
                    .flatMap(
                            anImport -> byJob.getOrDefault(anImport.definition().streamJob(), List.of()).stream()
                                    .map(warning -> anImport.name() + ": " + warning))
                    .toList();
        }

        private List<String> openJobs() {
            return database.inTransaction(() -> table.open().stream()
                    .filter(job -> job.id() <= lastJob && job.kind() != Job.Kind.STREAM && inScope(job.entityId()))
                    .filter(job -> job.kind() != Job.Kind.APPLY || scope.isEmpty() || models.changes(job.id(), scope))
                    .map(job -> describe(job.view()))
                    .toList());
        }

        private List<String> findEnds(Model model, List<AwaitedStream> awaited) throws InterruptedException {
            Set<String> captured = awaited.stream()
                    .filter(anImport -> anImport.source() instanceof Source.Database)
                    .map(anImport -> anImport.source().name())
                    .collect(Collectors.toSet());
            try {
                if (!captured.isEmpty()) {
                    Query.Captured progress =
                            questions.ask(new Query.CaptureProgress(marks), model.version(), answerTime);
                    marks = progress.marks();
                    List<String> behind = progress.behind().stream()
                            .filter(captured::contains)
                            .map(source -> "the capture of the source '" + source + "' is behind its database"
                                    + failureOf(source))
                            .toList();
                    if (!behind.isEmpty()) {
                        return behind;
                    }
                    problems.addAll(concerning(progress.problems(), captured));
                }
                List<Integer> importIds = awaited.stream()
                        .map(anImport -> anImport.definition().id())
                        .toList();
                Query.Ends found = questions.ask(new Query.TopicEnds(importIds), model.version(), answerTime);
                Set<String> slugs = awaited.stream()
                        .map(anImport -> anImport.entity().slug())
                        .collect(Collectors.toSet());
                List<String> outages = concerning(found.outages(), slugs);
                if (outages.isEmpty()) {
                    problems.addAll(concerning(found.problems(), slugs));
                    ends = found.ends();
                }
                return outages;
            } catch (Refusal unanswered) {
                // A worker that waits for Kafka answers late or never, but its streams say why.
                return Stream.concat(troubles(awaited), Stream.of(unanswered.getMessage()))
                        .toList();
            }
        }

        private String failureOf(String source) {
            StreamStatusStore.Capture capture = staging.captures().get(source);
            return capture != null && capture.state().equals("failed") ? " (" + capture.detail() + ")" : "";
        }

        private Stream<String> troubles(List<AwaitedStream> awaited) {
            Map<Long, StreamStatusStore.Stream> streams = staging.streams();
            return awaited.stream()
                    .flatMap(anImport -> Stream.ofNullable(
                                    streams.get(anImport.definition().streamJob()))
                            .filter(stream -> stream.state().equals("waiting"))
                            .map(stream -> anImport.name() + " waits: " + stream.reason()));
        }

        private List<String> reachEnds(List<AwaitedStream> awaited, List<Query.End> wanted) {
            // In this order, the last batch is at least the one that reached the ends.
            Map<Integer, Long> unread = staging.unread(wanted);
            Map<Long, StreamStatusStore.Stream> streams = staging.streams();
            List<String> pending = new ArrayList<>();
            List<String> halted = new ArrayList<>();
            Map<Long, Long> staged = new HashMap<>();
            for (AwaitedStream anImport : awaited) {
                StreamStatusStore.Stream stream =
                        streams.get(anImport.definition().streamJob());
                Long left = unread.get(anImport.definition().id());
                String state = anImport.name()
                        + (left == null ? " is halted" : " has " + count(left) + " to read")
                        + (stream == null || stream.reason() == null ? "" : " (" + stream.reason() + ")");
                if (stream != null && (stream.stopped() || (stream.paused() && left != null))) {
                    halted.add(state);
                } else if (left != null) {
                    pending.add(state);
                }
                if (stream != null) {
                    staged.put(anImport.definition().streamJob(), stream.lastBatch());
                }
            }
            if (pending.isEmpty()) {
                problems.addAll(halted);
                batches = staged;
            }
            return pending;
        }

        private List<String> unloaded(List<AwaitedStream> awaited, Map<Long, Long> reached) {
            Map<Long, Long> staged = new HashMap<>(reached);
            Map<Long, StreamStatusStore.Stream> streams = staging.streams();
            for (AwaitedStream anImport : awaited) {
                long job = anImport.definition().streamJob();
                StreamStatusStore.Stream stream = streams.get(job);
                // A stream that stops because its events can't be loaded takes their batches back.
                if (stream != null && stream.stopped() && stream.lastBatch() < staged.getOrDefault(job, 0L)) {
                    staged.remove(job);
                    problems.add(anImport.name() + " is halted (" + stream.reason() + ")");
                }
            }
            return database.inTransaction(() -> table.open().stream()
                    .filter(job -> job.lastBatch() < staged.getOrDefault(job.id(), 0L))
                    .map(StoredJob::view)
                    .map(job -> "the staged events of " + job.entity() + " are yet to be loaded"
                            + (job.detail() == null ? "" : " (" + job.detail() + ")"))
                    .toList());
        }

        /** A wait for some entities leaves out the problems that name none of them. */
        private List<String> concerning(List<String> found, Set<String> names) {
            return found.stream()
                    .filter(problem -> scope.isEmpty() || names.stream().anyMatch(name -> mentions(problem, name)))
                    .toList();
        }

        private List<AwaitedStream> imports(Model model) {
            return model.entities().stream()
                    .filter(entity -> inScope(entity.id()))
                    .flatMap(entity -> model.streamImports(entity).stream()
                            .map(anImport -> new AwaitedStream(entity, anImport, model.sourceOf(anImport))))
                    .toList();
        }

        private boolean inScope(@Nullable Integer entity) {
            return scope.isEmpty() || entity == null || scope.contains(entity);
        }
    }

    private static boolean mentions(String text, String name) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                .matcher(text)
                .find();
    }

    private static String describe(Job job) {
        return "job %s (%s%s) is %s%s"
                .formatted(
                        job.id(),
                        job.kind().name().toLowerCase(Locale.ROOT),
                        job.entity() == null ? "" : " " + job.entity(),
                        job.state().name().toLowerCase(Locale.ROOT),
                        job.detail() == null ? "" : ": " + job.detail());
    }

    private static String count(long events) {
        return String.format(Locale.ROOT, events == 1 ? "%,d event" : "%,d events", events);
    }
}
