package dev.varve.importworker.stream.state;

import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** Takes back rejects and rule errors of events that are mapped again. */
public final class Verdicts {
    public static final String PLACES = "unnest(:lanes::int[], :positions::text[])";

    private Verdicts() {}

    public static void withdraw(Handle handle, String rejects, String ruleErrors, List<StagedOutput.Place> places) {
        if (!places.isEmpty()) {
            bind(handle.createUpdate(withdrawal(rejects, ruleErrors, PLACES)), places)
                    .execute();
        }
    }

    /** Binds what {@link #PLACES} reads. */
    public static Update bind(Update update, List<StagedOutput.Place> places) {
        return update.bindArray(
                        "lanes",
                        Integer.class,
                        places.stream().map(StagedOutput.Place::lane).toList())
                .bindArray(
                        "positions",
                        String.class,
                        places.stream().map(StagedOutput.Place::position).toList());
    }

    /** {@code places} gives a lane and a position in each row. */
    public static String withdrawal(String rejects, String ruleErrors, String places) {
        return """
                WITH place AS (SELECT * FROM %s AS given (lane, position)),
                     taken AS (DELETE FROM %s r USING place p WHERE r.lane = p.lane AND r.position = p.position)
                DELETE FROM %s e USING place p, stg.lane l, stg.stream s
                WHERE e.position = p.position AND l.id = p.lane AND s.import_id = l.import_id AND e.job = s.job""".formatted(places, rejects, ruleErrors);
    }
}
