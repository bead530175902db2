CREATE TABLE customer (
    id         int PRIMARY KEY,
    first_name text NOT NULL,
    last_name  text NOT NULL,
    city       text NOT NULL,
    tier       text NOT NULL
);

INSERT INTO customer VALUES
    (1, 'Mara', 'Keler', 'Bern', 'bronze'),
    (2, 'Jonas', 'Frei', 'Basel', 'silver'),
    (3, 'Ines', 'Rossi', 'Lugano', 'bronze');
