CREATE OR REPLACE PROCEDURE bench.await_street(key bigint, wanted text) LANGUAGE plpgsql AS $$
DECLARE
    deadline timestamptz := clock_timestamp() + interval '5 minutes';
BEGIN
    WHILE NOT EXISTS (SELECT FROM customer WHERE id = key AND street = wanted) LOOP
        ASSERT clock_timestamp() < deadline, 'the sink has not written the last event';
        PERFORM pg_sleep(0.01);
        COMMIT;
    END LOOP;
END
$$;
