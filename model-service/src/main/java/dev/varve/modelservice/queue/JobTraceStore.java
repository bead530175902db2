package dev.varve.modelservice.queue;

import dev.varve.model.value.ValueText;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.protocol.api.Trace;
import dev.varve.protocol.message.LoadLog;
import jakarta.inject.Singleton;
import java.sql.Timestamp;
import java.util.List;

/** The steps that jobs have taken, and the rates of streams. */
@Singleton
public class JobTraceStore {
    private final ModelDatabase database;

    JobTraceStore(ModelDatabase database) {
        this.database = database;
    }

    /** A step starts with the first report that names it. */
    public void step(long job, String name) {
        database.jdbi()
                .useHandle(handle -> handle.execute(
                        "INSERT INTO model.job_step (job, name) VALUES (?, left(?, 200)) ON CONFLICT DO NOTHING",
                        job,
                        ValueText.storable(name)));
    }

    public void count(LoadLog log) {
        database.jdbi()
                .useHandle(handle -> handle.createUpdate("""
                WITH old AS (
                    DELETE FROM model.stream_rate WHERE job = :job AND minute < :at::timestamptz - interval '2 hours')
                INSERT INTO model.stream_rate AS rate VALUES (:job, date_trunc('minute', :at::timestamptz), :events)
                ON CONFLICT (job, minute) DO UPDATE SET events = rate.events + excluded.events""")
                        .bind("job", log.job())
                        .bind("at", Timestamp.from(log.endedAt()))
                        .bind("events", log.read())
                        .execute());
    }

    public Trace of(long job) {
        List<Trace.Step> steps = database.jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT name, started_at FROM model.job_step WHERE job = ? ORDER BY 2", job)
                        .map((row, context) -> new Trace.Step(
                                row.getString(1), row.getTimestamp(2).toInstant()))
                        .list());
        return new Trace(steps, rate(job));
    }

    public List<Long> rate(long job) {
        return database.jdbi()
                .withHandle(handle -> handle.select("""
                SELECT coalesce(events, 0)
                FROM generate_series(59, 0, -1) ago
                LEFT JOIN model.stream_rate ON job = ? AND minute = date_trunc('minute', now()) - ago * interval '1 minute'
                ORDER BY ago DESC""", job).mapTo(Long.class).list());
    }
}
