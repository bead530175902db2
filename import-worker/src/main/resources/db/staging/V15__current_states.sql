-- What a job's counts and warnings follow, kept so that reading it costs the same however many rows there are.

ALTER TABLE stg.batch ADD state_warnings text[] NOT NULL DEFAULT '{}';
CREATE OR REPLACE VIEW stg.batches AS SELECT * FROM stg.batch;
