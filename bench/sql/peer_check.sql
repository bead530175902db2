-- Counts the customers who live in the street of their last event.
CREATE TEMPORARY TABLE wanted (id bigint, street text);
\copy wanted FROM pstdin
SELECT count(*) FROM customer JOIN wanted USING (id, street);
