-- Null in the logs from before keys were counted.
ALTER TABLE cor.load_log ADD keys_added bigint, ADD keys_changed bigint, ADD keys_deleted bigint;

-- Each row of an entity's table that has references at -1, with the job that set them so.
CREATE TABLE cor.unresolved_row (
    entity        int,
    surrogate_key bigint,
    job           bigint NOT NULL,
    count         int NOT NULL,
    PRIMARY KEY (entity, surrogate_key)
);

-- Their sums, which jobs and metrics show.
CREATE TABLE cor.unresolved_count (
    job    bigint,
    entity int REFERENCES cor.entity ON DELETE CASCADE,
    count  bigint NOT NULL,
    PRIMARY KEY (job, entity)
);
CREATE VIEW cor.unresolved_counts AS SELECT job, entity, count FROM cor.unresolved_count;

-- In place of a foreign key, which would be checked for each row that a load adds.
CREATE FUNCTION cor.drop_unresolved_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM cor.unresolved_row WHERE entity = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER drop_unresolved_rows AFTER DELETE ON cor.entity FOR EACH ROW EXECUTE FUNCTION cor.drop_unresolved_rows();

INSERT INTO cor.outdated_view SELECT id, 'UNRESOLVED_COUNT' FROM cor.entity;
