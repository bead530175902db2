package dev.varve.loadservice.load;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.model.Model;
import dev.varve.platform.failure.FailureKind;
import dev.varve.platform.failure.Failures;
import dev.varve.platform.staging.LoadFailure;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.platform.staging.StagingViewStore.EventPlace;
import dev.varve.platform.table.EntityTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys and events whose rows PostgreSQL refuses, since its errors don't name them. It loads them in trials,
 * and halves each trial that fails. A trial that passes keeps its rows, so that of two rows that exclude each other the
 * later is found. All is rolled back in the end.
 */
final class RefusedRows {
    /** Each trial that passes may hold some locks until the end. The next load finds the events that are left. */
    private static final int MOST_PASSED_TRIALS = 500;

    /** Ends the search early in a table that refuses every row. */
    private static final int MOST_EVENTS = 500;

    private final BatchLoad load;
    private final TrialWriteStore trials;

    /** The first batch whose events are not in the table yet. */
    private final long firstBatch;

    /** The refused events, by the SQL state of their refusal. */
    private final Multimap<String, LoadFailure.Event> events = LinkedListMultimap.create();

    private @Nullable String firstKey;
    private int passedTrials;

    RefusedRows(BatchLoad load) {
        Handle handle = load.transaction().handle();
        this.load = load;
        this.trials = new TrialWriteStore(handle);
        this.firstBatch = new PendingBatchStore(handle, load.entity().id()).firstWithObservations(load.batches());
    }

    void search() {
        load.transaction().rolledBack(() -> {
            // The load of a first file builds the indexes last, but each trial looks its keys up.
            load.indexes().buildMissing();
            StagingViewStore staging = load.staging();
            if (load.last().kind() == StagedBatch.Kind.ADOPTION) {
                load.transaction().entities().saveLastSurrogateKey(load.entity().id(), staging.highestAdoptedKey());
            }
            Iterator<List<String>> keys = load.keys(load.transaction().handle(), staging);
            while (!enough() && keys.hasNext()) {
                bisect(keys.next(), some -> trial(() -> load.tryKeys(some, staging)), (key, cause) -> refusedKey(key));
            }
            // If a table refuses every row, the events are not to blame. A failure without events stops their stream.
            events.keySet().removeIf(this::hitsEveryRow);
            return events;
        });
    }

    /** The failure, with what {@link #search} has found if it was called. */
    LoadFailure failure(@Nullable String reason) {
        return new LoadFailure(
                UUID.randomUUID(),
                load.entity().id(),
                load.last().job(),
                firstBatch,
                load.last().number(),
                reason,
                firstKey,
                List.copyOf(events.values()));
    }

    private boolean hitsEveryRow(String sqlState) {
        Model model = load.model();
        return model.graph().withDescendants(load.entity()).stream()
                .anyMatch(entity -> trials.refusesEveryRow(new EntityTable(entity, model.settings()), sqlState));
    }

    private void refusedKey(String key) {
        if (load.last().kind() == StagedBatch.Kind.EVENTS || load.last().kind() == StagedBatch.Kind.CORRECTION) {
            searchEvents(key);
        }
        firstKey = firstKey == null ? key : firstKey;
    }

    private void searchEvents(String key) {
        List<EventPlace> added = load.staging().eventsSince(firstBatch, key);
        List<EventPlace> taken = new ArrayList<>();
        // If the key fails without its new events too, none of them is the cause.
        if (added.isEmpty() || tryEvents(key, taken, List.of()).isPresent()) {
            return;
        }
        bisect(
                added,
                some -> tryEvents(key, taken, some),
                (event, cause) -> events.put(
                        TrialWriteStore.sqlState(cause),
                        new LoadFailure.Event(key, event.partition(), event.offset(), Failures.cause(cause))));
    }

    /** Adds {@code more} to {@code taken} if the key loads with both. */
    private Optional<RuntimeException> tryEvents(String key, List<EventPlace> taken, List<EventPlace> more) {
        List<EventPlace> both = Stream.concat(taken.stream(), more.stream()).toList();
        Optional<RuntimeException> failure =
                trial(() -> load.tryKeys(List.of(key), load.staging().withOnlyEvents(firstBatch, both)));
        if (failure.isEmpty()) {
            taken.addAll(more);
        }
        return failure;
    }

    private <T> void bisect(
            List<T> items,
            Function<List<T>, Optional<RuntimeException>> trial,
            BiConsumer<T, RuntimeException> onRefused) {
        RuntimeException failure = enough() ? null : trial.apply(items).orElse(null);
        if (failure != null && items.size() == 1) {
            onRefused.accept(items.get(0), failure);
        } else if (failure != null) {
            bisect(items.subList(0, items.size() / 2), trial, onRefused);
            bisect(items.subList(items.size() / 2, items.size()), trial, onRefused);
        }
    }

    /** Returns the failure if a row is refused, and throws any other. */
    private Optional<RuntimeException> trial(Runnable work) {
        Optional<RuntimeException> failure = trials.attempt(work);
        if (failure.isEmpty()) {
            passedTrials++;
        } else if (FailureKind.of(failure.get()) != FailureKind.ROW) {
            throw failure.get();
        }
        return failure;
    }

    /** A job fails at its first refused key, unless events of that key can become rejects. A stream searches on. */
    private boolean enough() {
        if (events.isEmpty()) {
            return firstKey != null && load.last().kind() != StagedBatch.Kind.EVENTS;
        }
        return passedTrials > MOST_PASSED_TRIALS || events.size() > MOST_EVENTS;
    }
}
