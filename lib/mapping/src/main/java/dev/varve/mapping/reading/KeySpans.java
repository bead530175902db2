package dev.varve.mapping.reading;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.model.value.Times;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Turns the spans of one key into the changes that a {@link ReadingImport} stages for it. Rows that agree count as one. While
 * rows disagree, they change nothing, as if they were rejected.
 */
public final class KeySpans {
    private static final int SPAN_BYTES = 200;

    private final MemoryBudget budget;

    /** In the order of their starts. Those with the same values neither overlap nor touch. */
    private final List<KeySpan> spans = new ArrayList<>(2);

    /** For each set of values, the index of its last span. That of rejected rows is under null. */
    private final Map<@Nullable ByteBuffer, Integer> lastWithValues = new HashMap<>(4);

    private @Nullable Conflict conflict;

    /** From that time on the key has those values, or is deleted if they are null. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and copies would cost
    public record Change(long time, byte @Nullable [] values) {}

    /** From that time on, the rows of those two roots give the key different values. */
    public record Conflict(long from, InputKey one, InputKey other) {}

    public KeySpans(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Spans must come in the order of their starts, and among equal starts in that of their first observations. */
    public void add(KeySpan span) {
        byte[] values = span.values();
        ByteBuffer identity = values == null ? null : ByteBuffer.wrap(values);
        Integer index = lastWithValues.get(identity);
        KeySpan last = index == null ? null : spans.get(index);
        if (index != null && last != null && span.from() <= last.to()) {
            long to = Math.max(last.to(), span.to());
            spans.set(index, new KeySpan(last.root(), last.from(), to, last.firstObserved(), last.values()));
        } else {
            budget.spend(SPAN_BYTES + (values == null ? 0 : values.length));
            lastWithValues.put(identity, spans.size());
            spans.add(span);
        }
    }

    /** In order of time. */
    public List<Change> changes() {
        List<Change> changes = new ArrayList<>(spans.size());
        PriorityQueue<KeySpan> open = new PriorityQueue<>(2, Comparator.comparingLong(KeySpan::to));
        byte[] present = null;
        int next = 0;
        for (long time = nextBoundary(next, open); time < Times.END; time = nextBoundary(next, open)) {
            while (!open.isEmpty() && open.element().to() == time) {
                open.remove();
            }
            while (next < spans.size() && spans.get(next).from() == time) {
                open.add(spans.get(next++));
            }
            byte[] values = valuesOf(open, time, present);
            if (!Arrays.equals(values, present)) {
                changes.add(new Change(time, values));
                present = values;
            }
        }
        if (!changes.isEmpty() && changes.get(0).time() == Times.BEGIN) {
            changes.set(0, new Change(firstObserved(changes), changes.get(0).values()));
        }
        return changes;
    }

    /** The first disagreement that {@link #changes} has met. */
    public Optional<Conflict> conflict() {
        return Optional.ofNullable(conflict);
    }

    private long nextBoundary(int next, PriorityQueue<KeySpan> open) {
        return Math.min(
                next < spans.size() ? spans.get(next).from() : Times.END,
                open.isEmpty() ? Times.END : open.element().to());
    }

    private byte @Nullable [] valuesOf(Collection<KeySpan> open, long time, byte @Nullable [] before) {
        KeySpan accepted = null;
        for (KeySpan span : open) {
            if (span.values() != null && accepted != null) {
                conflict = conflict == null ? new Conflict(time, accepted.root(), span.root()) : conflict;
                return before;
            }
            accepted = span.values() == null ? accepted : span;
        }
        return accepted != null ? accepted.values() : open.isEmpty() ? null : before;
    }

    /**
     * An input's first version is valid from 1900, but the key is first observed when the earliest of its first rows was.
     * That must be before its next change, which a partner that was observed earlier can cause.
     */
    private long firstObserved(List<Change> changes) {
        long nextChange = changes.size() > 1 ? changes.get(1).time() : Times.END;
        KeySpan first =
                spans.stream().filter(span -> span.values() != null).findFirst().orElseThrow();
        return Math.min(first.firstObserved(), nextChange - 1);
    }
}
