package dev.varve.importworker.stream.spelling;

import dev.varve.importworker.staging.ErasedKeys;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.staging.StagingTables;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import jakarta.inject.Singleton;
import org.jdbi.v3.core.Handle;

/** Which entities and imports go on by the rules of the first release, which filled them. */
@Singleton
public class FormerSpellingStore {
    /** Matches a business key that has a part with a space at its end. */
    public static final String PADDED_KEY = "key ~ ' (\\||$)'";

    private final StagingDatabase database;

    FormerSpellingStore(StagingDatabase database) {
        this.database = database;
    }

    /**
     * The rules of one import.
     *
     * @param keepsPadding whether {@code char(n)} values keep their spaces
     * @param hasFormerKeys whether keys may be staged, or erased, under the spelling of the first release
     * @param joinsExactly whether joins ignore the source's collations
     */
    public record Rules(boolean keepsPadding, boolean hasFormerKeys, boolean joinsExactly) {
        public static final Rules CURRENT = new Rules(false, false, false);
    }

    public Rules of(Entity entity, int importId) {
        return database.jdbi()
                .withHandle(handle -> handle.select("""
                        SELECT keeps_padding, has_former_keys, joins_exactly FROM stg.entity, stg.stream
                        WHERE id = ? AND import_id = ?""", entity.id(), importId)
                        .map((row, context) -> new Rules(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3)))
                        .findOne()
                        .orElse(Rules.CURRENT));
    }

    public ErasedKeys forgotten(Entity entity) {
        return database.jdbi().withHandle(handle -> new ErasedKeys(handle, entity.id()));
    }

    public boolean isStaged(Entity entity, String key) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT EXISTS (SELECT FROM %s WHERE key = ?)"
                                        .formatted(StagingTables.observations(entity.id())),
                                key)
                        .mapTo(boolean.class)
                        .one());
    }

    /** A new entity keeps padding too if a parent's keys have it, or its references would miss. */
    public static void inherit(Handle transaction, Model model, Entity created) {
        for (Relationship relationship : created.relationships()) {
            int parent = model.parentOf(relationship).id();
            boolean parentKeepsPadding = transaction
                    .select("SELECT keeps_padding FROM stg.entity WHERE id = ?", parent)
                    .mapTo(boolean.class)
                    .findOne()
                    .orElse(false);
            if (parentKeepsPadding && StagingTables.hasObservations(transaction, parent)) {
                transaction.execute(
                        "UPDATE stg.entity SET keeps_padding = true WHERE id = ? AND EXISTS (SELECT FROM %s WHERE %s)"
                                .formatted(StagingTables.observations(parent), PADDED_KEY),
                        created.id());
            }
        }
    }
}
