-- The method of dbt's `check` snapshot, without dbt's start-up: SCD2 only, and no keys or indexes.
\ir export_table.sql
\ir land.sql

CREATE TABLE baseline.history AS
SELECT export.*, md5(id || '|' || now()) AS scd_id, now() AS valid_from, NULL::timestamptz AS valid_to
FROM baseline.export;

ANALYZE baseline.history;
