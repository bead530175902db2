package dev.varve.modelservice.search;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.KeyText;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.platform.table.EntityTable;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers a {@link RowQuery}, for the console and the API. */
@Singleton
public class RowSearch {
    /** After this, a search takes no further step. */
    private static final Duration LONGEST = Duration.ofSeconds(10);

    /** Each holds a connection for as long as its client takes, and most of the pool must be left for other requests. */
    private static final int MOST_DOWNLOADS = 5;

    private final Semaphore downloads = new Semaphore(MOST_DOWNLOADS);
    private final ModelDatabase database;
    private final PastTables pastTables;

    public RowSearch(ModelDatabase database, PastTables pastTables) {
        this.database = database;
        this.pastTables = pastTables;
    }

    /** The table that the query looks at. It refuses a time of which Varve can't know the table. */
    public SearchedTable table(Model model, Entity entity, RowQuery query) {
        EntityTable today = new EntityTable(entity, model.settings());
        Long clock = query.clock();
        return clock == null ? new SearchedTable(today, query, null) : pastTables.at(clock, today, query);
    }

    /** {@code after} is a key in the form of {@link KeyText}. */
    public FoundRows page(SearchedTable table, @Nullable String after, int limit) {
        Entity entity = table.entity();
        List<String> start = after == null
                ? List.of()
                : KeyArguments.parts(entity, KeyText.split(after, entity.keys().size()));
        long deadline = System.nanoTime() + LONGEST.toNanos();
        BooleanSupplier timeIsUp = () -> System.nanoTime() - deadline > 0;
        if (table.past() != null) {
            return new PastRowStore(database, table, table.past()).page(start, limit, timeIsUp);
        }
        FoundRowStore store = new FoundRowStore(database, table.table(), table.query());
        return table.query().narrows()
                ? SearchSteps.run(store, start, limit, timeIsUp)
                : SearchSteps.complete(store.list(start, limit + 1), limit);
    }

    /** Refuses a wrong query at once. The result reads all of the rows, and hands each to its consumer. */
    public Consumer<Consumer<FoundRow>> all(SearchedTable table) {
        Consumer<Consumer<FoundRow>> rows = table.past() != null
                ? new PastRowStore(database, table, table.past())::forEach
                : new FoundRowStore(database, table.table(), table.query())::forEach;
        if (downloads.availablePermits() == 0) {
            throw new Refusal(
                    "Varve is sending " + MOST_DOWNLOADS + " downloads already. Try again when one has ended.");
        }
        // The permit is taken only here, since a request may end without reading the rows.
        return consumer -> {
            downloads.acquireUninterruptibly();
            try {
                rows.accept(consumer);
            } finally {
                downloads.release();
            }
        };
    }

    /** The key that the text spells, if the table has any version of it. */
    public Optional<List<String>> exactKey(Model model, Entity entity, String text) {
        return KeyArguments.spelled(entity, text).filter(key -> {
            List<PropertyFilter> parts = IntStream.range(0, key.size())
                    .mapToObj(part -> new PropertyFilter(
                            entity.keys().get(part).name(), PropertyFilter.Comparison.IS, key.get(part)))
                    .toList();
            try {
                return !new FoundRowStore(
                                database,
                                new EntityTable(entity, model.settings()),
                                new RowQuery("", "", true, "", parts))
                        .walk(List.of(), List.of(), 1)
                        .isEmpty();
            } catch (KeyRanges.TooSlow e) {
                return false; // the search that follows will say so
            }
        });
    }
}
