package dev.varve.importworker.file.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.importworker.spool.Spool;
import dev.varve.importworker.staging.BatchWriter;
import dev.varve.model.value.KeyText;
import dev.varve.platform.database.CopyReader;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Finds staged keys that are, or contain, a null marker or padding. The first release read both as part of a value. */
final class KeySpellingStore {
    private final BatchWriter batch;

    KeySpellingStore(BatchWriter batch) {
        this.batch = batch;
    }

    /** A staged key that has one of those texts as a part. */
    Optional<String> withPart(Collection<String> texts) {
        boolean composite = batch.entity().keys().size() > 1;
        List<String> parts = texts.stream()
                .map(text -> composite ? "|" + KeyText.join(List.of(text, "")) : "|" + text + "|")
                .toList();
        return batch.transaction()
                .createQuery("""
                        SELECT key FROM %s, unnest(:parts) part
                        WHERE strpos('|' || key || '|', part) > 0 LIMIT 1""".formatted(batch.observations()))
                .bindArray("parts", String.class, parts)
                .mapTo(String.class)
                .findOne();
    }

    /** A staged key with spaces around a part, whose form without them is among the rows and has never been staged. */
    Optional<String> paddedFormOfAny(Spool rows) {
        String query = """
                SELECT key, bare FROM (
                    SELECT DISTINCT key, regexp_replace(key, ' *(^|[|]|$) *', '\\1', 'g') AS bare
                    FROM %1$s WHERE key ~ '(^|[|]) | ($|[|])') padded
                WHERE NOT EXISTS (SELECT FROM %1$s staged WHERE staged.key = padded.bare)""".formatted(batch.observations());
        String found = null;
        try (CopyReader keys = new CopyReader(batch.transaction(), query)) {
            while (keys.next()) {
                String padded = keys.text();
                if (rows.find(keys.text().getBytes(UTF_8)) >= 0 && found == null) {
                    found = padded;
                }
            }
        }
        return Optional.ofNullable(found);
    }
}
