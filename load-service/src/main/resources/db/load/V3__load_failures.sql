-- For each entity, the LoadFailure that an import worker has yet to answer.
CREATE TABLE cor.load_failure (
    entity   int PRIMARY KEY REFERENCES cor.entity ON DELETE CASCADE,
    id       uuid NOT NULL,
    document text NOT NULL
);
ALTER TABLE cor.load_failure ALTER document SET STATISTICS 0; -- it names keys
CREATE VIEW cor.load_failures AS SELECT entity, id, document FROM cor.load_failure;

-- The work that runs now, or ran when its process died; see CrashGuard.
CREATE TABLE cor.attempt (
    work    text PRIMARY KEY,
    process uuid,
    crashes int NOT NULL DEFAULT 0
);
