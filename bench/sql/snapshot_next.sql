\ir land.sql

CREATE TEMPORARY TABLE change AS
SELECT new.*, old.scd_id AS replaces
FROM baseline.export new
LEFT JOIN baseline.history old ON old.id = new.id AND old.valid_to IS NULL
WHERE old.id IS NULL
   OR (new.name, new.email, new.phone, new.street, new.city, new.zip, new.country, new.segment, new.credit_limit,
       new.active)
      IS DISTINCT FROM
      (old.name, old.email, old.phone, old.street, old.city, old.zip, old.country, old.segment, old.credit_limit,
       old.active);

ANALYZE change;

UPDATE baseline.history SET valid_to = now() FROM change WHERE scd_id = replaces;

INSERT INTO baseline.history
SELECT id, name, email, phone, street, city, zip, country, segment, credit_limit, active, signed_up,
    md5(id || '|' || now()), now(), NULL
FROM change;
