package dev.varve.importworker.stream.join;

import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.importworker.stream.state.StateWarningTable.Cause;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Stores the primary rows that have no partner now, and keeps the warning that counts them for each join. */
record PartnerlessRowTable(StateStore state) {
    /**
     * Records how those primary rows stand now, and returns the warnings whose counts it has renewed.
     *
     * @param partnerless those of the rows that lack a partner, each with the alias of the first join in which it does
     */
    List<String> replace(Collection<UUID> rowIds, Map<UUID, String> partnerless) {
        Map<String, Long> growth = new HashMap<>();
        state.query(
                        "DELETE FROM state.partnerless_row WHERE import_id = :import AND row_id = ANY(:rows) RETURNING alias",
                        rowIds)
                .mapTo(String.class)
                .forEach(alias -> growth.merge(alias, -1L, Long::sum));
        state.copy(
                "partnerless_row",
                "row_id, alias",
                partnerless.entrySet(),
                (row, copy) -> copy.uuid(row.getKey()).text(row.getValue()));
        partnerless.values().forEach(alias -> growth.merge(alias, 1L, Long::sum));

        StateWarningTable warnings = new StateWarningTable(state);
        List<String> raised = new ArrayList<>();
        growth.forEach((alias, more) -> {
            long count = warnings.clear(Cause.NO_PARTNER, alias, Long.MAX_VALUE) + more;
            if (count > 0) {
                String rows = String.format(Locale.ROOT, count == 1 ? "%,d row has" : "%,d rows have", count);
                raised.add(warnings.raise(
                        Cause.NO_PARTNER, alias, count, rows + " no partner in the join " + alias + "."));
            }
        });
        return raised;
    }

    void clear() {
        state.clear(List.of("partnerless_row"));
        new StateWarningTable(state).clear(Cause.NO_PARTNER);
    }
}
