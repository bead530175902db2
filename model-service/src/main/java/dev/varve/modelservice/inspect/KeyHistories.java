package dev.varve.modelservice.inspect;

import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Relationship;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import dev.varve.modelservice.database.ModelDatabase;
import dev.varve.modelservice.model.KeyArguments;
import dev.varve.modelservice.model.NotFound;
import dev.varve.modelservice.queue.JobTable;
import dev.varve.modelservice.workers.CorrectedPeriodStore;
import dev.varve.platform.table.EntityTable;
import dev.varve.protocol.api.History;
import dev.varve.protocol.api.NamedVersion;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads a key's history. The versions come from the entity's table. The observations behind them and their values are
 * found by folding the key again, from as much of staging as the table has been loaded with.
 */
@Singleton
public class KeyHistories {
    private final ModelDatabase database;
    private final KeyVersionStore tables;
    private final NamedVersionStore names;
    private final StagedDataStore staging;
    private final JobTable jobs;
    private final CorrectedPeriodStore periods;

    KeyHistories(
            ModelDatabase database,
            KeyVersionStore tables,
            NamedVersionStore names,
            StagedDataStore staging,
            JobTable jobs,
            CorrectedPeriodStore periods) {
        this.database = database;
        this.tables = tables;
        this.names = names;
        this.staging = staging;
        this.jobs = jobs;
        this.periods = periods;
    }

    /** The table and staging as one snapshot of the database has them. */
    private record Snapshot(
            List<KeyVersionStore.Outline> outlines, Optional<Long> current, Instant now, KeyOrigins.Traced traced) {}

    private record RowWithParents(KeyVersionStore.Row row, Map<String, NamedVersion> parents) {}

    /**
     * A key's versions. Their values and amendments are fetched as the lists are walked, so the caller should hold few
     * at a time.
     */
    public History of(Model model, Entity entity, List<String> typedKey) {
        List<String> parts = KeyArguments.parts(entity, typedKey);
        EntityTable table = new EntityTable(entity, model.settings());
        Snapshot snapshot = snapshot(table, parts);
        KeyOrigins origins = new KeyOrigins(entity, snapshot.traced(), staging, jobs);
        List<RowWithParents> rows = new WindowedList<>(
                snapshot.outlines(),
                KeyVersionStore.Outline::bytes,
                window -> withParents(model, entity, tables.rows(table, parts, window)));
        List<History.Version> versions = new AbstractList<>() {
            @Override
            public History.Version get(int index) {
                return version(index, rows, snapshot, origins);
            }

            @Override
            public int size() {
                return rows.size();
            }
        };
        Map<String, String> key = new LinkedHashMap<>();
        entity.keys().forEach(property -> key.put(property.name(), parts.get(key.size())));
        Long first = origins.firstObserved();
        List<Long> correcting = Lists.transform(snapshot.traced().corrections(), PeriodCorrection::job);
        return new History(
                entity.slug(),
                key,
                first == null ? null : Times.text(first),
                versions.size(),
                List.copyOf(periods.ofJobs(model, correcting).values()),
                versions);
    }

    /** The database's clock, which decides the version that is current. */
    public Instant now() {
        return database.now();
    }

    private Snapshot snapshot(EntityTable table, List<String> parts) {
        Entity entity = table.entity();
        String key = KeyText.join(parts);
        try (MemoryBudget budget = MemoryBudget.forKey(entity, key)) {
            return staging.readLoaded(entity, reader -> {
                List<KeyVersionStore.Outline> outlines = tables.outlines(table, parts);
                if (outlines.isEmpty()) {
                    throw new NotFound(entity.slug() + " has no key "
                            + String.join(
                                    ", ", parts.stream().map(BadValue::quote).toList()) + ". `varve preview "
                            + entity.slug() + "` shows those that it has.");
                }
                return new Snapshot(
                        outlines,
                        tables.current(table, parts),
                        now(),
                        KeyOrigins.Traced.read(entity, key, reader, budget));
            });
        }
    }

    private static History.Version version(
            int index, List<RowWithParents> rows, Snapshot snapshot, KeyOrigins origins) {
        KeyVersionStore.Row before = index == 0 ? null : rows.get(index - 1).row();
        KeyVersionStore.Row row = rows.get(index).row();
        long from = snapshot.outlines().get(index).from();
        long to = index + 1 < rows.size() ? snapshot.outlines().get(index + 1).from() : Times.END;
        long start = index == 0 ? Math.min(Objects.requireNonNullElse(origins.firstObserved(), from), to - 1) : from;
        boolean current = snapshot.current().equals(Optional.of(row.surrogateKey()));
        return new History.Version(
                row.surrogateKey(),
                row.validFrom(),
                row.validTo(),
                row.deleted(),
                row.deleted() && origins.isFiltered(from),
                row.values(),
                before == null ? List.of() : changed(before, row),
                origins.ofRow(from),
                current,
                !current && start > Times.micros(snapshot.now()),
                origins.ofValues(from, row.values()),
                rows.get(index).parents(),
                origins.amendments(from, to));
    }

    private List<RowWithParents> withParents(Model model, Entity entity, List<KeyVersionStore.Row> rows) {
        List<RowWithParents> all = rows.stream()
                .map(row -> new RowWithParents(row, new LinkedHashMap<>()))
                .toList();
        for (Relationship relationship : entity.relationships()) {
            List<Long> references = rows.stream()
                    .map(row -> Long.valueOf(Objects.requireNonNull(row.values().get(relationship.column()))))
                    .toList();
            Map<Long, NamedVersion> found = names.find(model, model.parentOf(relationship), references);
            for (int i = 0; i < all.size(); i++) {
                NamedVersion parent = found.get(references.get(i));
                if (parent != null) {
                    all.get(i).parents().put(relationship.column(), parent);
                }
            }
        }
        return all;
    }

    private static List<String> changed(KeyVersionStore.Row before, KeyVersionStore.Row row) {
        return row.values().keySet().stream()
                .filter(name ->
                        !Objects.equals(before.values().get(name), row.values().get(name)))
                .toList();
    }
}
