-- A `clear` file no longer deletes a key that another import's export lists. The files that are staged already go on
-- doing so, since the tables hold those deletes, until their entity has a batch of the kind CLEAR_UPGRADE.
ALTER TABLE stg.file_job ADD ignores_listings boolean NOT NULL DEFAULT true;
ALTER TABLE stg.file_job ALTER ignores_listings SET DEFAULT false;
CREATE OR REPLACE VIEW stg.file_jobs AS SELECT * FROM stg.file_job;
CREATE INDEX ON stg.batch (entity) WHERE kind = 'CLEAR_UPGRADE';

-- Set for the last read of a snapshot, until it has also ended the tables whose own last reads are not marked.
ALTER TABLE stg.snapshot_run ADD ends_others boolean NOT NULL DEFAULT false;
CREATE INDEX ON stg.snapshot_run (import_id) WHERE ends_others;
