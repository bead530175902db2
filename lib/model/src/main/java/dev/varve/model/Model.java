package dev.varve.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/**
 * One numbered version of everything that users have defined.
 *
 * @param lastId the highest id that any version has given to an entity, a property or an import. Staging refers to
 *     these by id, so that their data survives a rename. An id is never reused.
 */
public record Model(
        int version,
        int lastId,
        Settings settings,
        List<Source> sources,
        List<Entity> entities,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Mirror> mirrors) {
    public static final Model EMPTY = new Model(0, 0, Settings.DEFAULT, List.of(), List.of(), List.of());

    public Optional<Entity> entity(String slug) {
        return entities.stream().filter(entity -> entity.slug().equals(slug)).findFirst();
    }

    public Optional<Entity> entity(int id) {
        return entities.stream().filter(entity -> entity.id() == id).findFirst();
    }

    public Optional<Source> source(String name) {
        return sources.stream().filter(source -> source.name().equals(name)).findFirst();
    }

    public Optional<Mirror> mirror(String name) {
        return mirrors.stream().filter(mirror -> mirror.name().equals(name)).findFirst();
    }

    public boolean isMirrored(Entity entity) {
        return mirrors.stream().anyMatch(mirror -> mirror.covers(entity));
    }

    /** Whether a mirror or another entity follows the changes of the entity's table. */
    public boolean isFollowed(Entity entity) {
        return isMirrored(entity) || !readersOf(entity).isEmpty();
    }

    public List<Mirror> mirrorsOf(Entity entity) {
        return mirrors.stream().filter(mirror -> mirror.covers(entity)).toList();
    }

    /** The import's source. For the implicit import, that is a source of files with default settings. */
    public Source sourceOf(Import anImport) {
        String name = anImport.source();
        return name == null ? Source.Files.DEFAULT : source(name).orElseThrow();
    }

    public boolean readsFiles(Import anImport) {
        return sourceOf(anImport).hasFiles();
    }

    public List<Import> fileImports(Entity entity) {
        return entity.imports().stream().filter(this::readsFiles).toList();
    }

    public boolean readsDatabase(Import anImport) {
        return sourceOf(anImport) instanceof Source.Database;
    }

    public boolean readsEntities(Import anImport) {
        return sourceOf(anImport) instanceof Source.Entities;
    }

    /** The entity's imports that read other entities. */
    public List<Import> readingImports(Entity entity) {
        return entity.imports().stream().filter(this::readsEntities).toList();
    }

    /** The entity of each side of an import that reads entities. */
    public List<Entity> inputsOf(Import anImport) {
        return anImport.sideNames().stream()
                .map(slug -> entity(slug).orElseThrow())
                .toList();
    }

    /** The entities that have an import which reads that one. */
    public List<Entity> readersOf(Entity input) {
        return entities.stream()
                .filter(entity -> readingImports(entity).stream()
                        .anyMatch(anImport -> anImport.sideNames().contains(input.slug())))
                .toList();
    }

    /** The entity's imports that run without end: those from topics, from a database and from other entities. */
    public List<Import> streamImports(Entity entity) {
        return entity.imports().stream()
                .filter(anImport -> !readsFiles(anImport))
                .toList();
    }

    /** The import whose stream has that job. */
    public Optional<Import> importOfStream(long job) {
        return entities.stream()
                .flatMap(entity -> streamImports(entity).stream())
                .filter(anImport -> anImport.streamJob() == job)
                .findFirst();
    }

    /** Which entities refer to which. */
    public EntityGraph graph() {
        return new EntityGraph(this);
    }

    public Entity parentOf(Relationship relationship) {
        return entity(relationship.to()).orElseThrow();
    }

    public Model withVersion(int number) {
        return new Model(number, lastId, settings, sources, entities, mirrors);
    }

    public Model withLastId(int id) {
        return new Model(version, id, settings, sources, entities, mirrors);
    }

    /** Adds to {@link Entity#removedImports()} each file import that the earlier model has and this one lacks. */
    public Model withRemovalsSince(Model earlier, Instant time) {
        List<Entity> withRemovals = entities.stream()
                .map(entity -> {
                    Map<Integer, Instant> removed = new TreeMap<>(entity.removedImports());
                    earlier.entity(entity.id()).stream()
                            .flatMap(before -> before.imports().stream())
                            .filter(old -> entity.importById(old.id()).isEmpty() && earlier.readsFiles(old))
                            .forEach(old -> removed.put(old.id(), time));
                    return entity.withRemovedImports(removed);
                })
                .toList();
        return new Model(version, lastId, settings, sources, withRemovals, mirrors);
    }

    /** Gives a job id to each stream that has none yet, in model order. */
    public Model withStreamJobs(LongSupplier newJob) {
        List<Entity> withJobs = entities.stream()
                .map(entity -> entity.withImports(entity.imports().stream()
                        .map(anImport -> anImport.streamJob() != 0 || readsFiles(anImport)
                                ? anImport
                                : anImport.withIds(anImport.id(), newJob.getAsLong()))
                        .toList()))
                .toList();
        return new Model(version, lastId, settings, sources, withJobs, mirrors);
    }
}
