package dev.varve.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reference to a version of another entity, or of the same one.
 *
 * @param to the parent's slug
 * @param via the properties that hold the parent's business key, in the order of its keys
 */
public record Relationship(String to, @Nullable String role, List<String> via, Scd scd) {
    public String column() {
        return DatabaseNames.fit(role == null ? to : to + "_" + DatabaseNames.normalize(role), "_sk");
    }
}
