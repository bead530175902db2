package dev.varve.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity's reference to a version of its parent, which is another entity or the same one.
 *
 * @param to the parent's slug
 * @param role tells several relationships to the same parent apart, and becomes part of the column's name
 * @param via the properties that hold the parent's business key, in the order of its keys
 */
public record Relationship(String to, @Nullable String role, List<String> via, Scd scd) {
    /** The column that holds the surrogate key of the parent's version. */
    public String column() {
        return DatabaseNames.fit(role == null ? to : to + "_" + DatabaseNames.normalize(role), "_sk");
    }
}
