package dev.varve.model.plan;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Mirror;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import dev.varve.model.Source;
import dev.varve.model.file.Declarations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges what model files declare into the current model: each declared source, entity or mirror replaces the one of its name,
 * and the others stay. It also resolves each relationship's parent, each import's inputs and each mirror's entities to slugs, and each table to its full name.
 */
final class ModelMerger {
    private final Map<String, Source> sources = new LinkedHashMap<>();
    private final Map<String, Entity> entities = new LinkedHashMap<>();
    private final Map<String, Mirror> mirrors = new LinkedHashMap<>();

    private ModelMerger() {}

    /** The merged model. It has no implicit imports and no valid ids until it has passed {@link IdAssigner}. */
    static Model of(Model current, Declarations declared) {
        ModelMerger merge = new ModelMerger();
        current.sources().forEach(source -> merge.sources.put(source.name(), source));
        declared.sources().forEach(source -> merge.sources.put(source.name(), source));
        current.entities().forEach(entity -> merge.entities.put(entity.slug(), entity));
        declared.entities().forEach(entity -> merge.entities.put(entity.slug(), entity));
        current.mirrors().forEach(mirror -> merge.mirrors.put(mirror.name(), mirror));
        declared.mirrors().forEach(mirror -> merge.mirrors.put(mirror.name(), merge.resolve(mirror)));
        return new Model(
                current.version() + 1,
                current.lastId(),
                declared.settings(),
                List.copyOf(merge.sources.values()),
                merge.entities.values().stream().map(merge::resolve).toList(),
                List.copyOf(merge.mirrors.values()));
    }

    private Entity resolve(Entity entity) {
        return entity.with(
                entity.id(),
                entity.properties(),
                entity.relationships().stream()
                        .map(typed -> new Relationship(slug(typed.to()), typed.role(), typed.via(), typed.scd()))
                        .toList(),
                entity.imports().stream()
                        .filter(anImport -> anImport.source() != null)
                        .map(this::resolve)
                        .toList());
    }

    private Mirror resolve(Mirror mirror) {
        List<String> typed = mirror.entities();
        return typed == null
                ? mirror
                : mirror.withEntities(typed.stream().map(this::slug).toList());
    }

    private String slug(String slugOrTitle) {
        if (entities.containsKey(slugOrTitle)) {
            return slugOrTitle;
        }
        List<Entity> titled = entities.values().stream()
                .filter(entity -> entity.title().equals(slugOrTitle))
                .toList();
        if (titled.size() == 1) {
            return titled.get(0).slug();
        }
        return titled.isEmpty() && entities.containsKey(DatabaseNames.slug(slugOrTitle))
                ? DatabaseNames.slug(slugOrTitle)
                : slugOrTitle;
    }

    private Import resolve(Import anImport) {
        Source source = sources.get(anImport.source());
        if (source instanceof Source.Entities) {
            return anImport.withSideNames(this::slug);
        }
        return source instanceof Source.Database database ? anImport.withSideNames(database::table) : anImport;
    }
}
