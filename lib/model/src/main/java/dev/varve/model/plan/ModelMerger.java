package dev.varve.model.plan;

import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import dev.varve.model.Source;
import dev.varve.model.file.Declarations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays what files declare over the current model, and spells out the names of parents and tables. */
final class ModelMerger {
    private final Map<String, Source> sources = new LinkedHashMap<>();
    private final Map<String, Entity> entities = new LinkedHashMap<>();

    private ModelMerger() {}

    /** The result has no implicit imports, and its ids mean nothing yet. */
    static Model of(Model current, Declarations declared) {
        ModelMerger merge = new ModelMerger();
        current.sources().forEach(source -> merge.sources.put(source.name(), source));
        declared.sources().forEach(source -> merge.sources.put(source.name(), source));
        current.entities().forEach(entity -> merge.entities.put(entity.slug(), entity));
        declared.entities().forEach(entity -> merge.entities.put(entity.slug(), entity));
        return new Model(
                current.version() + 1,
                current.lastId(),
                declared.settings(),
                List.copyOf(merge.sources.values()),
                merge.entities.values().stream().map(merge::resolve).toList());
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
        List<Import.Join> joins = anImport.joins().stream()
                .map(join -> new Import.Join(
                        table(source, join.from()), join.alias(), join.left(), join.right(), join.inner()))
                .toList();
        return new Import(
                anImport.id(),
                anImport.streamJob(),
                anImport.name(),
                anImport.source(),
                table(source, anImport.from()),
                joins,
                anImport.mappings(),
                anImport.omit(),
                anImport.mode(),
                anImport.clear(),
                anImport.distinct(),
                anImport.time(),
                anImport.badRows(),
                anImport.deduplicate(),
                anImport.maxShrink(),
                anImport.tables(),
                anImport.snapshots(),
                anImport.formerColumns());
    }

    private static String table(@Nullable Source source, String from) {
        return source instanceof Source.Database database ? database.table(from) : from;
    }
}
