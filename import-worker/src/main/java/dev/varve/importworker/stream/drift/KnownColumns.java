package dev.varve.importworker.stream.drift;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What an import has learnt about the columns of its topics.
 *
 * @param names by topic, the columns that any event has had
 * @param schemas the schemas that events have declared, each with the earliest event that had it
 */
public record KnownColumns(SetMultimap<String, String> names, Map<TopicSchema, SchemaSighting> schemas) {
    KnownColumns() {
        this(HashMultimap.create(), new HashMap<>());
    }

    boolean isEmpty() {
        return names.isEmpty() && schemas.isEmpty();
    }

    /** The columns of the topic's newest schema; without schemas, all that its events have had. */
    Set<String> latest(String topic) {
        return schemas.entrySet().stream()
                .filter(known -> known.getKey().topic().equals(topic))
                .max(Comparator.comparingLong(known -> known.getValue().micros()))
                .map(known -> known.getKey().columns())
                .orElse(names.get(topic));
    }
}
