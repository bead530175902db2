-- A correction of a period, without dry runs. Its period and values are in the observation of that key and batch.
CREATE TABLE stg.correction (
    job    bigint PRIMARY KEY,
    entity int NOT NULL REFERENCES stg.entity ON DELETE CASCADE,
    batch  bigint NOT NULL,
    key    text COLLATE "C" NOT NULL,
    reason text
);
CREATE INDEX ON stg.correction (entity, key);
CREATE VIEW stg.corrections AS SELECT * FROM stg.correction;
