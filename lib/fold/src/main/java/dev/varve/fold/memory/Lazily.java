package dev.varve.fold.memory;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.function.Supplier;

/** Defers the making of an iterator, such as one that costs a query. */
public final class Lazily {
    private Lazily() {}

    /** Makes the iterator when its first item is asked for, and so on the thread that asks. */
    public static <T> Iterator<T> iterate(Supplier<Iterator<T>> items) {
        return Iterators.concat(Iterators.transform(Iterators.singletonIterator(items), Supplier::get));
    }
}
