package dev.varve.importworker.reading;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.varve.mapping.reading.JoinedVersions;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.ChangeListStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.KeyColumns;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.result.ResultIterator;

/**
 * Finds the {@linkplain JoinedVersions#root roots} whose rows may have changed. It starts from the input keys that have changed,
 * and follows the joins to their present and former partners. All keys that it reaches are in the temporary table {@code
 * reached}. Those that it reaches from an erased key are marked, since their rows may have held that key's values.
 */
final class DueRootStore {
    private final Handle handle;
    private final Model model;
    private final ReadingImport reading;
    private final InputLinkTable links;

    DueRootStore(Handle handle, Model model, ReadingImport reading, InputLinkTable links) {
        this.handle = handle;
        this.model = model;
        this.reading = reading;
        this.links = links;
        handle.execute("""
                CREATE TEMP TABLE reached (side int, key text COLLATE "C", erased boolean)""");
    }

    /** Reaches the keys that an input's changes after one number and up to another have touched. */
    void addChanged(Entity input, long after, long upTo) {
        EntityTable table = new EntityTable(input, model.settings());
        String rows = """
                (SELECT unnest(surrogate_keys) AS bg_touched FROM %s) touched,
                LATERAL (SELECT * FROM %s WHERE %s = bg_touched OFFSET 0) changed""".formatted(ChangeListStore.lists(input.id(), after, upTo), table.name(), table.surrogateKey());
        for (int side : sidesOf(input.id())) {
            addKeys(side, rows);
            handle.execute("""
                    INSERT INTO reached SELECT ?, key, false FROM cor.removed_keys
                    WHERE entity = ? AND change_number > ? AND change_number <= ?""", side, input.id(), after, upTo);
            links.add(side, rows);
        }
    }

    /** Reaches every root. Call it after {@link #followJoins}, which has nothing to add to them. */
    void addAll() {
        for (int side = 0; side < reading.inputs().size(); side++) {
            String table = new EntityTable(reading.inputs().get(side), model.settings()).name();
            links.add(side, table);
            if (reading.rootSides().contains(side)) {
                addKeys(side, table);
            }
        }
    }

    /** Reaches the keys in the temporary table {@code erased_input}. */
    void addErased() {
        handle.execute("""
                CREATE TEMP TABLE present_link (join_end int, key text COLLATE "C", value text COLLATE "C")""");
        for (int side = 0; side < reading.inputs().size(); side++) {
            try (ResultIterator<String> erased = handle.select(
                            """
                            WITH added AS (
                                INSERT INTO reached SELECT ?, key, true FROM erased_input
                                WHERE entity = ? AND key IS NOT NULL RETURNING key)
                            SELECT key FROM added""", side, reading.inputs().get(side).id())
                    .setFetchSize(Databases.FETCH_ROWS)
                    .mapTo(String.class)
                    .iterator()) {
                for (Iterator<List<String>> parts = Iterators.partition(erased, Databases.FETCH_ROWS);
                        parts.hasNext(); ) {
                    links.notePresent(side, parts.next());
                }
            }
        }
    }

    /**
     * Goes from each join's right side to its left, and so to side 0. It then goes back towards each full join, since a row
     * that has gained or lost a partner there decides whether that partner has a row of its own.
     */
    void followJoins() {
        Lists.reverse(reading.joins()).forEach(join -> follow(join.right(), join.left()));
        reading.joins().stream().filter(this::leadsToFullJoin).forEach(join -> follow(join.left(), join.right()));
    }

    /** A query of each root that has been reached: {@code side}, {@code key} and {@code erased}. */
    String roots() {
        return "SELECT side, key, bool_or(erased) AS erased FROM reached WHERE side IN (%s) GROUP BY key, side"
                .formatted(Joiner.on(", ").join(reading.rootSides()));
    }

    private void addKeys(int side, String rows) {
        Entity input = reading.inputs().get(side);
        handle.execute("INSERT INTO reached SELECT DISTINCT %d, %s, false FROM %s WHERE %s <> -1"
                .formatted(
                        side,
                        new KeyColumns(input.keys()).text(),
                        rows,
                        new EntityTable(input, model.settings()).surrogateKey()));
    }

    private void follow(ReadingImport.JoinEnd from, ReadingImport.JoinEnd to) {
        handle.execute("""
                INSERT INTO reached SELECT %d, partner.key, erased
                FROM (SELECT had.value, bool_or(erased) AS erased FROM reached, LATERAL (%s) had
                      WHERE side = %d GROUP BY 1) wanted,
                     LATERAL (%s) partner""".formatted(
                to.side(), links.valuesOf(from, "reached.key"), from.side(), links.keysWith(to, "wanted.value")));
    }

    private boolean leadsToFullJoin(ReadingImport.Join join) {
        return join.full()
                || reading.joins().stream()
                        .anyMatch(later -> later.left().side() == join.right().side() && leadsToFullJoin(later));
    }

    private List<Integer> sidesOf(int entity) {
        return IntStream.range(0, reading.inputs().size())
                .filter(side -> reading.inputs().get(side).id() == entity)
                .boxed()
                .toList();
    }
}
