package dev.varve.importworker.stream.spelling;

import dev.varve.importworker.staging.ErasedKeyTable;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.model.Entity;
import jakarta.inject.Singleton;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Tells which entities and imports were filled by the first release, and so go on by its rules of spelling. */
@Singleton
public record FormerSpellingStore(StagingDatabase database) {
    /**
     * The rules of one import.
     *
     * @param keepsPadding whether {@code char(n)} values keep their spaces
     * @param hasFormerKeys whether keys may be staged, or erased, under the spelling of the first release
     * @param joinsExactly whether joins ignore the source's collations
     */
    record Rules(boolean keepsPadding, boolean hasFormerKeys, boolean joinsExactly) {
        static final Rules CURRENT = new Rules(false, false, false);
    }

    Rules of(Entity entity, int importId) {
        return database.jdbi()
                .withHandle(handle -> handle.select("""
                        SELECT keeps_padding, has_former_keys, joins_exactly FROM stg.entity, stg.stream
                        WHERE id = ? AND import_id = ?""", entity.id(), importId)
                        .map(ConstructorMapper.of(Rules.class))
                        .findOne()
                        .orElse(Rules.CURRENT));
    }

    ErasedKeys erasedKeys(Entity entity) {
        return database.jdbi().withHandle(handle -> ErasedKeyTable.read(handle, entity.id()));
    }

    boolean isStaged(Entity entity, String key) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT EXISTS (SELECT FROM %s WHERE key = ?)"
                                        .formatted(StagedObservationStore.observations(entity.id())),
                                key)
                        .mapTo(boolean.class)
                        .one());
    }
}
