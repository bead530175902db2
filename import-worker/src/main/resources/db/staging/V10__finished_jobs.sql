-- The jobs that an import worker is done with, though the queue may not have heard of it yet. Each has either staged a
-- batch or ended without one.
CREATE VIEW stg.finished_jobs AS SELECT job, batch IS NOT NULL AS staged FROM stg.outbox;
