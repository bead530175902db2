package dev.varve.platform.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entity's table or one of Varve's views on it, with the users' objects that build on it.
 *
 * @param live the qualified name under which users query it, or did before it was {@linkplain RetiredViewSql retired}
 * @param retired its number among the retired views; 0 if it is live
 * @param function the qualified name of the function {@code _at} that returns its rows, if there is one
 */
public record UsedRelation(
        String name, String live, int retired, @Nullable String function, List<TypedColumn> columns, List<Use> uses) {
    public record TypedColumn(int number, String name, String type) {}

    public enum Way {
        READS,
        /** Calls its function. */
        CALLS,
        /** Needs all its columns at once, as {@code to_jsonb(row)} or {@code RETURNS SETOF} does. */
        WHOLE_ROW
    }

    /**
     * One thing that a user's object needs of the relation.
     *
     * @param object such as {@code materialized view public.report}
     * @param column null if it needs no certain column
     * @param builtOnIt the views that build on that object, directly or not
     */
    public record Use(String object, Way way, @Nullable String column, List<String> builtOnIt) {}
}
