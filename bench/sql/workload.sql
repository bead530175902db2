-- Makes the benchmark's data. All but the key is text, as it stands in a file or an event.
CREATE SCHEMA bench;

CREATE FUNCTION bench.customer(key bigint, moves bigint, new_phones bigint)
RETURNS TABLE (
    id bigint, name text, email text, phone text, street text, city text, zip text, country text, segment text,
    credit_limit text, active text, signed_up text)
LANGUAGE sql IMMUTABLE AS $$
    SELECT key,
        'Customer ' || to_hex(n),
        'c' || to_hex(n) || '@example.com',
        '+41 ' || lpad(((n + new_phones) % 1000000000)::text, 9, '0'),
        'Main Street ' || (n % 400 + moves)::text,
        (ARRAY['Zürich', 'Basel', 'Lyon', 'Porto', 'Gdańsk', 'Leeds', 'Malmö', 'Graz'])[1 + n % 8],
        lpad((n % 99999)::text, 5, '0'),
        (ARRAY['CH', 'FR', 'PT', 'PL', 'GB'])[1 + n % 5],
        (ARRAY['retail', 'business', 'public'])[1 + n % 3],
        (n % 50000)::text || '.' || lpad((n % 100)::text, 2, '0'),
        (n % 10 <> 0)::text,
        (2000 + n % 25)::text || '-' || lpad((1 + n % 12)::text, 2, '0') || '-' || lpad((1 + n % 28)::text, 2, '0')
    FROM (SELECT key * 2654435761 % 4294967296) scrambled (n)
$$;

-- Debezium's nth update, n milliseconds into 2026-01-03.
CREATE FUNCTION bench.event(id bigint, n bigint) RETURNS TABLE (key text, value text)
LANGUAGE sql STABLE AS $$
    SELECT format('{"id":%s}', event.id),
        format(
            '{"before":null,"after":%1$s,"source":{"connector":"postgresql","schema":"public","table":"customer",'
            '"snapshot":"false","ts_ms":%2$s,"lsn":%3$s},"op":"u","ts_ms":%2$s}',
            row_to_json(after), 1767398400000 + n, 1000 + 8 * n)
    FROM bench.customer(event.id, 3 + n, 0) after
$$;
