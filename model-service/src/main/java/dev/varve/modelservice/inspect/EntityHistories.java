package dev.varve.modelservice.inspect;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.modelservice.model.ModelVersions;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.platform.staging.StagingViewStore;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.Page;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads an entity's history: its rows as of a time, and a key's versions. The versions come from the entity's table.
 * The observation behind each is found by folding the key's staged observations again.
 */
@Singleton
public class EntityHistories {
    /** The memory that it takes to know the origin of one version. */
    private static final int ORIGIN_BYTES = 250;

    private final ModelDatabase database;
    private final ModelVersions models;
    private final EntityRowStore tables;
    private final StagedDataStore staging;
    private final JobTable jobs;

    EntityHistories(
            ModelDatabase database,
            ModelVersions models,
            EntityRowStore tables,
            StagedDataStore staging,
            JobTable jobs) {
        this.database = database;
        this.models = models;
        this.tables = tables;
        this.staging = staging;
        this.jobs = jobs;
    }

    /**
     * A key's versions. Their values are fetched as the list is walked, so the caller should hold few versions at a
     * time.
     */
    public History of(String name, List<String> typedKey) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, name);
        List<String> parts = KeyArguments.parts(entity, typedKey);
        List<EntityRowStore.Row> rows = tables.versions(model, entity, parts);
        if (rows.isEmpty()) {
            throw new NotFound(entity.slug() + " has no key "
                    + String.join(", ", parts.stream().map(BadValue::quote).toList()) + ". `varve preview "
                    + entity.slug() + "` shows those that it has.");
        }
        Map<Long, History.Origin> origins = origins(entity, KeyText.join(parts));
        List<History.Version> versions = new AbstractList<>() {
            @Override
            public History.Version get(int index) {
                EntityRowStore.Row before = index == 0 ? null : rows.get(index - 1);
                EntityRowStore.Row row = rows.get(index);
                return new History.Version(
                        row.surrogateKey(),
                        row.validFrom(),
                        row.validTo(),
                        row.deleted(),
                        row.values(),
                        before == null ? List.of() : changed(before, row),
                        origins.get(row.validFrom() == null ? Times.BEGIN : Times.micros(row.validFrom())));
            }

            @Override
            public int size() {
                return rows.size();
            }
        };
        Map<String, String> key = new LinkedHashMap<>();
        entity.keys().forEach(property -> key.put(property.name(), parts.get(key.size())));
        return new History(entity.slug(), key, versions.size(), versions);
    }

    /**
     * The keys that existed at that time, in their order, with the values that they had then.
     *
     * @param at null for now
     * @param after a key in the form of {@link KeyText}
     */
    public Page<Map<String, @Nullable String>> asOf(
            String name, @Nullable String at, @Nullable String after, int limit) {
        Model model = models.current();
        Entity entity = ModelVersions.entity(model, name);
        List<String> start = after == null
                ? List.of()
                : KeyArguments.parts(entity, KeyText.split(after, entity.keys().size()));
        return Page.of(
                tables.asOf(model, entity, at == null ? null : time(at), start, limit + 1),
                limit,
                row -> KeyText.join(KeyArguments.of(entity, row)));
    }

    /** The database's clock, which decides the version that is current. */
    public Instant now() {
        return database.now();
    }

    private static String time(String typed) {
        try {
            return Times.text(Times.micros(typed));
        } catch (BadValue e) {
            throw new Refusal("As of: " + e.getMessage() + ".");
        }
    }

    /** The origins of a key's versions, by the time at which each version starts. */
    private Map<Long, History.Origin> origins(Entity entity, String key) {
        try (MemoryBudget budget = MemoryBudget.forKey(entity, key)) {
            Map<Long, Statement> causes = staging.read(entity, reader -> causes(entity, key, reader, budget));
            Map<Integer, StagedDataStore.TopicPartition> partitions = staging.partitions();
            Map<Long, History.Origin> origins = new HashMap<>();
            Map<Long, String> files = jobs.fileNames(causes.values().stream()
                    .map(Statement::job)
                    .filter(Objects::nonNull)
                    .map(FileJob::job)
                    .distinct()
                    .toList());
            causes.forEach((start, cause) -> origins.put(start, origin(entity, cause, files, partitions)));
            return origins;
        }
    }

    /**
     * The statement behind each version, by its start. Without history there is one row, and the latest statement
     * explains it.
     */
    private static Map<Long, Statement> causes(
            Entity entity, String key, StagingViewStore reader, MemoryBudget budget) {
        RowLayout layout = new RowLayout(entity);
        Timeline timeline = reader.timeline(layout);
        List<Statement> statements =
                timeline.inOrder(reader.observations(List.of(key), 0, budget).getOrDefault(key, List.of()));
        if (!entity.historized() && !statements.isEmpty()) {
            return Map.of(Times.BEGIN, statements.get(statements.size() - 1));
        }
        Map<Long, Statement> causes = new HashMap<>();
        new Fold(layout).forEachVersion(timeline.withValues(statements), version -> {
            budget.spend(ORIGIN_BYTES);
            causes.put(version.from(), Objects.requireNonNull(version.cause()).withoutValues());
        });
        return causes;
    }

    private static List<String> changed(EntityRowStore.Row before, EntityRowStore.Row row) {
        return row.values().keySet().stream()
                .filter(name ->
                        !Objects.equals(before.values().get(name), row.values().get(name)))
                .toList();
    }

    private static History.Origin origin(
            Entity entity,
            Statement cause,
            Map<Long, String> files,
            Map<Integer, StagedDataStore.TopicPartition> partitions) {
        Optional<Import> anImport = entity.importById(cause.importId());
        String importName = anImport.map(Import::name).orElse(null);
        String time = Times.text(cause.time());
        Observation row = cause.observation();
        FileJob job = cause.job();
        if (job != null) {
            String file = files.get(job.job());
            return new History.Origin(time, job.job(), importName, file, line(job, row), null, null, null);
        }
        StagedDataStore.TopicPartition partition = row == null ? null : partitions.get(row.partition());
        return new History.Origin(
                time,
                anImport.map(Import::streamJob).orElse(null),
                importName,
                null,
                null,
                partition == null ? anImport.map(Import::from).orElse(null) : partition.topic(),
                partition == null ? null : partition.partition(),
                row == null ? null : row.offset());
    }

    private static @Nullable Long line(FileJob job, @Nullable Observation row) {
        return row != null && row.batch() == job.batch() && row.kind() == Observation.Kind.STATED ? row.offset() : null;
    }
}
