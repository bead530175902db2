-- A cancel ends its job at once. The services then stop its work, and void what it has staged.
CREATE VIEW model.cancelled_jobs AS SELECT id FROM model.job WHERE state = 'CANCELLED';
