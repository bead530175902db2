package dev.varve.importworker.stream;

import static java.util.stream.Collectors.toSet;

import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.sql.stream.Lane;
import dev.varve.importworker.sql.stream.Progress;
import dev.varve.importworker.sql.stream.StreamStore;
import dev.varve.platform.work.Retry;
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
final class Watcher implements AutoCloseable {
    private static final long PAUSE_MILLIS = 700;

    /** How often idle imports too are looked at in full, for what moves no end, such as a new partition. */
    private static final int ROUNDS_A_SWEEP = 20;

    private final Cluster cluster;
    private final StreamStore store;
    private final Shares shares;
    private final Function<Feed, Reader> newReader;
    private final Map<Integer, Reader> readers = new ConcurrentHashMap<>();

    /** By import, the survey that found nothing to do. */
    private final Map<Integer, Survey> idle = new ConcurrentHashMap<>();

    private final ReentrantLock looking = new ReentrantLock();
    private volatile List<Feed> feeds = List.of();

    Watcher(Cluster cluster, StreamStore store, Shares shares, Function<Feed, Reader> newReader) {
        this.cluster = cluster;
        this.store = store;
        this.shares = shares;
        this.newReader = newReader;
    }

    Cluster cluster() {
        return cluster;
    }

    void follow(List<Feed> next) {
        next.forEach(feed ->
                readers.computeIfAbsent(feed.id(), id -> newReader.apply(feed)).follow(feed));
        feeds = next;
        idle.clear();
        var kept = next.stream().map(Feed::id).collect(toSet());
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
    List<Survey> look() throws InterruptedException {
        return look(feeds);
    }

    /** A cluster that is out of reach takes seconds to look at, which a wait for other imports must not. */
    List<Survey> lookIfReading(List<Integer> imports) throws InterruptedException {
        return imports.stream().anyMatch(readers::containsKey) ? look() : List.of();
    }

    private void lookAtBusy() throws InterruptedException {
        List<Survey> known = List.copyOf(idle.values());
        Set<String> changed = cluster.changed(
                known.stream().flatMap(survey -> survey.readable().stream()).toList(),
                known.stream().flatMap(survey -> survey.missing().stream()).collect(toSet()));
        List<Feed> busy = feeds.stream()
                .filter(feed -> {
                    Survey last = idle.get(feed.id());
                    return last == null
                            || !last.feed().equals(feed)
                            || (!changed.isEmpty() && !Collections.disjoint(changed, feed.topics()));
                })
                .toList();
        if (!busy.isEmpty()) {
            look(busy);
        }
    }

    private List<Survey> look(List<Feed> some) throws InterruptedException {
        looking.lockInterruptibly();
        try {
            some.forEach(feed -> idle.remove(feed.id()));
            List<Survey> surveys = survey(some);
            while (surveys.stream().anyMatch(survey -> !survey.unopened().isEmpty())) {
                surveys.stream()
                        .filter(survey -> !survey.unopened().isEmpty())
                        .forEach(survey -> store.open(survey.feed().id(), survey.unopened()));
                surveys = survey(some);
            }
            for (Survey survey : surveys) {
                Reader reader = readers.get(survey.feed().id());
                if (reader != null) {
                    direct(survey.stops() ? again(survey) : survey, reader);
                    if (survey.idle() && reader.idle()) {
                        idle.put(survey.feed().id(), survey);
                    }
                }
            }
            return surveys;
        } finally {
            looking.unlock();
        }
    }

    /** Progress comes first: read later, an offset could be past the end that the cluster gave, and seem lost. */
    private List<Survey> survey(List<Feed> some) throws InterruptedException {
        Map<Integer, Progress> progress =
                store.progress(some.stream().map(Feed::id).toList());
        Map<String, Extent> extents = cluster.extents(
                some.stream().map(Feed::topics).flatMap(Collection::stream).collect(toSet()));
        List<Survey> surveys = new ArrayList<>();
        for (Feed feed : some) {
            Progress known = progress.get(feed.id());
            if (known != null) {
                surveys.add(new Survey(feed, known, extents));
            }
        }
        return surveys;
    }

    /** A topic that is made anew during a survey shows its old id with its new offsets, and so the wrong loss. */
    private Survey again(Survey stopping) throws InterruptedException {
        return survey(List.of(stopping.feed())).stream()
                .filter(Survey::stops)
                .findFirst()
                .orElse(stopping);
    }

    private void direct(Survey survey, Reader reader) {
        Feed feed = survey.feed();
        Progress progress = survey.progress();
        if (!survey.missing().equals(progress.missing())) {
            store.noteMissing(feed.id(), survey.missing());
        }
        if (!progress.lanes().containsAll(survey.readable())) {
            store.noteEnds(survey.readable());
        }
        if (survey.stops()) {
            store.stop(feed.id(), survey.losses().get(0).lane(), survey.stopMessage());
        }
        // An import whose events bear on each other across partitions stays with one worker.
        List<Lane> mine = survey.stops() || progress.halted()
                ? List.of()
                : survey.readable().stream()
                        .filter(lane -> shares.owns(feed.id(), reader.solitary() ? 0 : lane.partition()))
                        .toList();
        boolean unsettled = progress.unsettled() && !progress.halted() && shares.owns(feed.id(), 0);
        reader.direct(mine, unsettled || mine.stream().anyMatch(lane -> lane.next() < lane.end()), survey.problem());
    }

    @Override
    public void close() {
        follow(List.of());
        cluster.close();
    }
}
