-- Varve's roles and schemas. Run it in Varve's database before the services start, as the database's owner, who needs
-- CREATEROLE and no superuser rights. It can be run again. The roles have no passwords until you set them.

DO $$
DECLARE
    role text;
BEGIN
    FOREACH role IN ARRAY '{varve_model, varve_import, varve_load, varve_reader}'::text[] LOOP
        IF to_regrole(role) IS NULL THEN
            EXECUTE format('CREATE ROLE %I LOGIN', role);
        END IF;
        EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), role);
    END LOOP;
    EXECUTE format('GRANT TEMPORARY ON DATABASE %I TO varve_import, varve_load', current_database());
END
$$;

-- Giving a role a schema takes being its member.
GRANT varve_model, varve_import, varve_load TO CURRENT_USER;

-- A service owns the schemas that it writes.
CREATE SCHEMA IF NOT EXISTS model AUTHORIZATION varve_model;
CREATE SCHEMA IF NOT EXISTS stg AUTHORIZATION varve_import;
CREATE SCHEMA IF NOT EXISTS cls AUTHORIZATION varve_import;
CREATE SCHEMA IF NOT EXISTS cor AUTHORIZATION varve_load;

-- To those who may use its schema, the owner grants SELECT on each view or entity table as it makes it.
GRANT USAGE ON SCHEMA model TO varve_import, varve_load;
GRANT USAGE ON SCHEMA stg TO varve_model, varve_load;
GRANT USAGE ON SCHEMA cls TO varve_reader;
GRANT USAGE ON SCHEMA cor TO varve_model, varve_import, varve_reader;
