-- The tables that a resync wants read again, and where their capture has put those rows.
CREATE TABLE stg.snapshot_request (
    job          bigint,
    source       text,
    table_name   text,
    instants     bigint[] NOT NULL DEFAULT '{}', -- of the snapshots begun for it; several if one was interrupted
    start_offset bigint,                         -- where the first of them starts in the table's topic
    end_offset   bigint,                         -- where the topic ended when one had finished
    PRIMARY KEY (job, source, table_name)
);
