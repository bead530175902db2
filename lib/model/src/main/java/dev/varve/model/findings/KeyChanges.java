package dev.varve.model.findings;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What loads did to keys. A business key is alive if its last version is not deleted, and counts once in a load.
 *
 * @param added business keys that were not alive before the load and are alive after it
 * @param changed the other business keys of which a row was written
 * @param deleted business keys that were alive before the load and are not alive after it
 * @param removedByEntity by slug, the first thousand surrogate keys that were removed from each entity
 */
public record KeyChanges(long added, long changed, long deleted, Map<String, List<Long>> removedByEntity) {
    /** The most removed surrogate keys that a log or a job lists for one entity, and the most differences. */
    public static final int MOST_LISTED = 1000;

    public static final KeyChanges NONE = new KeyChanges(0, 0, 0, Map.of());

    public KeyChanges plus(KeyChanges later) {
        Map<String, List<Long>> removed = new TreeMap<>(removedByEntity);
        later.removedByEntity.forEach((entity, keys) -> removed.merge(
                entity,
                keys,
                (first, more) -> Stream.concat(first.stream(), more.stream())
                        .limit(MOST_LISTED)
                        .toList()));
        return new KeyChanges(added + later.added, changed + later.changed, deleted + later.deleted, removed);
    }
}
