-- A publication refuses updates and deletes in a table that has neither a primary key nor another replica identity.
-- The whole row serves as one, and costs an insert nothing.
DO $$
DECLARE
    keyless regclass;
BEGIN
    FOR keyless IN
        SELECT oid FROM pg_class c
        WHERE relnamespace = 'stg'::regnamespace AND relkind = 'r' AND pg_get_userbyid(relowner) = current_user
          AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)
    LOOP
        EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', keyless);
    END LOOP;
END $$;

-- A digest of all that the model says about the import, as it was last stored here.
ALTER TABLE stg.stream ADD definition text;
