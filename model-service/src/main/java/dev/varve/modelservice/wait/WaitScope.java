package dev.varve.modelservice.wait;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entities that a wait is for, by id. An empty set stands for all. */
record WaitScope(Set<Integer> entities) {
    /** A stream import of one of the entities. */
    record AwaitedStream(Entity entity, Import anImport, Source source) {
        long job() {
            return anImport.streamJob();
        }

        String name() {
            return "the import '" + anImport.name() + "' of " + entity.slug();
        }
    }

    boolean coversAll() {
        return entities.isEmpty();
    }

    /** A job without an entity may concern any, so null is covered. */
    boolean covers(@Nullable Integer entity) {
        return coversAll() || entity == null || entities.contains(entity);
    }

    List<AwaitedStream> streams(Model model) {
        return model.entities().stream()
                .filter(entity -> covers(entity.id()))
                .flatMap(entity -> model.streamImports(entity).stream()
                        .map(anImport -> new AwaitedStream(entity, anImport, model.sourceOf(anImport))))
                .toList();
    }
}
