-- The jobs whose end is committed here, though the queue may not have heard of it yet. They can't be cancelled.
CREATE VIEW stg.ended_jobs AS SELECT job FROM stg.outbox WHERE batch IS NULL;
