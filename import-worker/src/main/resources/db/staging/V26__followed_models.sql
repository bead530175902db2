-- By import that reads entities: the model version that its rows in stg.stream_states and stg.input_positions are for, and
-- whether it can't go on because a stopped stream holds back an erasure from one of its inputs.
CREATE VIEW stg.readings AS
SELECT import_id, model_version,
       EXISTS (SELECT FROM stg.held_events h JOIN stg.entity e ON e.id = h.entity
               WHERE e.id = ANY(ever_read) AND h.first_batch <= e.last_input_erasure) AS held_up
FROM stg.reading;
