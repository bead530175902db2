-- The load service's own tables. Users' tables, named cor_en_*, are made from the model.

CREATE TABLE cor.model (
    version   int NOT NULL, -- the version that the tables have
    document  text,
    attempted int NOT NULL  -- the last version whose migration ended, well or not
);
INSERT INTO cor.model VALUES (0, NULL, 0);

CREATE TABLE cor.entity (
    id                 int PRIMARY KEY,
    loaded_batch       bigint NOT NULL DEFAULT 0,
    last_surrogate_key bigint NOT NULL DEFAULT 0
);

CREATE TABLE cor.load_log (
    id            text PRIMARY KEY,
    job           bigint NOT NULL,
    entity        text NOT NULL,
    batch         bigint NOT NULL,
    model_version int NOT NULL,
    dry_run       boolean NOT NULL,
    started_at    timestamptz NOT NULL,
    ended_at      timestamptz NOT NULL,
    read          bigint NOT NULL,
    rejected      bigint NOT NULL,
    inserted      bigint NOT NULL,
    updated       bigint NOT NULL,
    removed       bigint NOT NULL,
    repaired      bigint NOT NULL,
    unresolved    bigint NOT NULL,
    warnings      text[] NOT NULL
);
CREATE INDEX ON cor.load_log (ended_at);

CREATE TABLE cor.outbox (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job     bigint NOT NULL,
    batch   bigint,
    topic   text NOT NULL,
    key     text NOT NULL,
    payload text NOT NULL,
    digest  text NOT NULL GENERATED ALWAYS AS (md5(payload)) STORED,
    sent    boolean NOT NULL DEFAULT false
);
CREATE INDEX ON cor.outbox (digest);
CREATE VIEW cor.messages AS SELECT digest FROM cor.outbox;

CREATE VIEW cor.loaded_batches AS SELECT id AS entity, loaded_batch FROM cor.entity;
