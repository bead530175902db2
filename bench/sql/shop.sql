-- The customers as an application would keep them: the table that Varve captures, and the one that the sink writes.
CREATE TABLE customer (
    id bigint, name text, email text, phone text, street text, city text, zip text, country text, segment text,
    credit_limit numeric, active boolean, signed_up date);

\copy customer FROM pstdin (FORMAT csv, HEADER)

ALTER TABLE customer ADD PRIMARY KEY (id);
VACUUM ANALYZE customer;
