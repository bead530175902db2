package dev.varve.modelservice.wait;

import com.google.common.graph.Traverser;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Source;
import java.util.HashSet;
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

    /** These entities and all that they read, directly or not. */
    WaitScope withInputs(Model model) {
        Iterable<Entity> reached = Traverser.<Entity>forGraph(entity -> model.readingImports(entity).stream()
                        .flatMap(anImport -> model.inputsOf(anImport).stream())
                        .toList())
                .breadthFirst(entities.stream()
                        .flatMap(id -> model.entity(id).stream())
                        .toList());
        Set<Integer> ids = new HashSet<>(entities);
        reached.forEach(entity -> ids.add(entity.id()));
        return new WaitScope(ids);
    }

    /** The imports that read entities, each after those that feed its inputs. */
    List<AwaitedStream> readings(Model model) {
        return model.graph().upstreamFirst().stream()
                .filter(entity -> covers(entity.id()))
                .flatMap(entity -> model.readingImports(entity).stream()
                        .map(anImport -> new AwaitedStream(entity, anImport, model.sourceOf(anImport))))
                .toList();
    }

    /** The imports that read topics, which those of captured databases do too. */
    List<AwaitedStream> streams(Model model) {
        return model.entities().stream()
                .filter(entity -> covers(entity.id()))
                .flatMap(entity -> model.streamImports(entity).stream()
                        .filter(anImport -> !model.readsEntities(anImport))
                        .map(anImport -> new AwaitedStream(entity, anImport, model.sourceOf(anImport))))
                .toList();
    }
}
