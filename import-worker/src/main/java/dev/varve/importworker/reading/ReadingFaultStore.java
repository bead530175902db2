package dev.varve.importworker.reading;

import dev.varve.fold.observation.Observation;
import dev.varve.importworker.staging.OutputWriter;
import dev.varve.importworker.staging.RejectStore;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.mapping.reading.ReadingImport;
import dev.varve.platform.database.Databases;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A reading import's rejects and rule errors. They say what is wrong with its inputs now, so a catch-up replaces those of all
 * rows that it maps. It keeps the new ones in temporary tables until it stages its batch.
 */
final class ReadingFaultStore {
    private final Handle handle;
    private final int entity;
    private final long job;
    private final boolean hasStored;
    private final boolean replacesAll;
    private @Nullable OutputWriter added;
    private long rejected;

    ReadingFaultStore(Handle handle, ReadingImport reading, boolean replacesAll) {
        this.handle = handle;
        this.entity = reading.entity().id();
        this.job = reading.definition().streamJob();
        this.replacesAll = replacesAll;
        this.hasStored = handle.select("""
                        SELECT EXISTS (SELECT FROM stg.reject WHERE job = ?)
                            OR EXISTS (SELECT FROM cls.rule_error WHERE job = ? AND warned)""", job, job).mapTo(boolean.class).one();
        if (hasStored) {
            handle.execute("CREATE TEMP TABLE replaced (position text)");
        }
    }

    static RejectedRow reject(
            ReadingImport reading, @Nullable String key, long time, String position, String reason, String data) {
        RejectedRow.Event event = new RejectedRow.Event(Observation.READING_PARTITION, time, new byte[0]);
        return new RejectedRow(reading.id(), key, time, position, reason, data, event);
    }

    /** The stored faults at those positions are to go. */
    void replace(List<String> positions) {
        if (hasStored && !replacesAll) {
            handle.execute("INSERT INTO replaced SELECT unnest(?::text[])", Databases.array(positions));
        }
    }

    void add(StagedOutput faults) {
        if (faults.isEmpty()) {
            return;
        }
        if (added == null) {
            handle.execute("""
                    CREATE TEMP TABLE reject (LIKE stg.reject INCLUDING DEFAULTS INCLUDING IDENTITY);
                    CREATE TEMP TABLE rule_error (LIKE cls.rule_error INCLUDING DEFAULTS INCLUDING IDENTITY)""");
            added = OutputWriter.toTemporaryTables(handle, entity);
        }
        rejected += added.write(0, job, faults).rejects().size();
    }

    /** Call it in the batch's transaction. Returns the number of rejects that it has added. */
    long store() {
        if (hasStored) {
            String replaced = replacesAll ? "true" : "position = ANY(ARRAY(SELECT position FROM replaced))";
            handle.execute("DELETE FROM stg.reject WHERE job = ? AND lane IS NOT NULL AND " + replaced, job);
            handle.execute("DELETE FROM cls.rule_error WHERE entity = ? AND job = ? AND " + replaced, entity, job);
        }
        if (added != null) {
            RejectStore.of(handle, entity).addFromTemporary(0);
        }
        return rejected;
    }
}
