package dev.varve.importworker.reading;

import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.model.Model;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the stored reading imports in step with the model, and tells which of them have work. */
@Singleton
public record ReadingStore(StagingDatabase database) {
    /** Stores the model's reading imports and drops the state of all others, unless staging follows a later model by then. */
    public void follow(Model model) {
        Set<Integer> others = new HashSet<>(database.jdbi()
                .withHandle(handle -> handle.select("SELECT import_id FROM stg.reading")
                        .mapTo(int.class)
                        .list()));
        for (ReadingImport reading : ReadingImport.all(model)) {
            others.remove(reading.id());
            database.unlessOutdated(
                    model.version(), transaction -> new ReadingTable(transaction, reading).follow(model.version()));
        }
        others.forEach(importId -> database.unlessOutdated(
                model.version(),
                transaction -> ReadingTable.clear(transaction, importId, "reading", "input_link", "derived_key")));
    }

    /** The ids of the running imports that have something to catch up with, or a trouble to clear. */
    public List<Integer> due() {
        return database.jdbi()
                .withHandle(handle -> handle.select("""
                                SELECT import_id FROM stg.stream s JOIN stg.reading USING (import_id)
                                WHERE %s AND (trouble IS NOT NULL OR %s)""".formatted(ReadingTable.RUNS, ReadingTable.IS_BEHIND))
                        .mapTo(int.class)
                        .list());
    }
}
