-- The last row of cor.load_failure that was answered. The entity's loads go on once they see its id here.
ALTER TABLE stg.entity ADD answered_failure uuid;
CREATE VIEW stg.answered_failures AS SELECT id AS entity, answered_failure AS id FROM stg.entity;

ALTER TABLE stg.batch
    ADD rehearsal   boolean NOT NULL DEFAULT false, -- a dry run that its job waits for, and that has no load log
    ADD first_batch bigint; -- of a batch that catches up with held events: the first batch that staged them
CREATE OR REPLACE VIEW stg.batches AS SELECT * FROM stg.batch;

-- The rehearsal of a retry or a reprocessing in which PostgreSQL refused this event's row again.
ALTER TABLE stg.reject ADD refused_in bigint;

-- Whether the stream stopped for a failure, so that `varve resume` ends the stop as a later model does.
ALTER TABLE stg.stream ADD stopped_by_failure boolean NOT NULL DEFAULT false;

-- Events that were staged and could not be loaded when their stream stopped, with the sums of their batches.
CREATE TABLE stg.held_events (
    job         bigint PRIMARY KEY,
    entity      int NOT NULL REFERENCES stg.entity ON DELETE CASCADE,
    first_batch bigint NOT NULL,
    read        bigint NOT NULL,
    rejected    bigint NOT NULL,
    warnings    text[] NOT NULL
);

-- The work that runs now, or ran when its process died; see CrashGuard.
CREATE TABLE stg.attempt (
    work    text PRIMARY KEY,
    process uuid,
    crashes int NOT NULL DEFAULT 0
);
