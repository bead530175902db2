package dev.varve.importworker.stream.read;

import static java.util.stream.Collectors.toSet;

import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.kafka.SourceCluster;
import dev.varve.importworker.stream.kafka.TopicExtent;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.platform.failure.Retry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Looks at all topics that imports read on one cluster, in one go, and starts the readers that have something to do.
 * An idle import therefore has neither a thread nor a consumer, and costs only the question where its topics end.
 */
final class ClusterWatcher implements AutoCloseable {
    private static final long PAUSE_MILLIS = 700;

    /** How often idle imports too are looked at in full, for what moves no end, such as a new partition. */
    private static final int ROUNDS_A_SWEEP = 20;

    private final SourceCluster cluster;
    private final StreamStore store;
    private final PartitionAssignment shares;
    private final Function<StreamImport, StreamRunner> newReader;
    private final Map<Integer, StreamRunner> readers = new ConcurrentHashMap<>();

    /** By import, the survey that found nothing to do. */
    private final Map<Integer, LagCheck> idle = new ConcurrentHashMap<>();

    private final ReentrantLock looking = new ReentrantLock();
    private volatile List<StreamImport> streamImports = List.of();

    ClusterWatcher(
            SourceCluster cluster,
            StreamStore store,
            PartitionAssignment shares,
            Function<StreamImport, StreamRunner> newReader) {
        this.cluster = cluster;
        this.store = store;
        this.shares = shares;
        this.newReader = newReader;
    }

    SourceCluster cluster() {
        return cluster;
    }

    void follow(List<StreamImport> next) {
        next.forEach(streamImport -> readers.computeIfAbsent(streamImport.id(), id -> newReader.apply(streamImport))
                .follow(streamImport));
        streamImports = next;
        idle.clear();
        var kept = next.stream().map(StreamImport::id).collect(toSet());
        for (int id : List.copyOf(readers.keySet())) {
            if (!kept.contains(id)) {
                Objects.requireNonNull(readers.remove(id)).close();
            }
        }
    }

    /** Until the thread is interrupted. */
    void watch() throws InterruptedException {
        for (int round = 0; ; round = (round + 1) % ROUNDS_A_SWEEP) {
            Retry.untilDone("watching topics", round == 0 ? this::look : this::lookAtBusy);
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    /** Stores what it finds, so that {@code stg.stream_states} is up to date when it returns. */
    List<LagCheck> look() throws InterruptedException {
        return look(streamImports);
    }

    /** A cluster that is out of reach takes seconds to look at, which a wait for other imports must not. */
    List<LagCheck> lookIfReading(List<Integer> imports) throws InterruptedException {
        return imports.stream().anyMatch(readers::containsKey) ? look() : List.of();
    }

    private void lookAtBusy() throws InterruptedException {
        List<LagCheck> known = List.copyOf(idle.values());
        Set<String> changed = cluster.changed(
                known.stream().flatMap(survey -> survey.readable().stream()).toList(),
                known.stream().flatMap(survey -> survey.missing().stream()).collect(toSet()));
        List<StreamImport> busy = streamImports.stream()
                .filter(streamImport -> {
                    LagCheck last = idle.get(streamImport.id());
                    return last == null
                            || !last.streamImport().equals(streamImport)
                            || (!changed.isEmpty() && !Collections.disjoint(changed, streamImport.topics()));
                })
                .toList();
        if (!busy.isEmpty()) {
            look(busy);
        }
    }

    private List<LagCheck> look(List<StreamImport> some) throws InterruptedException {
        looking.lockInterruptibly();
        try {
            some.forEach(streamImport -> idle.remove(streamImport.id()));
            List<LagCheck> surveys = survey(some);
            while (surveys.stream().anyMatch(survey -> !survey.unopened().isEmpty())) {
                surveys.stream()
                        .filter(survey -> !survey.unopened().isEmpty())
                        .forEach(survey -> store.open(survey.streamImport().id(), survey.unopened()));
                surveys = survey(some);
            }
            for (LagCheck survey : surveys) {
                StreamRunner reader = readers.get(survey.streamImport().id());
                if (reader != null) {
                    direct(survey.stops() ? again(survey) : survey, reader);
                    if (survey.idle() && reader.idle()) {
                        idle.put(survey.streamImport().id(), survey);
                    }
                }
            }
            return surveys;
        } finally {
            looking.unlock();
        }
    }

    /** Progress comes first: read later, an offset could be past the end that the cluster gave, and seem lost. */
    private List<LagCheck> survey(List<StreamImport> some) throws InterruptedException {
        Map<Integer, StreamProgress> progress =
                store.progress(some.stream().map(StreamImport::id).toList());
        Map<String, TopicExtent> extents = cluster.extents(some.stream()
                .map(StreamImport::topics)
                .flatMap(Collection::stream)
                .collect(toSet()));
        List<LagCheck> surveys = new ArrayList<>();
        for (StreamImport streamImport : some) {
            StreamProgress known = progress.get(streamImport.id());
            if (known != null) {
                surveys.add(new LagCheck(streamImport, known, extents));
            }
        }
        return surveys;
    }

    /** A topic that is made anew during a survey shows its old id with its new offsets, and so the wrong loss. */
    private LagCheck again(LagCheck stopping) throws InterruptedException {
        return survey(List.of(stopping.streamImport())).stream()
                .filter(LagCheck::stops)
                .findFirst()
                .orElse(stopping);
    }

    private void direct(LagCheck survey, StreamRunner reader) {
        StreamImport streamImport = survey.streamImport();
        StreamProgress progress = survey.progress();
        if (!survey.missing().equals(progress.missing())) {
            store.noteMissing(streamImport.id(), survey.missing());
        }
        if (!progress.lanes().containsAll(survey.readable())) {
            store.noteEnds(survey.readable());
        }
        if (survey.stops()) {
            store.stop(streamImport.id(), survey.losses().get(0).lane(), survey.stopMessage());
        }
        // An import whose events bear on each other across partitions stays with one worker.
        List<SourcePartition> mine = survey.stops() || progress.halted()
                ? List.of()
                : survey.readable().stream()
                        .filter(lane -> shares.owns(streamImport.id(), reader.solitary() ? 0 : lane.partition()))
                        .toList();
        boolean unsettled = progress.unsettled() && !progress.halted() && shares.owns(streamImport.id(), 0);
        reader.direct(mine, unsettled || mine.stream().anyMatch(lane -> lane.next() < lane.end()), survey.problem());
    }

    @Override
    public void close() {
        follow(List.of());
        cluster.close();
    }
}
