package dev.varve.importworker.stream.drift;

import dev.varve.events.cell.FieldSchema;
import dev.varve.model.DatabaseNames;
import dev.varve.model.NestedName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/**
 * The members that a schema declares inside its columns, as a struct does. They are listed among a {@link TopicSchema}'s
 * columns, so that losing one counts as losing a column. Where none are listed, as for JSON in text, any may exist.
 */
final class DeclaredMembers {
    /** Joins the steps to a member. It is no dot, since a column's own name may hold one. */
    private static final String STEP = "\u001f";

    /** The step to any element of an array, or any value of a map. */
    private static final String ANY = "*";

    /** An Avro record may contain itself. */
    private static final int DEEPEST = 8;

    private static final int MOST = 2_000;

    private DeclaredMembers() {}

    static List<String> of(FieldSchema row) {
        List<String> members = new ArrayList<>();
        row.fields().forEach((column, schema) -> add(column, schema, 1, members));
        return members;
    }

    /** Whether a schema with those columns and members has what the name means. */
    static boolean has(Collection<String> listed, String name) {
        return has(listed, "", name);
    }

    /** A column or a member as a model names it. */
    static String shown(String listed) {
        return listed.replace(STEP + ANY, ".0").replace(STEP, ".");
    }

    private static void add(String parent, FieldSchema schema, int depth, List<String> members) {
        FieldSchema element = schema.elements();
        Map<String, FieldSchema> own = element == null ? schema.fields() : Map.of(ANY, element);
        if (depth <= DEEPEST && members.size() < MOST) {
            own.keySet().forEach(name -> members.add(parent + STEP + name));
            own.forEach((name, member) -> add(parent + STEP + name, member, depth + 1, members));
        }
    }

    private static boolean has(Collection<String> listed, String parent, String name) {
        List<String> own = listed.stream()
                .filter(entry -> entry.startsWith(parent)
                        && !entry.substring(parent.length()).contains(STEP))
                .map(entry -> entry.substring(parent.length()))
                .toList();
        if (!parent.isEmpty() && (own.isEmpty() || own.equals(List.of(ANY)))) {
            return own.isEmpty()
                    || !name.contains(".")
                    || has(listed, parent + ANY + STEP, StringUtils.substringAfter(name, '.'));
        }
        return !DatabaseNames.matches(name, own).isEmpty()
                || NestedName.among(name, own).stream()
                        .anyMatch(nested -> has(listed, parent + nested.column() + STEP, nested.path()));
    }
}
