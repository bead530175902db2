CREATE SCHEMA IF NOT EXISTS bench;

-- The scattered customers whom the nth commit moves.
CREATE OR REPLACE FUNCTION bench.movers(n int, size int, customers int) RETURNS bigint[]
LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT 1 + (n::bigint * size + i) * 2654435761 % customers FROM generate_series(1, size) i);

-- Commits at a steady rate, and gives the clock time just before each commit.
CREATE OR REPLACE PROCEDURE bench.change(rate int, commits int, size int, customers int, OUT times numeric[])
LANGUAGE plpgsql AS $$
DECLARE
    start timestamptz := clock_timestamp();
    keys bigint[];
BEGIN
    FOR n IN 1..commits LOOP
        PERFORM pg_sleep_until(start + n * interval '1 second' / rate);
        keys := bench.movers(n, size, customers);
        UPDATE customer SET street = 'New Street ' || n WHERE id = ANY (keys);
        times[n] := extract(epoch FROM clock_timestamp());
        COMMIT;
    END LOOP;
END
$$;

-- Gives the clock time at which all versions of each commit were first seen in the view `watched`, looking every 5 ms.
CREATE OR REPLACE PROCEDURE bench.watch(commits int, size int, customers int, OUT times numeric[])
LANGUAGE plpgsql AS $$
DECLARE
    deadline timestamptz := clock_timestamp() + interval '5 minutes';
    keys bigint[];
    seen int;
BEGIN
    FOR n IN 1..commits LOOP
        keys := bench.movers(n, size, customers);
        LOOP
            SELECT count(*) INTO seen FROM watched WHERE id = ANY (keys) AND street = 'New Street ' || n;
            COMMIT;
            EXIT WHEN seen = size;
            ASSERT clock_timestamp() < deadline, 'a commit has not become visible';
            PERFORM pg_sleep(0.005);
        END LOOP;
        times[n] := extract(epoch FROM clock_timestamp());
    END LOOP;
END
$$;
