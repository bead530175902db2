-- What each entity's table has shown from a clock time on: the fold of its staging up to a batch, under a model version.
-- It holds no values, and is never pruned.
CREATE TABLE cor.table_state (
    entity        int REFERENCES cor.entity ON DELETE CASCADE,
    since         timestamptz,
    batch         bigint NOT NULL,
    model_version int NOT NULL,
    gap           text, -- why no fold gives what the table showed: UNRECORDED or HELD_EVENTS
    PRIMARY KEY (entity, since)
);
CREATE VIEW cor.table_states AS SELECT entity, since, batch, model_version, gap FROM cor.table_state;

INSERT INTO cor.table_state
SELECT id, timestamptz '-infinity', 0, 0, 'UNRECORDED' FROM cor.entity
UNION ALL
SELECT id, now(), loaded_batch, version, NULL FROM cor.entity, cor.model;
