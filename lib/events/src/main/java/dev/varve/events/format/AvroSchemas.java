package dev.varve.events.format;

import dev.varve.model.error.Refusal;
import java.util.Optional;
import org.apache.avro.Schema;

/** Looks up the Avro schemas that records name. */
public interface AvroSchemas {
    /**
     * The schema at {@code ids/N} or {@code guids/G}, if there is one. Any other exception means that there was no
     * answer, and that the same record should be decoded again later.
     *
     * @throws Refusal if it is there but can't be used
     */
    Optional<Schema> schema(String id);
}
