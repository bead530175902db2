-- A topic's record no longer holds its message, whose texts may quote users' values, but a reference to this table.
DROP VIEW cor.messages;
ALTER TABLE cor.outbox
    DROP digest,
    ADD reference uuid NOT NULL DEFAULT gen_random_uuid(),
    ALTER payload SET STATISTICS 0;
CREATE INDEX ON cor.outbox (reference);
CREATE VIEW cor.messages AS SELECT reference, job, topic, payload FROM cor.outbox;
