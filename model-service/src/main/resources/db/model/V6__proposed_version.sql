-- The only version whose migration may commit. One that a later apply has overtaken is proposed again under a new number.
CREATE VIEW model.proposed_version AS SELECT number FROM model.version WHERE state = 'PROPOSED';
