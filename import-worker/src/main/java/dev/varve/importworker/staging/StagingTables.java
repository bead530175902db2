package dev.varve.importworker.staging;

import dev.varve.importworker.stream.spelling.FormerSpellingStore;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.platform.database.GrantStore;
import jakarta.inject.Singleton;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Gives each entity of the model its row in staging, and its table of observations. */
@Singleton
public class StagingTables {
    private final StagingDatabase database;

    StagingTables(StagingDatabase database) {
        this.database = database;
    }

    /**
     * Adds the model's new entities. All jobs wait for this, so it takes no lock on any other entity. Does nothing where
     * another worker has followed this version or a later one.
     */
    public void follow(Model model) {
        database.jdbi().useTransaction(transaction -> {
            if (transaction.execute(
                            "UPDATE stg.model SET version = ? WHERE version < ?", model.version(), model.version())
                    == 0) {
                return;
            }
            List<Integer> known = transaction
                    .createQuery("SELECT id FROM stg.entity ORDER BY id")
                    .mapTo(int.class)
                    .list();
            for (Entity entity : model.entities()) {
                if (!known.contains(entity.id())) {
                    transaction.execute("INSERT INTO stg.entity (id, slug) VALUES (?, ?)", entity.id(), entity.slug());
                    FormerSpellingStore.inherit(transaction, model, entity);
                }
            }
        });
    }

    public static String observations(int entity) {
        return "stg.observation_" + entity;
    }

    /** False until the entity's first batch. */
    public static boolean hasObservations(Handle handle, int entity) {
        return handle.select(
                        "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'stg' AND tablename = ?)",
                        "observation_" + entity)
                .mapTo(boolean.class)
                .one();
    }

    /** The first batch does this, since only a table that is new in a transaction can be filled with COPY FREEZE. */
    static void createObservations(Handle transaction, int id) {
        transaction.execute("""
                CREATE TABLE stg.observation_%1$d (
                    batch     bigint NOT NULL,
                    micros    bigint,
                    "offset"  bigint NOT NULL,
                    import_id int NOT NULL,
                    lane      int NOT NULL,
                    kind      smallint NOT NULL,
                    lifts     boolean NOT NULL,
                    digest    uuid,
                    key       text COLLATE "C" NOT NULL,
                    position  bytea,
                    "values"  bytea,
                    origin    bytea);
                ALTER TABLE stg.observation_%1$d REPLICA IDENTITY FULL;
                CREATE VIEW stg.observations_%1$d AS SELECT * FROM stg.observation_%1$d""".formatted(id));
        GrantStore.complete(transaction, "stg");
    }
}
