package dev.varve.modelservice.wait;

import com.google.common.collect.Maps;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.ShownJob;
import dev.varve.modelservice.wait.WaitScope.AwaitedStream;
import dev.varve.modelservice.workers.CaptureStatus;
import dev.varve.modelservice.workers.ImportWorkerClient;
import dev.varve.modelservice.workers.StreamStatus;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Horizon;
import dev.varve.protocol.message.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows one wait through the streams of topics in three steps: it finds the topics' ends once the captures have caught up,
 * waits until the streams have read to those ends, and waits until what they staged by then is loaded. The goal of each
 * step is fixed once and kept in the {@link Horizon}, so the wait ends even while events keep coming.
 */
final class StreamWait {
    private final ImportWorkerClient worker;
    private final StreamStatusStore statuses;
    private final JobQueue queue;
    private final WaitScope scope;
    private final Duration answerTime;
    private final Set<String> problems;
    private Map<String, String> marks;
    private @Nullable List<Query.End> ends;
    private @Nullable Map<Long, Long> batches;

    /** Goes on from the horizon. {@code answerTime} is how long an import worker may take to answer a question. */
    StreamWait(
            ImportWorkerClient worker,
            StreamStatusStore statuses,
            JobQueue queue,
            WaitScope scope,
            Horizon horizon,
            Duration answerTime) {
        this.worker = worker;
        this.statuses = statuses;
        this.queue = queue;
        this.scope = scope;
        this.answerTime = answerTime;
        this.problems = new LinkedHashSet<>(horizon.problems());
        this.marks = horizon.marks();
        this.ends = horizon.ends();
        this.batches = horizon.batches();
    }

    /** Takes as many steps as are possible now. Like each step, it returns what is still pending, in users' words. */
    List<String> advance(Model model) throws InterruptedException {
        List<AwaitedStream> imports = scope.withInputs(model).streams(model);
        List<String> pending = List.of();
        if (imports.isEmpty()) {
            return pending;
        }
        if (ends == null) {
            pending = findEnds(model, imports);
        }
        if (ends != null && batches == null) {
            pending = reachEnds(imports, ends);
        }
        return batches == null ? pending : unloaded(imports, batches);
    }

    /** The horizon from which the next request goes on. */
    Horizon horizon(long lastJob, Map<Long, Horizon.Reading> readings, @Nullable Long flush) {
        return new Horizon(lastJob, marks, ends, batches, readings, flush, List.copyOf(problems));
    }

    /** Sets {@code ends}, once the captures have caught up with their databases and the topics can be reached. */
    private List<String> findEnds(Model model, List<AwaitedStream> imports) throws InterruptedException {
        Set<String> captured = imports.stream()
                .filter(awaited -> awaited.source() instanceof Source.Database)
                .map(awaited -> awaited.source().name())
                .collect(Collectors.toSet());
        try {
            if (!captured.isEmpty()) {
                Query.Captured progress = worker.ask(new Query.CaptureProgress(marks), model.version(), answerTime);
                marks = progress.marks();
                List<String> behind = progress.behind().stream()
                        .filter(captured::contains)
                        .map(source -> "the capture of the source '" + source + "' is behind its database"
                                + captureFailure(source))
                        .toList();
                if (!behind.isEmpty()) {
                    return behind;
                }
                problems.addAll(
                        Maps.filterKeys(progress.problems(), captured::contains).values());
            }
            List<Integer> importIds =
                    imports.stream().map(awaited -> awaited.anImport().id()).toList();
            Query.Ends found = worker.ask(new Query.TopicEnds(importIds), model.version(), answerTime);
            List<String> outages = List.copyOf(
                    Maps.filterKeys(found.outages(), importIds::contains).values());
            if (outages.isEmpty()) {
                problems.addAll(
                        Maps.filterKeys(found.problems(), importIds::contains).values());
                ends = found.ends();
            }
            return outages;
        } catch (Refusal unanswered) {
            // A worker that can't reach Kafka answers late or never, but the status of its streams says why.
            return Stream.concat(reasonsForWaiting(imports), Stream.of(unanswered.getMessage()))
                    .toList();
        }
    }

    private String captureFailure(String source) {
        CaptureStatus capture = statuses.captures().get(source);
        return capture != null && capture.failed() ? " (" + capture.detail() + ")" : "";
    }

    private Stream<String> reasonsForWaiting(List<AwaitedStream> imports) {
        Map<Long, StreamStatus> streams = statuses.streams();
        return imports.stream()
                .flatMap(awaited -> Stream.ofNullable(streams.get(awaited.job()))
                        .filter(StreamStatus::waiting)
                        .map(stream -> awaited.name() + " waits: " + stream.reason()));
    }

    /** Sets {@code batches}, once each stream has read to the ends or is halted until a user acts. */
    private List<String> reachEnds(List<AwaitedStream> imports, List<Query.End> wanted) {
        // The offsets are read first, so each stream's last batch is at least the one that reached the ends.
        Map<Integer, Long> unread = statuses.unread(wanted);
        Map<Long, StreamStatus> streams = statuses.streams();
        List<String> pending = new ArrayList<>();
        List<String> halted = new ArrayList<>();
        Map<Long, Long> staged = new HashMap<>();
        for (AwaitedStream awaited : imports) {
            StreamStatus stream = streams.get(awaited.job());
            Long left = unread.get(awaited.anImport().id());
            String state = awaited.name()
                    + (left == null ? " is halted" : " has " + events(left) + " to read")
                    + (stream == null || stream.reason() == null ? "" : " (" + stream.reason() + ")");
            if (stream != null && (stream.stopped() || (stream.paused() && left != null))) {
                halted.add(state);
            } else if (left != null) {
                pending.add(state);
            }
            if (stream != null) {
                staged.put(awaited.job(), stream.lastBatch());
            }
        }
        if (pending.isEmpty()) {
            problems.addAll(halted);
            batches = staged;
        }
        return pending;
    }

    /** What is pending while the batches are not all loaded. */
    private List<String> unloaded(List<AwaitedStream> imports, Map<Long, Long> reached) {
        Map<Long, Long> staged = new HashMap<>(reached);
        Map<Long, StreamStatus> streams = statuses.streams();
        for (AwaitedStream awaited : imports) {
            long job = awaited.job();
            StreamStatus stream = streams.get(job);
            // A stream that stops because its events can't be loaded takes their batches back.
            if (stream != null && stream.stopped() && stream.lastBatch() < staged.getOrDefault(job, 0L)) {
                staged.remove(job);
                problems.add(awaited.name() + " is halted (" + stream.reason() + ")");
            }
        }
        return queue.open().stream()
                .filter(job -> job.stored().counts().lastBatch()
                        < staged.getOrDefault(job.stored().id(), 0L))
                .map(ShownJob::toApi)
                .map(job -> "the staged events of " + job.entity() + " are yet to be loaded"
                        + (job.detail() == null ? "" : " (" + job.detail() + ")"))
                .toList();
    }

    private static String events(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d event" : "%,d events", count);
    }
}
