-- Imports that read topics: how far they have read, and what they must remember of earlier events.

CREATE TABLE stg.stream (
    import_id   int PRIMARY KEY,
    job         bigint NOT NULL,
    topics      text[] NOT NULL,
    joins       text NOT NULL DEFAULT '[]', -- as the kept rows were last linked
    missing     text[] NOT NULL DEFAULT '{}',
    halt        text CHECK (halt IN ('paused', 'stopped')),
    halt_detail text,
    trouble     text, -- what it waits for
    revision    bigint NOT NULL DEFAULT 0,
    last_batch  bigint NOT NULL DEFAULT 0
);

CREATE TABLE stg.lane (
    id            int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    import_id     int NOT NULL REFERENCES stg.stream ON DELETE CASCADE,
    topic         text NOT NULL,
    topic_id      text NOT NULL,
    partition     int NOT NULL,
    next_offset   bigint NOT NULL,
    joined_offset bigint NOT NULL DEFAULT 0, -- next_offset when no kept row last waited to be joined
    end_offset    bigint NOT NULL,
    diverged      boolean NOT NULL DEFAULT false,
    retired       boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX ON stg.lane (import_id, topic, partition) WHERE NOT retired;

-- A late event can overturn what was said against a later one.
CREATE INDEX ON stg.reject USING hash (position) WHERE lane IS NOT NULL;
CREATE INDEX ON cls.rule_error USING hash (position);

-- In the tables below, row_id is a digest that stands for one row of the source, and the columns from lane to digest
-- are what orders its events, as in an observation.

-- The business keys that a message key has had, where the one can't be told from the other.
CREATE TABLE stg.row_key (
    import_id  int NOT NULL,
    row_id     uuid NOT NULL,
    lane       int NOT NULL,
    "offset"   bigint NOT NULL,
    kind       smallint NOT NULL,
    micros     bigint NOT NULL,
    position   bytea,
    lifts      boolean NOT NULL,
    digest     uuid,
    key        text,
    "values"   bytea, -- of an event that leaves some out
    before_key text, -- the key that the event says its row had
    ended      text -- the key that is staged as deleted by this event
);
CREATE INDEX ON stg.row_key (row_id);

-- Events that move a row to another business key and leave values out, which then come from the old key.
CREATE TABLE stg.heir (
    import_id int NOT NULL,
    lane      int NOT NULL,
    "offset"  bigint NOT NULL,
    kind      smallint NOT NULL,
    micros    bigint NOT NULL,
    position  bytea,
    lifts     boolean NOT NULL,
    digest    uuid,
    key       text NOT NULL,
    "values"  bytea NOT NULL,
    old_key   text NOT NULL,
    staged    bytea,
    PRIMARY KEY (lane, "offset")
);
CREATE INDEX ON stg.heir (import_id, old_key);
CREATE INDEX ON stg.heir (import_id) WHERE staged IS NULL;

-- What events stated for the expressions that have several inputs.
CREATE TABLE stg.stated_input (
    import_id int NOT NULL,
    row_id    uuid NOT NULL,
    lane      int NOT NULL,
    "offset"  bigint NOT NULL,
    kind      smallint NOT NULL,
    micros    bigint NOT NULL,
    position  bytea,
    lifts     boolean NOT NULL,
    digest    uuid,
    key       text NOT NULL,
    heir_of   uuid, -- the row's id before its primary key changed
    inputs    text NOT NULL,
    record    bytea, -- of an event that lacks inputs, so that it can be mapped again
    carried   uuid -- a digest of the earlier inputs that it was mapped with
);
CREATE INDEX ON stg.stated_input (row_id);
CREATE INDEX ON stg.stated_input (row_id) WHERE record IS NOT NULL;
CREATE INDEX ON stg.stated_input (heir_of) WHERE heir_of IS NOT NULL;

-- The events of every side of a join.
CREATE TABLE stg.source_row (
    import_id int NOT NULL,
    row_id    uuid NOT NULL,
    lane      int NOT NULL,
    "offset"  bigint NOT NULL,
    kind      smallint NOT NULL,
    micros    bigint NOT NULL,
    position  bytea,
    lifts     boolean NOT NULL,
    digest    uuid,
    side      text NOT NULL,
    heir_of   uuid,
    body      bytea
);
CREATE INDEX ON stg.source_row (row_id);
CREATE INDEX ON stg.source_row (heir_of) WHERE heir_of IS NOT NULL;

-- The values that a row has ever had in the columns of a join, as digests.
CREATE TABLE stg.row_link (
    import_id int NOT NULL,
    row_id    uuid,
    link      uuid,
    reaches   uuid, -- for a partner, the link of the rows that it may be joined to
    PRIMARY KEY (row_id, link)
);
CREATE INDEX ON stg.row_link (link);

-- Rows whose events or partners have changed since they were last joined.
CREATE TABLE stg.changed_row (
    import_id int,
    side      text,
    row_id    uuid,
    PRIMARY KEY (import_id, side, row_id)
);

-- What is staged for each instant of a primary row, under the lane and offset of the event that caused it.
CREATE TABLE stg.joined_row (
    import_id int NOT NULL,
    row_id    uuid NOT NULL,
    lane      int NOT NULL,
    "offset"  bigint NOT NULL,
    micros    bigint NOT NULL,
    digest    uuid, -- of the joined row; null to have it mapped again
    key       text,
    stated    boolean NOT NULL,
    ended     text,
    place     text -- of its reject or rule error
);
CREATE INDEX ON stg.joined_row (row_id);
CREATE INDEX ON stg.joined_row (key);

-- Source rows that were erased with a business key: their events up to that time are not kept again.
CREATE TABLE stg.erased_row (
    import_id int NOT NULL,
    row_id    uuid PRIMARY KEY,
    micros    bigint NOT NULL
);

-- An offset counts as read once all that came before it is staged.
CREATE VIEW stg.stream_offsets AS
SELECT import_id, topic, partition,
       CASE WHEN joined_offset < next_offset AND EXISTS (SELECT FROM stg.changed_row c WHERE c.import_id = l.import_id)
            THEN joined_offset ELSE next_offset END AS next_offset
FROM stg.lane l
WHERE NOT retired;

CREATE VIEW stg.stream_states AS
SELECT job, import_id,
       coalesce(halt, CASE WHEN trouble IS NULL THEN 'running' ELSE 'waiting' END) AS state,
       coalesce(halt_detail, trouble, 'the topic ' || missing[1] || ' does not exist') AS detail,
       (SELECT coalesce(sum(greatest(end_offset - next_offset, 0)), 0)::bigint
        FROM stg.lane l
        WHERE l.import_id = s.import_id AND NOT retired AND topic = ANY(topics)) AS lag,
       last_batch
FROM stg.stream s;

CREATE VIEW stg.lanes AS SELECT id, topic, partition FROM stg.lane;
