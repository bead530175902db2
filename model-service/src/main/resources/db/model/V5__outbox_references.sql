-- A topic's record no longer holds its message, whose texts may quote users' values, but a reference to this table.
DROP VIEW model.messages;
ALTER TABLE model.outbox
    DROP digest,
    ADD reference uuid NOT NULL DEFAULT gen_random_uuid(),
    ALTER payload SET STATISTICS 0;
CREATE INDEX ON model.outbox (reference);
CREATE VIEW model.messages AS SELECT reference, job, topic, payload FROM model.outbox;

-- A question names its upload by id, since a file's name may be a user's value.
CREATE VIEW model.uploads AS SELECT id, name, bytes FROM model.upload;
