package dev.varve.importworker.reading;

import dev.varve.importworker.job.RunningJob;
import dev.varve.importworker.staging.Staging;
import dev.varve.importworker.staging.StagingDatabase;
import dev.varve.importworker.stream.state.StreamTable;
import dev.varve.model.Import;
import dev.varve.model.error.Refusal;
import dev.varve.platform.job.JobWatcher;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/**
 * The part of {@code varve retry} that concerns imports which read entities. A reject of theirs keeps no record to try again,
 * so the import reads all of its inputs again. Its stream does that work, and counts it.
 */
@Singleton
public record ReadingRetryStore(StagingDatabase database, Staging staging) {
    private static final Duration POLL = Duration.ofMillis(50);

    /** Returns when that is loaded, with the number of rows that are still rejected. Empty if none was. */
    public OptionalLong retry(RunningJob job, List<Import> imports) throws InterruptedException {
        List<Import> withRejects =
                imports.stream().filter(anImport -> rejects(anImport) > 0).toList();
        for (Import anImport : withRejects) {
            refuseIfHalted(job, anImport);
            readAllAgain(anImport);
            JobWatcher.withoutPermit(() -> {
                while (isReadingAll(anImport)) {
                    job.progress("reading the inputs of the import " + anImport.name() + " again", null, null);
                    refuseIfHalted(job, anImport);
                    Thread.sleep(POLL.toMillis());
                }
            });
            staging.awaitLoads(job);
            refuseIfHalted(job, anImport);
        }
        return withRejects.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(withRejects.stream().mapToLong(this::rejects).sum());
    }

    private long rejects(Import anImport) {
        return database.jdbi()
                .withHandle(
                        handle -> handle.select("SELECT count(*) FROM stg.reject WHERE job = ?", anImport.streamJob())
                                .mapTo(long.class)
                                .one());
    }

    private void readAllAgain(Import anImport) {
        database.jdbi().useTransaction(transaction -> {
            StreamTable.of(transaction, anImport.id()).raiseRevision();
            transaction.execute("UPDATE stg.reading SET definition = NULL WHERE import_id = ?", anImport.id());
        });
    }

    /** False too if the import was removed meanwhile. */
    private boolean isReadingAll(Import anImport) {
        return database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT EXISTS (SELECT FROM stg.reading WHERE import_id = ? AND definition IS NULL)",
                                anImport.id())
                        .mapTo(boolean.class)
                        .one());
    }

    /**
     * Waiting would not help, since a resume queues behind this job. The cause stays with the stream, where a forget of an
     * input finds it.
     */
    private void refuseIfHalted(RunningJob job, Import anImport) {
        String sql = """
                SELECT EXISTS (SELECT FROM stg.stream_states JOIN stg.readings USING (import_id)
                               WHERE import_id = ? AND (state IN ('paused', 'stopped') OR held_up))""";
        if (database.jdbi()
                .withHandle(handle ->
                        handle.select(sql, anImport.id()).mapTo(boolean.class).one())) {
            throw new Refusal("The import %s of %s is halted, and job %d says why. Retry once it runs again."
                    .formatted(anImport.name(), job.entity().slug(), anImport.streamJob()));
        }
    }
}
