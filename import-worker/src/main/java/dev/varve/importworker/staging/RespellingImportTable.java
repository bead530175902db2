package dev.varve.importworker.staging;

import org.jdbi.v3.core.Handle;

/**
 * Records the imports that have read an integer key or {@code via} from another text than its plain digits. Widening
 * it to text would turn their key 7 into 007, so {@code apply} asks for {@code --force} there.
 */
public final class RespellingImportTable {
    private RespellingImportTable() {}

    public static void add(Handle handle, int importId) {
        handle.createUpdate("""
                        INSERT INTO stg.respelling_import
                        SELECT :import EXCEPT SELECT import_id FROM stg.respelling_import""").bind("import", importId).execute();
    }
}
