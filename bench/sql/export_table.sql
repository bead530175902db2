-- Where a baseline lands the file.
CREATE TABLE baseline.export (
    id bigint, name text, email text, phone text, street text, city text, zip text, country text, segment text,
    credit_limit numeric, active boolean, signed_up date);
