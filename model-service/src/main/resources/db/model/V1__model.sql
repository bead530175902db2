-- The model's versions, the queue of jobs and their uploads. Other services read the views.

CREATE TABLE model.version (
    number     int PRIMARY KEY,
    state      text NOT NULL,
    job        bigint NOT NULL UNIQUE,
    last_id    int NOT NULL,
    document   text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX one_proposal ON model.version (state) WHERE state = 'PROPOSED';

-- The current version. A change of the model locks this row, and a new job shares the lock.
CREATE TABLE model.head (version int NOT NULL);
INSERT INTO model.head VALUES (0);

CREATE SEQUENCE model.job_id;
CREATE TABLE model.job (
    id               bigint PRIMARY KEY,
    kind             text NOT NULL,
    state            text NOT NULL,
    entity_id        int,
    entity           text,
    import_name      text,
    file             text,
    file_digest      text,
    observed_at      timestamptz,
    target           bigint, -- of an undo
    dry_run          boolean NOT NULL,
    cancel_requested boolean NOT NULL,
    detail           text,
    progress         double precision,
    last_batch       bigint NOT NULL, -- of the load logs that the counts hold
    read             bigint NOT NULL,
    rejected         bigint NOT NULL,
    inserted         bigint NOT NULL,
    updated          bigint NOT NULL,
    removed          bigint NOT NULL,
    repaired         bigint NOT NULL,
    unresolved       bigint NOT NULL,
    removed_keys     bigint[] NOT NULL,
    differences      text[] NOT NULL,
    warnings         text[] NOT NULL,
    error            text,
    created_by       text NOT NULL,
    created_at       timestamptz NOT NULL,
    ended_at         timestamptz
);
CREATE INDEX ON model.job (id) WHERE ended_at IS NULL;
CREATE INDEX ON model.job (entity, id);
CREATE INDEX ON model.job (kind, id);
CREATE INDEX ON model.job (state, id);
CREATE INDEX ON model.job (file_digest);

CREATE TABLE model.job_step (
    job        bigint REFERENCES model.job ON DELETE CASCADE,
    name       text,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (job, name)
);

-- The events that a stream loaded in each minute of the last hour.
CREATE TABLE model.stream_rate (
    job    bigint REFERENCES model.job ON DELETE CASCADE,
    minute timestamptz,
    events bigint NOT NULL,
    PRIMARY KEY (job, minute)
);

-- What each entity's jobs have done so far, dry runs aside. Entity 0 stands for changes of the model.
CREATE TABLE model.total (
    entity_id   int PRIMARY KEY,
    succeeded   bigint NOT NULL DEFAULT 0,
    failed      bigint NOT NULL DEFAULT 0,
    cancelled   bigint NOT NULL DEFAULT 0,
    loads       bigint NOT NULL DEFAULT 0,
    load_millis bigint NOT NULL DEFAULT 0,
    read        bigint NOT NULL DEFAULT 0,
    rejected    bigint NOT NULL DEFAULT 0,
    inserted    bigint NOT NULL DEFAULT 0,
    updated     bigint NOT NULL DEFAULT 0,
    removed     bigint NOT NULL DEFAULT 0
);

CREATE SEQUENCE model.upload_id;
CREATE TABLE model.upload (
    id         bigint PRIMARY KEY,
    name       text NOT NULL,
    bytes      bigint NOT NULL,
    digest     text NOT NULL,
    job        bigint REFERENCES model.job, -- null until a job takes it
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- No foreign key: the chunks are written first, since the upload's row holds their size and digest.
CREATE TABLE model.upload_chunk (
    upload bigint,
    number int,
    bytes  bytea NOT NULL,
    PRIMARY KEY (upload, number)
);
ALTER TABLE model.upload_chunk ALTER bytes SET STORAGE EXTERNAL;

-- Deleted chunks keep their space until a vacuum, so that a few large files in a row would double the database.
-- Where they are the last, the table is emptied instead, unless someone is using it.
CREATE FUNCTION model.drop_chunks(uploads bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    BEGIN
        LOCK model.upload_chunk NOWAIT;
        IF NOT EXISTS (SELECT FROM model.upload_chunk WHERE upload <> ALL(uploads)) THEN
            TRUNCATE model.upload_chunk;
            RETURN;
        END IF;
        RAISE lock_not_available; -- gives the lock back
    EXCEPTION WHEN lock_not_available THEN
        DELETE FROM model.upload_chunk WHERE upload = ANY(uploads);
    END;
END $$;

CREATE TABLE model.outbox (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job     bigint NOT NULL,
    batch   bigint,
    topic   text NOT NULL,
    key     text NOT NULL,
    payload text NOT NULL,
    digest  text NOT NULL GENERATED ALWAYS AS (md5(payload)) STORED,
    sent    boolean NOT NULL DEFAULT false
);
CREATE INDEX ON model.outbox (digest);
CREATE VIEW model.messages AS SELECT digest FROM model.outbox;

CREATE VIEW model.current_version AS SELECT version FROM model.head;
CREATE VIEW model.open_jobs AS SELECT id, cancel_requested FROM model.job WHERE ended_at IS NULL;
-- The jobs whose messages still count. That which made the current version stays, so that the model can be sent again.
CREATE VIEW model.awaited_jobs AS
SELECT id, last_batch FROM model.job WHERE ended_at IS NULL
UNION ALL
SELECT job, 0 FROM model.version JOIN model.head ON number = head.version;
CREATE VIEW model.upload_chunks AS SELECT upload, number, bytes FROM model.upload_chunk;
