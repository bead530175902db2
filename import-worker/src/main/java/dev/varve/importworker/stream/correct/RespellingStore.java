package dev.varve.importworker.stream.correct;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.importworker.staging.StagedObservationStore;
import dev.varve.importworker.stream.intake.DirectIntakeStore;
import dev.varve.importworker.stream.spelling.Unpadding;
import dev.varve.importworker.stream.state.ColumnRewriteStore;
import dev.varve.importworker.stream.state.StagedValueTable;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** For {@link RespellHandler}: drafts an entity's observations and its imports' state without {@code char(n)} padding. */
record RespellingStore(Handle connection, Entity entity) {
    /** Whether the import has staged a key with a space anywhere in it. */
    boolean hasKeyWithSpace(int importId) {
        return anyStaged("import_id = " + importId + " AND strpos(key, ' ') > 0");
    }

    /** Whether any import but those, or a correction that is not undone, has staged a key that looks padded. */
    boolean hasPaddedKeyBeside(List<Integer> imports) {
        return anyStaged("""
                import_id <> ALL(ARRAY%s) AND %s
                AND NOT (import_id = 0 AND "offset" IN (SELECT job FROM stg.correction c JOIN stg.undo u
                                                        ON u.entity = c.entity AND u.target = c.batch))""".formatted(imports, StagedObservationStore.PADDED_KEY));
    }

    /** For an import without joins: each observation is staged anew, and taken back from its padded key. */
    void restage(int importId, Unpadding unpadding) {
        connection.execute(
                "CREATE TEMP TABLE respelled AS SELECT *, key AS padded_key FROM (%s) latest WHERE kind <> %d"
                        .formatted(
                                StagedValueTable.latestObservations(entity.id(), "import_id = " + importId),
                                Observation.Kind.ABSENT.code()));
        ColumnRewriteStore respelled = new ColumnRewriteStore(connection, "pg_temp.respelled", "true");
        respelled.rewrite("key", String.class, unpadding::key);
        respelled.rewrite("\"values\"", byte[].class, unpadding::values);
        connection.execute("""
                INSERT INTO pg_temp.remapped SELECT lane, "offset" FROM pg_temp.respelled WHERE key <> padded_key;
                ALTER TABLE pg_temp.respelled DROP padded_key;
                INSERT INTO pg_temp.observation SELECT * FROM pg_temp.respelled;
                DROP TABLE pg_temp.respelled""");

        new DirectIntakeStore(StateStore.copied(connection, importId)).rewrite(unpadding::key, unpadding::values);
    }

    /**
     * Call this in the correction's commit. From then on the import follows today's rules. The keys of its rejects lose
     * their padding too, so that an erasure finds them.
     */
    void changeOver(Import anImport, Unpadding unpadding) {
        connection.execute("UPDATE stg.entity SET keeps_padding = false WHERE id = ?", entity.id());
        StreamTable.of(connection, anImport.id()).joinByCollations();
        for (String table : RejectStore.TABLES) {
            new ColumnRewriteStore(connection, table, "job = " + anImport.streamJob())
                    .rewrite("key", String.class, unpadding::key);
        }
    }

    private boolean anyStaged(String condition) {
        return connection
                .select("SELECT EXISTS (SELECT FROM %s WHERE %s)"
                        .formatted(StagedObservationStore.observations(entity.id()), condition))
                .mapTo(boolean.class)
                .one();
    }
}
