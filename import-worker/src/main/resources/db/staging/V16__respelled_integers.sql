-- The imports that have read an integer key or via from another text than its plain digits, such as 007. It has no
-- unique index, so that no writer waits for another.
CREATE TABLE stg.respelling_import (import_id int NOT NULL);
ALTER TABLE stg.respelling_import REPLICA IDENTITY FULL;
CREATE VIEW stg.respelling_imports AS SELECT import_id FROM stg.respelling_import;

-- Nothing has recorded how these were spelled.
INSERT INTO stg.respelling_import SELECT import_id FROM stg.file_job UNION SELECT import_id FROM stg.stream;
