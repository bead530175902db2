package dev.varve.fold.observation;

import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Scd;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.stream.IntStream;

/** Where an entity's values lie in a row: one slot for each property in model order, then the source system. */
public final class RowLayout {
    /** The id under which staging stores the source system. */
    static final int SOURCE_SYSTEM_ID = 0;

    private final Entity entity;
    private final List<Property> properties;
    private final int[] keys;

    public RowLayout(Entity entity) {
        this.entity = entity;
        this.properties = entity.properties();
        this.keys = slots(entity.keys());
    }

    public Entity entity() {
        return entity;
    }

    public int width() {
        return properties.size() + 1;
    }

    public int sourceSystem() {
        return properties.size();
    }

    public int slot(String property) {
        return properties.indexOf(entity.property(property).orElseThrow());
    }

    public int[] slots(Scd scd) {
        return slots(entity.properties(scd));
    }

    public int[] keys() {
        return keys.clone();
    }

    /** The slots that an observation can state: all but the keys. */
    public int[] statable() {
        return IntStream.range(0, width())
                .filter(slot -> slot == sourceSystem() || !properties.get(slot).key())
                .toArray();
    }

    public ValueType type(int slot) {
        return slot == sourceSystem() ? ValueType.TEXT : properties.get(slot).type();
    }

    /** Whether a date that was staged for this slot must be read as a midnight, since its type became timestamp. */
    boolean datesAreMidnights(int slot) {
        return type(slot) == ValueType.TIMESTAMP
                || (slot != sourceSystem() && properties.get(slot).wasTimestamp());
    }

    int id(int slot) {
        return slot == sourceSystem() ? SOURCE_SYSTEM_ID : properties.get(slot).id();
    }

    private int[] slots(List<Property> some) {
        return some.stream().mapToInt(properties::indexOf).toArray();
    }
}
