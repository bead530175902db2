\ir land.sql

-- Materialized, so that each hash is computed once.
CREATE TEMPORARY TABLE change AS
WITH new AS MATERIALIZED (TABLE baseline.hashed)
SELECT new.*, old.sk AS replaces, old.signed_up AS first_signed_up,
    new.scd1_hash <> old.scd1_hash AS corrected,
    new.scd2_hash IS DISTINCT FROM old.scd2_hash AS new_version
FROM new
LEFT JOIN baseline.history old ON old.id = new.id AND old.valid_to = '9999-12-31'
WHERE old.sk IS NULL OR new.scd1_hash <> old.scd1_hash OR new.scd2_hash <> old.scd2_hash;

ANALYZE change;

UPDATE baseline.history
SET name = change.name, email = change.email, phone = change.phone, scd1_hash = change.scd1_hash, updated_at = now()
FROM change
WHERE corrected AND history.id = change.id;

UPDATE baseline.history SET valid_to = now(), updated_at = now() FROM change WHERE new_version AND sk = replaces;

INSERT INTO baseline.history
SELECT id, name, email, phone, street, city, zip, country, segment, credit_limit, active,
    CASE WHEN replaces IS NULL THEN signed_up ELSE first_signed_up END,
    scd1_hash, scd2_hash,
    CASE WHEN replaces IS NULL THEN '1900-01-01' ELSE now() END
FROM change
WHERE new_version;
