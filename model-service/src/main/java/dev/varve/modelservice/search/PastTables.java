package dev.varve.modelservice.search;

import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.Times;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.VersionTable;
import dev.varve.platform.table.EntityTable;
import jakarta.inject.Singleton;

/** Finds what an entity's table was at an earlier clock time, and refuses where Varve can't know that. */
@Singleton
public class PastTables {
    private final ModelDatabase database;
    private final VersionTable versions;

    public PastTables(ModelDatabase database, VersionTable versions) {
        this.database = database;
        this.versions = versions;
    }

    /** {@code clock} is in microseconds. */
    SearchedTable at(long clock, EntityTable today, RowQuery query) {
        if (query.earlier()) {
            throw new Refusal("As known at shows each key's version of one time, and not its earlier versions too."
                    + " Ask for one of the two.");
        }
        long now = Times.micros(database.now());
        if (clock > now) {
            throw new Refusal("Varve can't say what it will know at %s UTC: its database's clock shows %s."
                            .formatted(Times.text(clock), Times.text(now))
                    + " Give an earlier time, or none for what it knows now.");
        }
        Entity entity = today.entity();
        TableStateStore states = new TableStateStore(database, entity);
        TableStateStore.State state = states.at(Times.instant(clock)).orElse(null);
        if (state == null) {
            if (hadNamesake(entity, clock)) {
                throw unknown(
                        entity,
                        clock,
                        states,
                        "That history was dropped, when the entity got a new business key or was deleted.");
            }
            String warning = "The entity %s did not exist yet at %s UTC.".formatted(entity.slug(), Times.text(clock));
            return new SearchedTable(today, query, new SearchedTable.Past(clock, 0, warning));
        }
        if (state.gap() != null) {
            throw unknown(entity, clock, states, reason(state.gap()));
        }
        Model then = versions.numbered(state.modelVersion()).model();
        String warning = state.batch() > 0 && states.hasInputErasureAfter(state.batch())
                ? "A key has since been forgotten in an entity that " + entity.slug() + " reads. Varve no longer knows"
                        + " what it showed of the keys that were made from that one: they may be missing, or have later values."
                : null;
        return new SearchedTable(
                new EntityTable(then.entity(entity.id()).orElseThrow(), then.settings()),
                query,
                new SearchedTable.Past(clock, state.batch(), warning));
    }

    /**
     * Whether another entity may have had the slug then. The last version that was proposed by then may still have been
     * under way, so the one before it counts too.
     */
    private boolean hadNamesake(Entity entity, long clock) {
        return versions.lastAppliedOfProposedBy(Times.instant(clock), 2).stream()
                .flatMap(version -> version.model().entity(entity.slug()).stream())
                .anyMatch(namesake -> namesake.id() != entity.id());
    }

    private static String reason(TableStateStore.Gap gap) {
        return switch (gap) {
            case UNRECORDED -> "The release that ran then did not record it.";
            case HELD_EVENTS ->
                "A stream's events could not be loaded then, and other loads had brought them to some keys only.";
        };
    }

    private static Refusal unknown(Entity entity, long clock, TableStateStore states, String reason) {
        String remedy = states.nextKnown(Times.instant(clock))
                .map(next -> "The next time that it knows is " + Times.text(Times.micros(next)) + ".")
                .orElse("It will know later times once those events are loaded.");
        return new Refusal("Varve can't know what %s showed at %s UTC. %s %s"
                .formatted(entity.slug(), Times.text(clock), reason, remedy));
    }
}
