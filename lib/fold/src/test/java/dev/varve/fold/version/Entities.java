package dev.varve.fold.version;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Entities for tests, whose key is the text `id`, and whose imports have the ids 1 to 3. */
public final class Entities {
    private Entities() {}

    /** Text properties named p1, p2 and so on. */
    static Entity of(Scd... historization) {
        return of(Entity.Deletes.MARK, List.of(), historization);
    }

    static Entity of(Entity.Deletes deletes, List<Relationship> relationships, Scd... historization) {
        var properties = new ArrayList<Property>();
        for (Scd scd : historization) {
            properties.add(property(properties.size() + 1, ValueType.TEXT, scd));
        }
        return of(deletes, relationships, properties);
    }

    static Entity of(Entity.Deletes deletes, List<Relationship> relationships, List<Property> others) {
        var properties = new ArrayList<>(others);
        properties.add(0, new Property(99, "id", ValueType.TEXT, true, Scd.SCD2, null, null, null));
        return new Entity(
                100,
                "Thing",
                "thing",
                null,
                Scd.SCD2,
                deletes,
                Entity.DeltaDetection.HASH,
                Entity.ForeignKeys.NONE,
                null,
                properties,
                relationships,
                List.of(),
                IntStream.rangeClosed(1, 3)
                        .mapToObj(id -> Import.withDefaults("import" + id, "files", id + ".csv")
                                .withIds(id, 0))
                        .toList(),
                Map.of());
    }

    static Property property(int id, ValueType type, Scd scd) {
        return new Property(id, "p" + id, type, false, scd, null, null, null);
    }
}
