-- A tuned hand-written loader: SCD0, SCD1 and SCD2, surrogate keys, row hashes, and indexes built after the rows.
\ir export_table.sql
\ir land.sql

CREATE VIEW baseline.hashed AS
SELECT export.*,
    decode(md5((name, email, phone)::text), 'hex') AS scd1_hash,
    decode(md5((street, city, zip, country, segment, credit_limit, active)::text), 'hex') AS scd2_hash
FROM baseline.export;

CREATE TABLE baseline.history (
    LIKE baseline.hashed,
    valid_from timestamp DEFAULT '1900-01-01',
    valid_to timestamp DEFAULT '9999-12-31',
    inserted_at timestamp DEFAULT now(),
    updated_at timestamp DEFAULT now(),
    sk bigint GENERATED ALWAYS AS IDENTITY);

INSERT INTO baseline.history SELECT * FROM baseline.hashed;

ALTER TABLE baseline.history ADD PRIMARY KEY (sk), ADD UNIQUE (id, valid_from);

ANALYZE baseline.history;
