ALTER TABLE model.job
    ADD key_changes    text, -- JSON; null for a job from before keys were counted
    ADD overlaps_found text NOT NULL DEFAULT '[]', -- JSON
    ADD state_warnings text[] NOT NULL DEFAULT '{}'; -- shown while staging says that their cause lasts

ALTER TABLE model.total
    ADD keys_added   bigint NOT NULL DEFAULT 0,
    ADD keys_changed bigint NOT NULL DEFAULT 0,
    ADD keys_deleted bigint NOT NULL DEFAULT 0;

-- These warnings now follow the state that they describe, and are no longer stored with a job.
UPDATE model.job
SET warnings = ARRAY(SELECT warning FROM unnest(warnings) warning
                     WHERE warning !~ '^([0-9,]+ rows? ha(s|ve) no partner in the join |The file''s time lies in the future)'
                       AND warning !~ '^Left out [0-9,]+ rows?; `varve rejects ')
WHERE warnings <> '{}' AND NOT dry_run;
UPDATE model.job SET warnings = '{}' WHERE state = 'UNDONE';
