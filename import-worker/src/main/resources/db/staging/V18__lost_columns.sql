-- The columns for whose loss a stream has stopped. A plan takes a new name for one of them as a rename.
ALTER TABLE stg.stream ADD lost_columns text[] NOT NULL DEFAULT '{}';

CREATE VIEW stg.lost_columns AS
SELECT import_id, unnest(lost_columns) AS name
FROM stg.stream, stg.model
WHERE stopped_version >= version AND NOT stopped_by_failure;
