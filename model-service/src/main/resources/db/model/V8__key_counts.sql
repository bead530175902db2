ALTER TABLE model.job
    ADD key_changes    text, -- JSON; null for a job from before keys were counted
    ADD overlaps_found text NOT NULL DEFAULT '[]', -- JSON
    ADD state_warnings text[] NOT NULL DEFAULT '{}'; -- shown while staging says that their cause lasts

ALTER TABLE model.total
    ADD keys_added   bigint NOT NULL DEFAULT 0,
    ADD keys_changed bigint NOT NULL DEFAULT 0,
    ADD keys_deleted bigint NOT NULL DEFAULT 0;
