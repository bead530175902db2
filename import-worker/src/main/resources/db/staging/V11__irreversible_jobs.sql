-- False where the undo has deleted its target's rejects or rule errors.
ALTER TABLE stg.undo ADD reversible boolean NOT NULL DEFAULT true;

-- The jobs that it is too late to cancel, though they may be open in the queue: those that have ended without a batch,
-- and those whose batch has erased or replaced what staging held.
CREATE VIEW stg.irreversible_jobs AS
SELECT job FROM stg.outbox WHERE batch IS NULL
UNION ALL
SELECT job FROM stg.batch b
WHERE kind IN ('ERASURE', 'CORRECTION') AND NOT dry_run
  AND NOT EXISTS (SELECT FROM stg.undo u WHERE u.entity = b.entity AND u.batch = b.number AND reversible);
