-- A topic's record no longer holds its message, whose texts may quote users' values, but a reference to this table.
DROP VIEW stg.messages;
ALTER TABLE stg.outbox
    DROP digest,
    ADD reference uuid NOT NULL DEFAULT gen_random_uuid(),
    ALTER payload SET STATISTICS 0;
CREATE INDEX ON stg.outbox (reference);
CREATE VIEW stg.messages AS SELECT reference, job, topic, payload FROM stg.outbox;

-- Answers to the model service's questions. They may hold rows of a source, so they stay off the topic and the WAL.
CREATE UNLOGGED TABLE stg.answer (
    question text PRIMARY KEY,
    payload  text NOT NULL,
    at       timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE stg.answer ALTER payload SET STATISTICS 0;
CREATE VIEW stg.answers AS SELECT question, payload FROM stg.answer;
