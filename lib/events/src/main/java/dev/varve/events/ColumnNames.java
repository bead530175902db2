package dev.varve.events;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.NestedName;
import java.util.ArrayList;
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
    private final List<String> aliases;
    private final int hash;
    private final Map<List<String>, List<Place>> found = new ConcurrentHashMap<>();
    private volatile int @Nullable [] sorted;

    /**
     * Where a name leads in a row.
     *
     * @param indexes of the columns that match it; several are an ambiguity
     * @param path the way on into a nested value; null for the whole column
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    record Place(int[] indexes, @Nullable String path) {}

    private ColumnNames(List<String> names, List<String> aliases) {
        this.names = names;
        this.aliases = aliases;
        this.hash = names.hashCode();
    }

    static ColumnNames of(List<String> names) {
        return KNOWN.intern(new ColumnNames(List.copyOf(names), List.of()));
    }

    /** Other names, of a row with the same joins. */
    ColumnNames with(List<String> others) {
        return KNOWN.intern(new ColumnNames(List.copyOf(others), aliases));
    }

    /** The names of the row after one more join. */
    ColumnNames joined(String alias, List<String> all) {
        List<String> more = new ArrayList<>(aliases);
        more.add(alias);
        return KNOWN.intern(new ColumnNames(List.copyOf(all), more));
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

    /**
     * Where the mapping's names lead, in their order. The list ends at the first whole column, since only a nested value
     * can turn out not to be there.
     */
    List<Place> find(Mapping.Column column) {
        return found.computeIfAbsent(column.names(), alternatives -> {
            List<Place> places = new ArrayList<>();
            for (String name : alternatives) {
                Place place = place(name);
                if (place.indexes().length > 0) {
                    places.add(place);
                    if (place.path() == null) {
                        break;
                    }
                }
            }
            return places;
        });
    }

    private Place place(String name) {
        List<String> whole = matches(name);
        boolean ofJoin = aliases.stream().anyMatch(alias -> Import.isOfJoin(name, alias));
        boolean settled = whole.stream().anyMatch(match -> ofJoin || !match.endsWith(ANY));
        List<NestedName> nested = settled ? List.of() : NestedName.cut(name, this::parents);
        return nested.isEmpty()
                ? new Place(indexes(whole), null)
                : new Place(
                        indexes(Lists.transform(nested, NestedName::column)),
                        nested.get(0).path());
    }

    /** The columns that the start of a nested name means. A join's alias hides a column of its name. */
    private List<String> parents(String start) {
        return aliases.stream().anyMatch(start::equalsIgnoreCase)
                ? List.of()
                : matches(start).stream().filter(match -> !match.endsWith(ANY)).toList();
    }

    private int[] indexes(List<String> columns) {
        return columns.stream().mapToInt(names::indexOf).toArray();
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
        return other == this
                || (other instanceof ColumnNames columns
                        && names.equals(columns.names)
                        && aliases.equals(columns.aliases));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
