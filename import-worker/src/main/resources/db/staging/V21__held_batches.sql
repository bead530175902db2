-- From which batch on events were held. released_by is the batch that has all keys folded again, once there is one.
CREATE VIEW stg.held_batches AS
SELECT entity, first_batch, NULL::bigint AS released_by FROM stg.held_events
UNION ALL
SELECT entity, first_batch, number FROM stg.batch WHERE first_batch IS NOT NULL;
