package dev.varve.modelservice.queue;

import dev.varve.model.value.ValueText;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.api.Trace;
import dev.varve.protocol.message.LoadLog;
import jakarta.inject.Singleton;

/** The steps that jobs have taken, in {@code model.job_step}, and streams' events a minute, in {@code model.stream_rate}. */
@Singleton
public class JobTraceStore {
    private final ModelDatabase database;

    public JobTraceStore(ModelDatabase database) {
        this.database = database;
    }

    /** Records that a step starts now, unless an earlier report has named it. */
    public void startStep(long job, String name) {
        database.execute(
                "INSERT INTO model.job_step (job, name) VALUES (?, left(?, 200)) ON CONFLICT DO NOTHING",
                job,
                ValueText.storable(name));
    }

    /** Adds the events of a stream's load to the minute in which it ended, and drops minutes that are no longer shown. */
    public void countEvents(LoadLog log) {
        String sql = """
                WITH old AS (
                    DELETE FROM model.stream_rate WHERE job = :job AND minute < :endedAt::timestamptz - interval '2 hours')
                INSERT INTO model.stream_rate AS rate VALUES (:job, date_trunc('minute', :endedAt::timestamptz), :read)
                ON CONFLICT (job, minute) DO UPDATE SET events = rate.events + excluded.events""";
        database.jdbi()
                .useHandle(handle -> handle.createUpdate(sql).bindMethods(log).execute());
    }

    public Trace of(long job) {
        String steps = "SELECT name, started_at FROM model.job_step WHERE job = ? ORDER BY started_at";
        String rate = """
                SELECT coalesce(events, 0)
                FROM generate_series(59, 0, -1) ago
                LEFT JOIN model.stream_rate ON job = ? AND minute = date_trunc('minute', now()) - ago * interval '1 minute'
                ORDER BY ago DESC""";
        return new Trace(database.list(steps, Trace.Step.class, job), database.list(rate, Long.class, job));
    }
}
