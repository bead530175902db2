package dev.varve.fold.memory;

import com.google.common.collect.Lists;
import dev.varve.model.Entity;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The memory that one piece of work may hold. The work says what it takes while it reads, and is stopped by {@link
 * Exceeded} before the heap runs out. One instance serves one thread.
 */
public final class MemoryBudget implements AutoCloseable {
    /** For work on several keys, which is tried again with fewer if they need more. */
    public static final long PART_BYTES = 32 << 20;

    private static final long LARGEST_BYTES = Runtime.getRuntime().maxMemory() / 2;

    /** In the whole process, only one piece of work at a time may hold more than {@link #PART_BYTES}. */
    private static final Semaphore LARGE_WORK = new Semaphore(1, true);

    private static final int WAIT_SECONDS = 30;

    private final long limit;
    private final @Nullable String subject;
    private long spent;
    private boolean large;

    private MemoryBudget(long limit, @Nullable String subject) {
        this.limit = limit;
        this.subject = subject;
    }

    /** The work needs more than its budget. If it can't be split, this ends its job. */
    public static final class Exceeded extends Refusal {
        private static final long serialVersionUID = 1L;

        private Exceeded(String message) {
            super(message);
        }
    }

    /** Other work holds the large share of memory. Roll back and try again later, as after an outage. */
    public static final class Busy extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private Busy() {
            super("another key with a very long history has the memory");
        }
    }

    /** For work that can be tried again with fewer items. It needs no closing. */
    public static MemoryBudget forPart(long bytes) {
        return new MemoryBudget(bytes, null);
    }

    /**
     * For work that can't be split. A thread must not have two of these open.
     *
     * @param subject whose history it is, such as {@code the key '7' of customer}
     */
    public static MemoryBudget largest(String subject) {
        return new MemoryBudget(LARGEST_BYTES, subject);
    }

    public static MemoryBudget forKey(Entity entity, String key) {
        return largest(describe(entity, key));
    }

    public static String describe(Entity entity, String key) {
        return "the key " + BadValue.quote(key) + " of " + entity.slug();
    }

    /**
     * Does the work for all items in their order: for as many at once as fit, and with the largest budget for one that
     * is alone. The work must spend all that it needs before it changes anything.
     */
    public static <T> void inParts(List<T> items, Function<T, String> subject, BiConsumer<List<T>, MemoryBudget> work) {
        if (items.size() == 1) {
            try (MemoryBudget budget = largest(subject.apply(items.get(0)))) {
                work.accept(items, budget);
            }
        } else if (!items.isEmpty()) {
            try {
                work.accept(items, forPart(PART_BYTES));
            } catch (Exceeded e) {
                smallerParts(items).forEach(part -> inParts(part, subject, work));
            }
        }
    }

    /** What to try next with several items that did not fit together. */
    public static <T> List<List<T>> smallerParts(List<T> items) {
        return Lists.partition(items, 1 + items.size() / 8);
    }

    /** Whether the work can't be split, and so should hold as little as it can. */
    public boolean isLargest() {
        return subject != null;
    }

    public void spend(long bytes) {
        spent += bytes;
        if (spent > limit) {
            throw new Exceeded(("The history of %s needs more than the %d MB of memory that one key may take."
                            + " Give Varve a larger heap, as with VARVE_JAVA_OPTS=-Xmx%dg, or `varve forget` the key.")
                    .formatted(subject, limit >> 20, 1 + ((4 * limit) >> 30)));
        }
        if (spent > PART_BYTES && !large) {
            awaitTurn();
        }
    }

    @Override
    public void close() {
        if (large) {
            large = false;
            LARGE_WORK.release();
        }
    }

    /**
     * Waits for the large share of memory. Its holder may be waiting for a lock of this work, so give up after a while.
     */
    private void awaitTurn() {
        try {
            large = LARGE_WORK.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        if (!large) {
            throw new Busy();
        }
    }
}
