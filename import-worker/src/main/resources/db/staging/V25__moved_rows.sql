-- For a key's history: "values" are those that the event itself states. The others were carried over from old_key.
CREATE VIEW stg.moved_rows AS SELECT import_id, lane, "offset", key, old_key, "values" FROM stg.heir;
