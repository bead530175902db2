package dev.varve.importworker.stream.state;

import dev.varve.model.value.ValueText;
import java.util.List;

/**
 * The warnings that describe how an import stands now, such as "3 rows have no partner". Its job shows each for as long
 * as it is stored here, whereas other warnings tell of something that happened, and stay.
 */
public record StateWarningTable(StateStore state) {
    /** A warning is stored with a subject and an extent, whose meanings depend on its cause. */
    public enum Cause {
        /** The subject is a join's alias, and the extent a number of rows. */
        NO_PARTNER,
        /** The subject is a table, and the extent the time of the snapshot that left its vanished keys alive. */
        VANISHED_KEYS,
        /** The import's {@code tables} leaves a table out. There is no subject and no extent. */
        TABLES
    }

    public List<String> all() {
        return state.query(
                        "SELECT warning FROM state.state_warning WHERE import_id = :import ORDER BY cause, subject, warning")
                .mapTo(String.class)
                .list();
    }

    /** Returns the warning as it is stored, for the batch's load log. */
    public String raise(Cause cause, String subject, long extent, String warning) {
        String text = ValueText.storable(warning);
        state.update("""
                INSERT INTO state.state_warning AS known VALUES (:import, :cause, :subject, :warning, :extent)
                ON CONFLICT (import_id, cause, subject, warning) DO UPDATE SET extent = greatest(known.extent, :extent)""")
                .bind("cause", cause)
                .bind("subject", subject)
                .bind("warning", text)
                .bind("extent", extent)
                .execute();
        return text;
    }

    /** Removes the subject's warnings up to that extent. Returns the greatest extent among them, or 0. */
    public long clear(Cause cause, String subject, long extent) {
        return state.query("""
                WITH gone AS (
                    DELETE FROM state.state_warning
                    WHERE import_id = :import AND cause = :cause AND subject = :subject AND extent <= :extent RETURNING extent)
                SELECT coalesce(max(extent), 0) FROM gone""")
                .bind("cause", cause)
                .bind("subject", subject)
                .bind("extent", extent)
                .mapTo(long.class)
                .one();
    }

    public void clear(Cause cause) {
        state.update("DELETE FROM state.state_warning WHERE import_id = :import AND cause = :cause")
                .bind("cause", cause)
                .execute();
    }
}
