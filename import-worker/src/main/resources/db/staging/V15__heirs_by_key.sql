-- A row that moved to a key is staged again when that key's earlier events arrive.
CREATE INDEX ON stg.heir (import_id, key);
