-- Each transaction that changes an entity's table takes the next number, under the entity's lock.
ALTER TABLE cor.entity ADD last_change bigint NOT NULL DEFAULT 0;

-- Repairs and migrations have logs too. Earlier logs were all of loads, and have neither an entity's id nor a number.
ALTER TABLE cor.load_log
    ADD kind          text NOT NULL DEFAULT 'load',
    ADD entity_id     int,
    ADD change_number bigint; -- null if the table did not change
CREATE UNIQUE INDEX ON cor.load_log (entity_id, change_number) WHERE change_number IS NOT NULL;
