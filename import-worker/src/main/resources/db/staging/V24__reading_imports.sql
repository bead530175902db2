-- Imports that read entities. Each also has a row in stg.stream, without topics.
CREATE TABLE stg.reading (
    import_id     int PRIMARY KEY,
    model_version int NOT NULL,   -- the latest that stg.stream has its definition from
    ever_read     int[] NOT NULL, -- the entities that are or were its inputs
    definition    text,           -- the digest of the definition that its observations follow
    shape         text,           -- the inputs and joins that its links and derived keys are for
    untraced      boolean NOT NULL DEFAULT false
);

CREATE TABLE stg.input_position (
    import_id     int REFERENCES stg.reading ON DELETE CASCADE,
    entity        int,
    change_number bigint NOT NULL,
    PRIMARY KEY (import_id, entity)
);

-- See ErasedInputTable. A null key stands for any key.
CREATE TABLE stg.erased_input (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    import_id int NOT NULL REFERENCES stg.reading ON DELETE CASCADE,
    entity    int NOT NULL,
    key       text COLLATE "C"
);
CREATE INDEX ON stg.erased_input (import_id);
ALTER TABLE stg.erased_input ALTER key SET STATISTICS 0;

-- An import has no rows here while it has yet to catch up with a changed definition or with an erasure.
CREATE VIEW stg.input_positions AS
SELECT import_id, entity, change_number, model_version
FROM stg.input_position JOIN stg.reading r USING (import_id) JOIN stg.stream s USING (import_id)
WHERE r.definition = s.definition AND NOT EXISTS (SELECT FROM stg.erased_input e WHERE e.import_id = r.import_id);

-- See InputLinkTable. A value may be too long for an index, so its hash stands in.
CREATE TABLE stg.input_link (
    import_id int NOT NULL,
    join_end  int NOT NULL,
    key       text COLLATE "C" NOT NULL,
    value     text COLLATE "C" NOT NULL
);
CREATE INDEX ON stg.input_link (key, import_id, join_end);
CREATE INDEX ON stg.input_link (hashtextextended(value, 0), import_id, join_end);
ALTER TABLE stg.input_link REPLICA IDENTITY FULL, ALTER key SET STATISTICS 0, ALTER value SET STATISTICS 0;

-- See KeySpanStore.
CREATE TABLE stg.derived_key (
    import_id int NOT NULL,
    side      int NOT NULL,
    root      text COLLATE "C" NOT NULL,
    key       text COLLATE "C" NOT NULL
);
CREATE INDEX ON stg.derived_key (root, import_id);
CREATE INDEX ON stg.derived_key (key, import_id);
ALTER TABLE stg.derived_key REPLICA IDENTITY FULL, ALTER root SET STATISTICS 0, ALTER key SET STATISTICS 0;

-- The last batch that deleted observations, since a key was erased from an input.
ALTER TABLE stg.entity ADD last_input_erasure bigint NOT NULL DEFAULT 0;
CREATE VIEW stg.input_erasures AS SELECT id AS entity, last_input_erasure AS batch FROM stg.entity;
