-- The rejects and rule errors that a correction's batch has taken away. They wait here until the batch is loaded, and
-- go back if it is voided.
CREATE TABLE stg.withdrawn_reject (
    batch bigint NOT NULL,
    LIKE stg.reject,
    PRIMARY KEY (id),
    FOREIGN KEY (entity) REFERENCES stg.entity ON DELETE CASCADE
);
CREATE TABLE stg.withdrawn_rule_error (
    batch      bigint NOT NULL,
    LIKE cls.rule_error,
    correction bigint NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY (entity) REFERENCES stg.entity ON DELETE CASCADE
);

-- As in stg.reject: the retry or reprocess that has added the row, else 0.
ALTER TABLE cls.rule_error ADD correction bigint NOT NULL DEFAULT 0;

-- A correction that was staged before now has kept no copy of what it replaced. If it is voided, its own rejects stay.
INSERT INTO stg.withdrawn_reject
SELECT b.number, r.* FROM stg.reject r JOIN stg.batch b ON b.entity = r.entity AND b.job = r.correction
WHERE NOT b.dry_run;

-- Every undo can now be taken back until it is loaded.
CREATE OR REPLACE VIEW stg.irreversible_jobs AS
SELECT job FROM stg.outbox WHERE batch IS NULL
UNION ALL
SELECT job FROM stg.batch b
WHERE kind IN ('ERASURE', 'CORRECTION') AND NOT dry_run
  AND NOT EXISTS (SELECT FROM stg.undo u WHERE u.entity = b.entity AND u.batch = b.number);
ALTER TABLE stg.undo DROP reversible;
