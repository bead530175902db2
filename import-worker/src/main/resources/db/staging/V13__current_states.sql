-- What a job's counts and warnings follow, kept so that reading it costs the same however many rows there are.

ALTER TABLE stg.batch ADD state_warnings text[] NOT NULL DEFAULT '{}';
CREATE OR REPLACE VIEW stg.batches AS SELECT * FROM stg.batch;

-- A reject belongs to its file's or its stream's job. It also counts for the retry or reprocess that last rejected it.
ALTER TABLE stg.reject ADD correction bigint NOT NULL DEFAULT 0;
-- So far, only this told them apart: a correction wrote its batch and its rejects in one transaction.
UPDATE stg.reject r SET correction = b.job
FROM stg.batch b
WHERE b.entity = r.entity AND b.kind = 'CORRECTION' AND b.rejected > 0 AND r.lane IS NOT NULL
  AND r.xmin = b.xmin AND r.at <= b.staged_at;

CREATE TABLE stg.reject_count (
    job        bigint,
    correction bigint,
    entity     int,
    count      bigint NOT NULL,
    PRIMARY KEY (job, correction, entity)
);
INSERT INTO stg.reject_count SELECT job, correction, entity, count(*) FROM stg.reject GROUP BY 1, 2, 3;
CREATE VIEW stg.reject_counts AS SELECT * FROM stg.reject_count;

-- Triggers keep the counts, since rejects come and go in many ways. The argument is 1 or -1.
CREATE FUNCTION stg.count_rejects() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    MERGE INTO stg.reject_count c
    USING (SELECT job, correction, entity, count(*) * TG_ARGV[0]::int AS growth FROM changed GROUP BY 1, 2, 3) g
    ON (c.job, c.correction, c.entity) = (g.job, g.correction, g.entity)
    WHEN MATCHED AND c.count + growth = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET count = c.count + growth
    WHEN NOT MATCHED THEN INSERT VALUES (g.job, g.correction, g.entity, growth);
    RETURN NULL;
END $$;
CREATE TRIGGER count_added AFTER INSERT ON stg.reject REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION stg.count_rejects('1');
CREATE TRIGGER count_removed AFTER DELETE ON stg.reject REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION stg.count_rejects('-1');

-- The warnings of a stream whose cause lasts; see StateWarnings.
CREATE TABLE stg.state_warning (
    import_id int,
    cause     text,
    subject   text,
    warning   text,
    extent    bigint NOT NULL, -- a number of rows, or the time of a snapshot
    PRIMARY KEY (import_id, cause, subject, warning)
);
CREATE VIEW stg.state_warnings AS SELECT job, warning FROM stg.state_warning JOIN stg.stream USING (import_id);

-- The primary rows of a join that have no partner now, each with the first join in which it has none.
CREATE TABLE stg.partnerless_row (
    import_id int NOT NULL,
    row_id    uuid PRIMARY KEY,
    alias     text NOT NULL
);
