package dev.varve.modelservice.inspect;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.value.KeyText;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.protocol.api.Page;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Serves {@code varve preview}: an entity's latest staged values. */
@Singleton
public class StagedRows {
    /** The fewest keys to read at once, even for a short page, since many of them may be deleted. */
    private static final int FEWEST_KEYS = 200;

    private final ModelVersions models;
    private final StagedDataStore staging;

    StagedRows(ModelVersions models, StagedDataStore staging) {
        this.models = models;
        this.staging = staging;
    }

    private record Row(String key, Map<String, @Nullable String> values) {}

    /** The latest values of the keys that exist, by property name. */
    public Page<Map<String, @Nullable String>> preview(String name, @Nullable String after, int limit) {
        Entity entity = ModelVersions.entity(models.current(), name);
        Page<Row> page =
                Page.of(staging.read(entity, reader -> rows(entity, reader, after, limit + 1)), limit, Row::key);
        return new Page<>(page.items().stream().map(Row::values).toList(), page.next());
    }

    /** The latest values of one key, which is in the form of {@link KeyText}. It is empty unless the key exists. */
    public Optional<Map<String, @Nullable String>> latest(String name, String key) {
        Entity entity = ModelVersions.entity(models.current(), name);
        RowLayout layout = new RowLayout(entity);
        try (MemoryBudget budget = MemoryBudget.forKey(entity, key)) {
            return staging.read(
                    entity,
                    reader -> Optional.ofNullable(
                                    reader.observations(List.of(key), 0, budget).get(key))
                            .map(observations -> new Fold(layout).latest(key, reader.timeline(layout), observations))
                            .map(values -> named(entity.properties(), values)));
        }
    }

    private static List<Row> rows(Entity entity, StagingViewStore reader, @Nullable String after, int wanted) {
        RowLayout layout = new RowLayout(entity);
        Timeline timeline = reader.timeline(layout);
        Fold fold = new Fold(layout);
        List<Row> rows = new ArrayList<>();
        Optional<String> last = Optional.ofNullable(after);
        while (rows.size() < wanted) {
            List<String> keys = reader.keysAfter(last, Math.max(FEWEST_KEYS, wanted - rows.size()));
            if (keys.isEmpty()) {
                break;
            }
            MemoryBudget.inParts(keys, key -> MemoryBudget.describe(entity, key), (some, budget) -> {
                if (rows.size() < wanted) {
                    reader.observations(some, 0, budget).forEach((key, observations) -> {
                        @Nullable String[] latest = fold.latest(key, timeline, observations);
                        if (latest != null) {
                            rows.add(new Row(key, named(entity.properties(), latest)));
                        }
                    });
                }
            });
            last = Optional.of(keys.get(keys.size() - 1));
        }
        return rows;
    }

    private static Map<String, @Nullable String> named(List<Property> properties, @Nullable String[] values) {
        Map<String, @Nullable String> named = new LinkedHashMap<>();
        for (int slot = 0; slot < properties.size(); slot++) {
            named.put(properties.get(slot).name(), values[slot]);
        }
        return named;
    }
}
