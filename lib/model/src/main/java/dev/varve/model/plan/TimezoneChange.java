package dev.varve.model.plan;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import dev.varve.model.plan.ChangeCollector.Effect;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.function.BiPredicate;

/** Describes what a change of a source's {@code timezone} does to the existing entities that import from it. */
final class TimezoneChange {
    private TimezoneChange() {}

    static Effect effect(Model current, Model next, Source source) {
        List<Entity> continued = next.entities().stream()
                .filter(entity -> current.entity(entity.id()).isPresent())
                .toList();
        String values = entities(continued, source, TimezoneChange::statesTimestamp);
        String times = entities(continued, source, (entity, anImport) -> anImport.time() != null);
        Effect effect = Effect.NONE.and("its imports read with the new settings from now on, and times without an"
                + " offset in " + (source.timezone() == null ? "UTC" : source.timezone()));
        if (!values.isEmpty()) {
            effect = effect.and("in " + values + ", such a timestamp differs from the stored one when its row comes"
                    + " again, and counts as a change");
        }
        if (!times.isEmpty()) {
            effect = effect.and("in " + times + ", stored rows keep the dates that `time` gave them, so a new row can"
                    + " be dated before an older one");
        }
        if (values.isEmpty() && times.isEmpty()) {
            return effect;
        }
        return effect.and(
                source.hasFiles()
                        ? "to bring the zone to the past, undo those loads and load their files again"
                        : "to bring the zone to the past, run 'varve reprocess' right after this");
    }

    /** The slugs of the entities with an import of that source that meets the condition. */
    private static String entities(List<Entity> entities, Source source, BiPredicate<Entity, Import> condition) {
        return String.join(
                ", ",
                entities.stream()
                        .filter(entity -> entity.imports().stream()
                                .anyMatch(anImport ->
                                        source.name().equals(anImport.source()) && condition.test(entity, anImport)))
                        .map(Entity::slug)
                        .toList());
    }

    private static boolean statesTimestamp(Entity entity, Import anImport) {
        return entity.properties().stream()
                .anyMatch(property -> property.type() == ValueType.TIMESTAMP
                        && !anImport.omit().contains(property.name()));
    }
}
