package dev.varve.modelservice.wait;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.modelservice.queue.JobQueue;
import dev.varve.modelservice.queue.ShownJob;
import dev.varve.modelservice.wait.WaitScope.AwaitedStream;
import dev.varve.modelservice.workers.ReadingPosition;
import dev.varve.modelservice.workers.StreamStatus;
import dev.varve.modelservice.workers.StreamStatusStore;
import dev.varve.protocol.api.Horizon;
import dev.varve.protocol.api.Job;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Follows one wait through the imports that read entities, layer by layer. When all that feeds an import's inputs is
 * loaded, their last changes become its goal. Once it has staged those, its last batch must be loaded, and then the next
 * layer has its turn. Each goal is fixed once and kept in the {@link Horizon}, so the wait ends even while changes keep
 * coming.
 */
final class ReadingWait {
    private final StreamStatusStore statuses;
    private final JobQueue queue;
    private final WaitScope scope;
    private final Map<Long, Horizon.Reading> goals;

    ReadingWait(StreamStatusStore statuses, JobQueue queue, WaitScope scope, Map<Long, Horizon.Reading> goals) {
        this.statuses = statuses;
        this.queue = queue;
        this.scope = scope;
        this.goals = new TreeMap<>(goals);
    }

    /** What is still pending, in users' words. Call it only once the jobs and the other streams are loaded. */
    List<String> advance(Model model) {
        List<String> pending = new ArrayList<>();
        Set<Entity> unfinished = new HashSet<>();
        for (AwaitedStream awaited : scope.withInputs(model).readings(model)) {
            if (model.inputsOf(awaited.anImport()).stream().anyMatch(unfinished::contains)) {
                unfinished.add(awaited.entity());
                continue;
            }
            advance(model, awaited).ifPresent(reason -> {
                pending.add(reason);
                unfinished.add(awaited.entity());
            });
        }
        return pending;
    }

    /** By the job of each import that has had its turn. */
    Map<Long, Horizon.Reading> goals() {
        return goals;
    }

    /** The imports that can't go on until a user acts. */
    List<String> problems() {
        return goals.values().stream()
                .map(Horizon.Reading::problem)
                .filter(Objects::nonNull)
                .toList();
    }

    private Optional<String> advance(Model model, AwaitedStream awaited) {
        Horizon.Reading goal = goals.computeIfAbsent(awaited.job(), job -> {
            List<Integer> inputs = Lists.transform(model.inputsOf(awaited.anImport()), Entity::id);
            return new Horizon.Reading(
                    model.version(), Map.copyOf(Maps.filterKeys(statuses.lastChanges(), inputs::contains)), null, null);
        });
        Optional<String> unread = goal.batch() == null ? unread(awaited, goal) : Optional.empty();
        return unread.or(() -> unloaded(awaited));
    }

    /** Sets the goal's batch, once the import has staged the goal's changes or is halted until a user acts. */
    private Optional<String> unread(AwaitedStream awaited, Horizon.Reading goal) {
        // The position is read first, so the stream's last batch is at least the one that reached it.
        ReadingPosition position =
                statuses.readingPositions().get(awaited.anImport().id());
        StreamStatus stream = statuses.streams().get(awaited.job());
        if (position == null || stream == null || position.modelVersion() < goal.modelVersion()) {
            return Optional.of(awaited.name() + " waits for an import worker to take up the model");
        }
        Long behind = position.behind(goal.changes());
        boolean reached = behind != null && behind == 0;
        String reason = stream.reason() == null && position.heldUp() ? ReadingPosition.HELD_UP : stream.reason();
        String state = awaited.name()
                + (reached ? " is halted" : behind == null ? " has yet to read its inputs" : " is " + changes(behind))
                + (reason == null ? "" : " (" + reason + ")");
        boolean halted = stream.stopped() || (!reached && (stream.paused() || position.heldUp()));
        if (!reached && !halted) {
            return Optional.of(state);
        }
        goals.put(awaited.job(), goal.endingWith(stream.lastBatch(), halted ? state : null));
        return Optional.empty();
    }

    private Optional<String> unloaded(AwaitedStream awaited) {
        Horizon.Reading goal = Objects.requireNonNull(goals.get(awaited.job()));
        long batch = Objects.requireNonNull(goal.batch());
        if (batch == 0) {
            return Optional.empty();
        }
        StreamStatus stream = statuses.streams().get(awaited.job());
        // A stream that stops because its rows can't be loaded takes their batches back.
        if (stream != null && stream.stopped() && stream.lastBatch() < batch) {
            goals.put(awaited.job(), goal.endingWith(0, awaited.name() + " is halted (" + stream.reason() + ")"));
            return Optional.empty();
        }
        Optional<Job> loading = queue.open().stream()
                .filter(job -> job.stored().id() == awaited.job()
                        && job.stored().counts().lastBatch() < batch)
                .map(ShownJob::toApi)
                .findFirst();
        if (loading.isEmpty()) {
            goals.put(awaited.job(), goal.endingWith(0, goal.problem()));
        }
        return loading.map(job -> "the staged rows of " + job.entity() + " are yet to be loaded"
                + (job.detail() == null ? "" : " (" + job.detail() + ")"));
    }

    private static String changes(long count) {
        return String.format(Locale.ROOT, "%,d change%s behind its inputs", count, count == 1 ? "" : "s");
    }
}
