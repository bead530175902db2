package dev.varve.importworker.reading;

import com.google.common.collect.Lists;
import dev.varve.mapping.reading.Inputs;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.error.Refusal;
import dev.varve.platform.database.Databases;
import dev.varve.platform.table.ChangeListStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.KeyColumns;
import dev.varve.platform.table.TablesInMigration;
import dev.varve.platform.table.Views;
import dev.varve.protocol.message.Query;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Reads samples of entities' tables for a preview, in the caller's snapshot. */
final class InputSampleStore {
    /** A stream finds partners through its own index. A preview has none, and searches at most that many versions. */
    static final int SEARCHED_ROWS = 200_000;

    private static final int KEY_BYTES = 100;

    private final Handle handle;
    private final Model model;

    private InputSampleStore(Handle handle, Model model) {
        this.handle = handle;
        this.model = model;
    }

    /** {@code whole} says that the entity has no other keys. */
    record Keys(List<String> first, boolean whole) {}

    /** Runs the work in one snapshot of those entities. */
    static <T> T read(Jdbi jdbi, Model model, Collection<Entity> entities, Function<InputSampleStore, T> work) {
        try (Handle connection = jdbi.open()) {
            return ChangeListStore.inSnapshot(
                    connection, model, entities, snapshot -> work.apply(new InputSampleStore(snapshot, model)));
        } catch (TablesInMigration e) {
            throw new Refusal("A change of the model is being applied. Try again when it has ended.");
        }
    }

    /** Some of the entity's present rows, with all its properties. */
    Query.Sample presentRows(Entity entity, int most) {
        List<Property> properties = entity.properties();
        String sql = "SELECT %s FROM (%s) present LIMIT %d"
                .formatted(
                        properties.stream().map(KeyColumns::canonical).collect(Collectors.joining(", ")),
                        Views.currentQuery(table(entity)),
                        most);
        List<Map<String, @Nullable String>> rows = handle.createQuery(sql)
                .map((row, context) -> {
                    Map<String, @Nullable String> cells = new HashMap<>();
                    for (int i = 0; i < properties.size(); i++) {
                        cells.put(properties.get(i).name(), row.getString(i + 1));
                    }
                    return cells;
                })
                .list();
        return Query.Sample.of(Lists.transform(properties, Property::name), rows);
    }

    /** The keys of the entity's first versions, of which it reads that many. */
    Keys firstKeys(Entity entity, int versions) {
        List<String> keys = handle.createQuery("SELECT %s FROM %s"
                        .formatted(new KeyColumns(entity.keys()).text(), firstRows(entity, versions + 1)))
                .mapTo(String.class)
                .list();
        return new Keys(keys.stream().limit(versions).distinct().toList(), keys.size() <= versions);
    }

    /** Whether a search for partners covers all of the entity's versions. */
    boolean isSearchedWhole(Entity entity) {
        return handle.select("SELECT count(*) <= ? FROM " + firstRows(entity, SEARCHED_ROWS + 1), SEARCHED_ROWS)
                .mapTo(boolean.class)
                .one();
    }

    /** The import's inputs. {@code searched} hears of each side in which partners are searched, and not looked up by key. */
    Inputs inputsOf(ReadingImport reading, IntConsumer searched) {
        return new InputTableStore(handle, model, reading, (end, values, budget) -> {
            searched.accept(end.side());
            Entity input = reading.inputs().get(end.side());
            String sql = "SELECT DISTINCT %s FROM %s WHERE (%s) = ANY(:values::text[])"
                    .formatted(
                            new KeyColumns(input.keys()).text(),
                            firstRows(input, SEARCHED_ROWS),
                            new KeyColumns(end.properties()).text());
            List<String> keys = new ArrayList<>();
            handle.createQuery(sql)
                    .bind("values", Databases.array(values))
                    .setFetchSize(Databases.FETCH_ROWS)
                    .mapTo(String.class)
                    .forEach(key -> {
                        budget.spend(KEY_BYTES + key.length());
                        keys.add(key);
                    });
            return keys;
        });
    }

    private String firstRows(Entity entity, int most) {
        EntityTable table = table(entity);
        return "(SELECT * FROM %s WHERE %s <> -1 ORDER BY %2$s LIMIT %d) first"
                .formatted(table.name(), table.surrogateKey(), most);
    }

    private EntityTable table(Entity entity) {
        return new EntityTable(entity, model.settings());
    }
}
