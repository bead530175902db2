package dev.varve.fold.memory;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * A list whose items are too large to hold at once. It holds a small stub for each, and reads one window of
 * neighbouring items at a time. Walk it in order, forwards or backwards: each jump to another window reads that window
 * again.
 */
public final class WindowedList<S, T> extends AbstractList<T> implements RandomAccess {
    /** A window ends with the item at which it reaches this size. */
    public static final int WINDOW_BYTES = 4 << 20;

    private final List<S> stubs;
    private final Function<List<S>, List<T>> read;
    private final List<Integer> windowStarts = new ArrayList<>(2);
    private List<T> window = List.of();
    private int start;

    /** {@code bytes} gives the size of a stub's item, and {@code read} the items of some stubs, in their order. */
    public WindowedList(List<S> stubs, ToLongFunction<S> bytes, Function<List<S>, List<T>> read) {
        this.stubs = stubs;
        this.read = read;
        long filled = WINDOW_BYTES;
        for (int i = 0; i < stubs.size(); i++) {
            if (filled >= WINDOW_BYTES) {
                windowStarts.add(i);
                filled = 0;
            }
            filled += bytes.applyAsLong(stubs.get(i));
        }
        windowStarts.add(stubs.size());
    }

    @Override
    public T get(int index) {
        if (index < start || index >= start + window.size()) {
            int found = Collections.binarySearch(windowStarts, index);
            int number = found >= 0 ? found : -found - 2;
            window = List.of(); // so that the old window is garbage while the new one is read
            start = windowStarts.get(number);
            window = read.apply(stubs.subList(start, windowStarts.get(number + 1)));
        }
        return window.get(index - start);
    }

    @Override
    public int size() {
        return stubs.size();
    }
}
