package dev.varve.events;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Mapping;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The names of a row's columns. Rows with the same names share one instance, so a name is looked up once. */
final class ColumnNames {
    /** A joined row without a partner has one null column {@code alias.*}, which stands for all of the partner's. */
    static final String ANY = ".*";

    /** Starts the names of the fields that Debezium adds to a flattened record. */
    static final String ADDED = "__";

    private static final Interner<ColumnNames> KNOWN = Interners.newWeakInterner();

    private final List<String> names;
    private final int hash;
    private final Map<List<String>, int[]> found = new ConcurrentHashMap<>();
    private volatile int @Nullable [] sorted;

    private ColumnNames(List<String> names) {
        this.names = names;
        this.hash = names.hashCode();
    }

    static ColumnNames of(List<String> names) {
        return KNOWN.intern(new ColumnNames(List.copyOf(names)));
    }

    List<String> names() {
        return names;
    }

    /** The columns' indexes, sorted by name. Digests use this order, so that a producer's order of fields doesn't matter. */
    int[] sorted() {
        int[] order = sorted;
        if (order == null) {
            order = IntStream.range(0, names.size())
                    .boxed()
                    .sorted(Comparator.comparing(names::get))
                    .mapToInt(Integer::intValue)
                    .toArray();
            sorted = order;
        }
        return order;
    }

    /** The indexes of the columns that match the first of the mapping's names that matches any. Several mean an ambiguity. */
    int[] find(Mapping.Column column) {
        return found.computeIfAbsent(
                column.names(),
                alternatives -> alternatives.stream()
                        .map(this::matches)
                        .filter(matches -> !matches.isEmpty())
                        .findFirst()
                        .orElse(List.of())
                        .stream()
                        .mapToInt(names::indexOf)
                        .toArray());
    }

    /** Names match loosely, so {@code address.city} matches {@code address_city}. If the row has both, a name with a dot takes the column with one. */
    private List<String> matches(String name) {
        boolean qualified = name.contains(".");
        List<String> all = DatabaseNames.matches(name, names).stream()
                .filter(match -> !match.endsWith(ANY) && (name.startsWith(ADDED) || !match.startsWith(ADDED)))
                .toList();
        List<String> alike =
                all.stream().filter(match -> match.contains(".") == qualified).toList();
        if (!alike.isEmpty()) {
            return alike;
        }
        List<String> partner = missingPartner(name);
        return all.isEmpty() || (qualified && !partner.isEmpty()) ? partner : all;
    }

    private List<String> missingPartner(String name) {
        String wanted = DatabaseNames.normalize(name);
        return names.stream()
                .filter(column -> column.endsWith(ANY) && wanted.startsWith(DatabaseNames.normalize(column) + "_"))
                .limit(1)
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this || (other instanceof ColumnNames columns && names.equals(columns.names));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
