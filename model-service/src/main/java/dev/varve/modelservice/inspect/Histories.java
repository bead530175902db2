package dev.varve.modelservice.inspect;

import dev.varve.core.Refusal;
import dev.varve.core.api.History;
import dev.varve.core.api.Page;
import dev.varve.core.fold.FileJob;
import dev.varve.core.fold.Fold;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Observation;
import dev.varve.core.fold.Statement;
import dev.varve.core.fold.Version;
import dev.varve.core.model.Entity;
import dev.varve.core.model.Import;
import dev.varve.core.model.Model;
import dev.varve.core.value.BadValue;
import dev.varve.core.value.Keys;
import dev.varve.core.value.Times;
import dev.varve.modelservice.model.BusinessKeys;
import dev.varve.modelservice.model.Missing;
import dev.varve.modelservice.model.Models;
import dev.varve.modelservice.sql.EntityTables;
import dev.varve.modelservice.sql.JobTable;
import dev.varve.modelservice.sql.ModelDatabase;
import dev.varve.modelservice.sql.StagingViews;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Explains a key: its versions come from the entity's table, and their causes from staging. */
@Singleton
public class Histories {
    private final ModelDatabase database;
    private final Models models;
    private final EntityTables tables;
    private final StagingViews staging;
    private final JobTable jobs;

    Histories(ModelDatabase database, Models models, EntityTables tables, StagingViews staging, JobTable jobs) {
        this.database = database;
        this.models = models;
        this.tables = tables;
        this.staging = staging;
        this.jobs = jobs;
    }

    public History of(String name, List<String> typedKey) {
        Model model = models.current();
        Entity entity = Models.entity(model, name);
        List<String> parts = BusinessKeys.parts(entity, typedKey);
        List<EntityTables.Row> rows = tables.versions(model, entity, parts);
        if (rows.isEmpty()) {
            throw new Missing(entity.slug() + " has no key "
                    + String.join(", ", parts.stream().map(BadValue::quote).toList()) + ". `varve preview "
                    + entity.slug() + "` shows those that it has.");
        }
        Map<Long, Statement> causes = causes(entity, Keys.join(parts));
        Map<Integer, StagingViews.Lane> lanes = staging.lanes();
        List<History.Version> versions = new ArrayList<>();
        database.useTransaction(() -> {
            for (int i = 0; i < rows.size(); i++) {
                EntityTables.Row row = rows.get(i);
                Statement cause = causes.get(row.validFrom() == null ? Times.BEGIN : Times.micros(row.validFrom()));
                versions.add(new History.Version(
                        row.surrogateKey(),
                        row.validFrom(),
                        row.validTo(),
                        row.deleted(),
                        row.values(),
                        i == 0 ? List.of() : changed(rows.get(i - 1), row),
                        cause == null ? null : origin(entity, cause, lanes)));
            }
        });
        Map<String, String> key = new LinkedHashMap<>();
        entity.keys().forEach(property -> key.put(property.name(), parts.get(key.size())));
        return new History(entity.slug(), key, versions);
    }

    /**
     * The keys that existed at that time, in their order, with the values that they had then.
     *
     * @param at null for now
     * @param after a key in the form of {@link Keys}
     */
    public Page<Map<String, @Nullable String>> asOf(
            String name, @Nullable String at, @Nullable String after, int limit) {
        Model model = models.current();
        Entity entity = Models.entity(model, name);
        List<String> start = after == null
                ? List.of()
                : BusinessKeys.parts(entity, Keys.split(after, entity.keys().size()));
        return Page.of(
                tables.asOf(model, entity, at == null ? null : time(at), start, limit + 1),
                limit,
                row -> Keys.join(BusinessKeys.of(entity, row)));
    }

    /** The time by which a version is current. */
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

    /** By the start of their version. A row that is changed in place is explained by the latest observation. */
    private Map<Long, Statement> causes(Entity entity, String key) {
        Layout layout = new Layout(entity);
        List<Statement> statements = staging.read(
                entity,
                reader -> reader.timeline(layout)
                        .of(reader.observations(List.of(key)).getOrDefault(key, List.of())));
        if (!entity.historized() && !statements.isEmpty()) {
            return Map.of(Times.BEGIN, statements.get(statements.size() - 1));
        }
        Map<Long, Statement> causes = new HashMap<>();
        for (Version version : new Fold(layout).versions(key, statements)) {
            if (version.cause() != null) {
                causes.put(version.from(), version.cause());
            }
        }
        return causes;
    }

    private static List<String> changed(EntityTables.Row before, EntityTables.Row row) {
        return row.values().keySet().stream()
                .filter(name ->
                        !Objects.equals(before.values().get(name), row.values().get(name)))
                .toList();
    }

    private History.Origin origin(Entity entity, Statement cause, Map<Integer, StagingViews.Lane> lanes) {
        Optional<Import> feed = entity.feed(cause.importId());
        String importName = feed.map(Import::name).orElse(null);
        String time = Times.text(cause.time());
        Observation row = cause.observation();
        FileJob job = cause.job();
        if (job != null) {
            String file = jobs.findByIdOptional(job.job())
                    .map(stored -> stored.view().file())
                    .orElse(null);
            return new History.Origin(time, job.job(), importName, file, line(job, row), null, null, null);
        }
        StagingViews.Lane lane = row == null ? null : lanes.get(row.lane());
        return new History.Origin(
                time,
                feed.map(Import::streamJob).orElse(null),
                importName,
                null,
                null,
                lane == null ? feed.map(Import::from).orElse(null) : lane.topic(),
                lane == null ? null : lane.partition(),
                row == null ? null : row.offset());
    }

    private static @Nullable Long line(FileJob job, @Nullable Observation row) {
        return row != null && row.batch() == job.batch() && row.kind() == Observation.Kind.STATED ? row.offset() : null;
    }
}
