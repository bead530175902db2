-- Tells this installation's slots, publications and server ids from those of another that captures the same database.
CREATE TABLE stg.installation AS SELECT gen_random_uuid() AS id;

CREATE TABLE stg.capture (
    source      text PRIMARY KEY,
    definition  text,                       -- the source as the model had it when it was last reached
    slot        text,                       -- PostgreSQL's replication slot
    position    text,                       -- where the engine resumes: Kafka has all that came before
    latest_time bigint NOT NULL DEFAULT 0,  -- the highest source time written, in microseconds
    state       text   NOT NULL DEFAULT 'starting',
    detail      text,
    slot_lag    bigint,                     -- the bytes of WAL that the slot held back when it was last asked
    asked       bigint NOT NULL DEFAULT 0,  -- counts the requests to catch up
    served      bigint NOT NULL DEFAULT 0,  -- the last request that has ended
    unmet       text                        -- why that request was not met in full
);

CREATE TABLE stg.captured_table (
    id              int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source          text   NOT NULL REFERENCES stg.capture,
    name            text   NOT NULL,
    topic           text   NOT NULL,
    snapshot        int    NOT NULL DEFAULT 0,     -- counts the snapshots that were begun
    fingerprint     text,                          -- of the table at its last whole snapshot; null while it has none
    snapshot_offset bigint NOT NULL DEFAULT 0,     -- where that snapshot starts in the topic
    readers         int[]  NOT NULL DEFAULT '{}',  -- the imports that came in time to read it
    UNIQUE (source, name)
);

-- The keys that a table's topic has left alive. Those that a new snapshot doesn't see have vanished.
CREATE TABLE stg.captured_key (
    table_id   int  NOT NULL,
    snapshot   int  NOT NULL,
    digest     uuid NOT NULL,
    key_schema int  NOT NULL,
    key        text NOT NULL,
    PRIMARY KEY (table_id, digest)
);

CREATE TABLE stg.captured_key_schema (
    id       int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_id int  NOT NULL REFERENCES stg.captured_table ON DELETE CASCADE,
    schema   text NOT NULL
);
CREATE UNIQUE INDEX ON stg.captured_key_schema (table_id, md5(schema));

-- Debezium's schema history: a binary log names no columns, so reading it takes the DDL up to that point.
CREATE TABLE stg.capture_ddl (
    source text   NOT NULL REFERENCES stg.capture ON DELETE CASCADE,
    id     bigint GENERATED ALWAYS AS IDENTITY,
    record text   NOT NULL,
    PRIMARY KEY (source, id)
);

-- Slots that are no longer read. Each holds back its server's WAL, so it stays here until it has been dropped.
CREATE TABLE stg.abandoned_slot (
    slot        text PRIMARY KEY,
    source      text NOT NULL,
    definition  text NOT NULL,
    address     text NOT NULL,
    publication text,                       -- to be dropped with it
    attempts    int  NOT NULL DEFAULT 0,
    next_try    timestamptz NOT NULL DEFAULT now(),
    problem     text
);

CREATE VIEW stg.capture_states AS
SELECT source, state, detail, slot_lag FROM stg.capture
UNION ALL
SELECT source, 'failed', string_agg(problem, ' '), NULL FROM stg.abandoned_slot
WHERE problem IS NOT NULL AND source NOT IN (SELECT source FROM stg.capture)
GROUP BY source;
