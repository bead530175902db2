-- Staging: what the sources said. Each entity also has a table observation_<id> and a view observations_<id>.
-- Other services read the views, which are named in the plural.

-- The model version that the tables follow.
CREATE TABLE stg.model (version int NOT NULL);
INSERT INTO stg.model VALUES (0);

CREATE TABLE stg.entity (
    id         int PRIMARY KEY,
    slug       text NOT NULL,
    columns    text NOT NULL DEFAULT '', -- the properties that its view of rule errors shows
    last_batch bigint NOT NULL DEFAULT 0, -- a batch holds this row's lock, so numbers follow the order of commits
    newest     timestamptz -- the source's time of the newest change that is staged
);

CREATE TABLE stg.batch (
    entity    int REFERENCES stg.entity ON DELETE CASCADE,
    number    bigint,
    job       bigint NOT NULL,
    kind      text NOT NULL,
    scope     text NOT NULL,
    dry_run   boolean NOT NULL,
    read      bigint NOT NULL,
    rejected  bigint NOT NULL,
    warnings  text[] NOT NULL,
    staged_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    follows   timestamptz, -- the entity's newest change before this batch
    PRIMARY KEY (entity, number)
);
CREATE INDEX ON stg.batch (job);
CREATE INDEX ON stg.batch (entity) WHERE dry_run;
CREATE INDEX ON stg.batch (entity) WHERE kind = 'EVENTS';

-- The keys that a batch may have changed, in the order of its source, until the batch is loaded.
CREATE TABLE stg.batch_part (
    entity int REFERENCES stg.entity ON DELETE CASCADE,
    batch  bigint,
    part   int,
    keys   text[] NOT NULL,
    PRIMARY KEY (entity, batch, part)
);
ALTER TABLE stg.batch_part ALTER keys SET STORAGE EXTERNAL;

CREATE TABLE stg.file_job (
    entity    int REFERENCES stg.entity ON DELETE CASCADE,
    batch     bigint,
    job       bigint NOT NULL,
    import_id int NOT NULL,
    micros    bigint NOT NULL,
    mode      text NOT NULL,
    clear     boolean NOT NULL,
    chained   boolean NOT NULL,
    row_count bigint NOT NULL,
    PRIMARY KEY (entity, batch)
);

CREATE TABLE stg.undo (
    entity int REFERENCES stg.entity ON DELETE CASCADE,
    batch  bigint,
    target bigint NOT NULL, -- the file job's batch
    PRIMARY KEY (entity, batch)
);

CREATE TABLE stg.truncation (
    entity    int NOT NULL REFERENCES stg.entity ON DELETE CASCADE,
    batch     bigint NOT NULL,
    import_id int NOT NULL,
    micros    bigint NOT NULL,
    lane      int NOT NULL,
    "offset"  bigint NOT NULL,
    position  bytea,
    PRIMARY KEY (entity, lane, "offset")
);

-- Erased keys: what was said of them up to that time is dropped if it comes again.
CREATE TABLE stg.forgotten (
    entity int REFERENCES stg.entity ON DELETE CASCADE,
    digest bytea,
    micros bigint NOT NULL,
    PRIMARY KEY (entity, digest)
);

CREATE TABLE stg.reject (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    entity    int NOT NULL REFERENCES stg.entity ON DELETE CASCADE,
    job       bigint NOT NULL,
    import_id int NOT NULL,
    key       text, -- the business key, where it could be read
    position  text NOT NULL,
    reason    text NOT NULL,
    data      text NOT NULL,
    lane      int, -- of an event, as are the next two
    "offset"  bigint,
    record    bytea,
    at        timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON stg.reject (entity, id);
CREATE INDEX ON stg.reject (job, id);

-- Each entity has a view of its rows here, with a column for each property.
CREATE TABLE cls.rule_error (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    entity      int NOT NULL REFERENCES stg.entity ON DELETE CASCADE,
    job         bigint NOT NULL,
    key         text,
    position    text NOT NULL,
    error_count int NOT NULL,
    description text NOT NULL,
    "values"    json NOT NULL -- by property id
);
CREATE INDEX ON cls.rule_error (entity, id);

CREATE TABLE stg.outbox (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job     bigint NOT NULL,
    batch   bigint,
    topic   text NOT NULL,
    key     text NOT NULL,
    payload text NOT NULL,
    digest  text NOT NULL GENERATED ALWAYS AS (md5(payload)) STORED,
    sent    boolean NOT NULL DEFAULT false
);
CREATE INDEX ON stg.outbox (digest);
CREATE VIEW stg.messages AS SELECT digest FROM stg.outbox;

CREATE VIEW stg.entities AS SELECT id, last_batch, newest FROM stg.entity;
CREATE VIEW stg.batches AS SELECT * FROM stg.batch;
CREATE VIEW stg.batch_parts AS SELECT * FROM stg.batch_part;
CREATE VIEW stg.file_jobs AS SELECT * FROM stg.file_job;
CREATE VIEW stg.undos AS SELECT * FROM stg.undo;
CREATE VIEW stg.truncations AS SELECT * FROM stg.truncation;
CREATE VIEW stg.rejects AS SELECT id, entity, job, import_id, position, reason, data, at FROM stg.reject;
