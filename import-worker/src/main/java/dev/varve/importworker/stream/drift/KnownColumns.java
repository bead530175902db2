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
 * @param names by topic, the columns that any event has had. Of the nested values that the import reads, it has the
 *     name of each that an event has had, and the {@link #lackOf} each that an event has lacked.
 * @param schemas the schemas that events have declared, each with the earliest event that had it
 */
public record KnownColumns(SetMultimap<String, String> names, Map<TopicSchema, SchemaSighting> schemas) {
    private static final String LACK = "(lacking) ";

    KnownColumns() {
        this(HashMultimap.create(), new HashMap<>());
    }

    static String lackOf(String nestedName) {
        return LACK + nestedName;
    }

    static boolean isLack(String name) {
        return name.startsWith(LACK);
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
