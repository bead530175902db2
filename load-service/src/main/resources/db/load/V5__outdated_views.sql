-- What an earlier Varve made in another form, or not at all. The load service makes each anew, and deletes its row.
CREATE TABLE cor.outdated_view (
    entity int,
    kind   text,
    PRIMARY KEY (entity, kind)
);
INSERT INTO cor.outdated_view SELECT id, kind FROM cor.entity, unnest('{AT_FUNCTION, CURRENT_VIEW}'::text[]) kind;
