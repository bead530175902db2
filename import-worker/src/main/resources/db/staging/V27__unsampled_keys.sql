-- A reader's batch lists the keys that it erases. The planner's statistics would keep them after the list has gone.
ALTER TABLE stg.batch_part ALTER keys SET STATISTICS 0;
