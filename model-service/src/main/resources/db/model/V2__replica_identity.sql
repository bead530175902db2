-- A publication refuses updates of a table that has neither a primary key nor another replica identity.
ALTER TABLE model.head REPLICA IDENTITY FULL;
