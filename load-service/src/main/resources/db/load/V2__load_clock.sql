-- A publication refuses updates of a table that has neither a primary key nor another replica identity.
ALTER TABLE cor.model REPLICA IDENTITY FULL;

-- The latest bg_updatetimestamp that the entity's rows were given; null until its next load.
ALTER TABLE cor.entity ADD last_update timestamp;
