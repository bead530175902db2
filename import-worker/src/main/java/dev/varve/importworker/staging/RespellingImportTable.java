package dev.varve.importworker.staging;

import org.jdbi.v3.core.Handle;

/**
 * Records the imports that have read an integer key, their own or a parent's, from a text such as {@code 007}. If that
 * property became text, the same row would get the key {@code 007} in place of {@code 7}, so {@code apply} asks for
 * {@code --force}.
 */
public final class RespellingImportTable {
    private RespellingImportTable() {}

    public static void add(Handle handle, int importId) {
        handle.createUpdate("""
                        INSERT INTO stg.respelling_import
                        SELECT :import EXCEPT SELECT import_id FROM stg.respelling_import""").bind("import", importId).execute();
    }
}
