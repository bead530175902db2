-- The jobs whose end is committed here, though the queue may not have heard of it yet. They can't be cancelled.
CREATE VIEW cor.ended_jobs AS SELECT job FROM cor.outbox;
