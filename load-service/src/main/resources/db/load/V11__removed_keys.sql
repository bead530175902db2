-- The business keys of the rows that each change in cor.changed_row_list has removed, for the entities that read the table.
CREATE TABLE cor.removed_key (
    entity        int,
    change_number bigint,
    key           text COLLATE "C",
    PRIMARY KEY (entity, change_number, key)
);
ALTER TABLE cor.removed_key ALTER key SET STATISTICS 0;
CREATE VIEW cor.removed_keys AS SELECT * FROM cor.removed_key;
