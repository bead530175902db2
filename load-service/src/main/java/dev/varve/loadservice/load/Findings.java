package dev.varve.loadservice.load;

import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.version.ParentReference;
import dev.varve.fold.version.TableRow;
import dev.varve.model.Entity;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import dev.varve.model.value.Values;
import dev.varve.protocol.message.ImportOverlap;
import dev.varve.protocol.message.KeyChanges;
import dev.varve.protocol.message.LoadLog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a load did to one entity and noticed on the way, for its log. */
public final class Findings {
    /** In a smaller file it means nothing that a column changes in most rows. */
    private static final int MANY_ROWS = 20;

    private final List<Long> removedKeys = new ArrayList<>();
    private final Map<String, List<Long>> removedInDescendants = new TreeMap<>();
    private final List<String> differences = new ArrayList<>();
    private long keysAdded;
    private long keysChanged;
    private long keysDeleted;
    private long inserted;
    private long updated;
    private long removed;
    private long repaired;
    private long unresolved;

    private final Entity entity;
    private final long job;
    private final @Nullable StagedBatch batch;
    private final boolean checking;
    private final List<ParentReference> references;
    private final long[] changed;
    private final Set<ImportOverlap> overlaps = new LinkedHashSet<>();

    /** For a load that ends with that batch. */
    Findings(Entity entity, StagedBatch batch) {
        this(entity, batch.job(), batch);
    }

    /** For an entity that the job only repairs or migrates. */
    public Findings(Entity entity, long job) {
        this(entity, job, null);
    }

    private Findings(Entity entity, long job, @Nullable StagedBatch batch) {
        RowLayout layout = new RowLayout(entity);
        this.entity = entity;
        this.job = job;
        this.batch = batch;
        this.checking = batch != null && batch.kind() == StagedBatch.Kind.CHECK;
        this.references = entity.relationships().stream()
                .map(relationship -> new ParentReference(layout, relationship))
                .toList();
        this.changed = new long[entity.properties().size()];
    }

    public long written() {
        return inserted + updated + removed;
    }

    long job() {
        return job;
    }

    public KeyChanges keyChanges() {
        Map<String, List<Long>> removedByEntity = new TreeMap<>(removedInDescendants);
        if (!removedKeys.isEmpty()) {
            removedByEntity.put(entity.slug(), removedKeys);
        }
        return new KeyChanges(keysAdded, keysChanged, keysDeleted, removedByEntity);
    }

    /** Takes what the same load did to a descendant. */
    void addRepairs(Findings descendant) {
        repaired += descendant.written();
        unresolved += descendant.unresolved;
        removedInDescendants.putAll(descendant.keyChanges().removedByEntity());
    }

    /** Counts a key of which rows were written. If the load folds it again, that writes none. */
    void keyWritten(boolean aliveBefore, boolean aliveAfter) {
        if (aliveBefore == aliveAfter) {
            keysChanged++;
        } else if (aliveAfter) {
            keysAdded++;
        } else {
            keysDeleted++;
        }
    }

    void inserted(String key, TableRow row) {
        inserted++;
        countUnresolved(row, null);
        if (lists()) {
            differences.add(
                    "key %s: the version from %s is missing".formatted(BadValue.quote(key), Times.text(row.from())));
        }
    }

    void updated(String key, TableRow old, TableRow row) {
        updated++;
        countUnresolved(row, old);
        if (lists()) {
            differences.add("key %s: row %d %s".formatted(BadValue.quote(key), row.surrogateKey(), describe(old, row)));
        }
    }

    void removed(String key, TableRow old) {
        removed++;
        if (removedKeys.size() < KeyChanges.MOST_LISTED) {
            removedKeys.add(old.surrogateKey());
        }
        if (lists()) {
            differences.add("key %s: row %d follows from nothing in staging"
                    .formatted(BadValue.quote(key), old.surrogateKey()));
        }
    }

    void unknownRestored() {
        updated++;
        differences.add("the unknown member, row -1, is missing or differs from the model");
    }

    /** Takes a key's current row before and after the load. */
    void compare(TableRow before, TableRow after) {
        for (int slot = 0; slot < changed.length; slot++) {
            String old = before.values()[slot];
            changed[slot] += old == null || old.equals(after.values()[slot]) ? 0 : 1;
        }
    }

    /** Looks for a property that the batch's import and another one both state for a key. */
    void see(List<Statement> statements) {
        if (batch == null || entity.imports().size() < 2 || statements.size() < 2) {
            return;
        }
        int[] statedBy = new int[changed.length];
        for (Statement statement : statements) {
            @Nullable String[] values = statement.values();
            for (int slot = 0; values != null && slot < statedBy.length; slot++) {
                if (Values.stated(values[slot])) {
                    if (statedBy[slot] != 0 && statedBy[slot] != statement.importId()) {
                        overlap(slot, statedBy[slot], statement.importId());
                    }
                    statedBy[slot] = statement.importId();
                }
            }
        }
    }

    /** The log of the load of those batches, which ends now. */
    LoadLog log(int modelVersion, List<StagedBatch> batches, Instant start) {
        StagedBatch last = batches.get(batches.size() - 1);
        boolean readsRows = last.kind() == StagedBatch.Kind.EVENTS || last.kind() == StagedBatch.Kind.FILE;
        List<ImportOverlap> found = readsRows ? List.copyOf(overlaps) : List.of();
        Set<String> stateWarnings = new LinkedHashSet<>();
        if (last.kind() == StagedBatch.Kind.FILE && last.rejected() > 0) {
            stateWarnings.add(LoadLog.leftOut(last.rejected(), entity.slug()));
        }
        batches.forEach(one -> stateWarnings.addAll(one.stateWarnings()));
        stateWarnings.addAll(ImportOverlap.warnings(found, entity));
        Set<String> warnings = new LinkedHashSet<>();
        batches.forEach(one -> warnings.addAll(one.warnings()));
        warnings.addAll(mostlyChanged(last));
        warnings.addAll(stateWarnings);
        return new LoadLog(
                // A restored database numbers its batches anew, so the batch alone would not tell two loads apart.
                entity.slug() + "-" + last.number() + "-" + UUID.randomUUID(),
                job,
                entity.slug(),
                last.number(),
                modelVersion,
                last.dryRun(),
                start,
                Instant.now(),
                batches.stream().mapToLong(StagedBatch::read).sum(),
                batches.stream().mapToLong(StagedBatch::rejected).sum(),
                keysAdded,
                keysChanged,
                keysDeleted,
                inserted,
                updated,
                removed,
                repaired,
                unresolved,
                removedKeys,
                keyChanges().removedByEntity(),
                differences,
                List.copyOf(warnings),
                List.copyOf(stateWarnings),
                found);
    }

    /** Warns of each property that a file changes in most of its rows. */
    private List<String> mostlyChanged(StagedBatch file) {
        List<String> warnings = new ArrayList<>();
        for (int slot = 0; slot < changed.length; slot++) {
            if (file.kind() == StagedBatch.Kind.FILE && file.read() >= MANY_ROWS && 2 * changed[slot] > file.read()) {
                warnings.add(
                        "%s changes in %d of %d rows. If the file's format changed, not the data, `varve undo %d` takes it back."
                                .formatted(entity.properties().get(slot).name(), changed[slot], file.read(), job));
            }
        }
        return warnings;
    }

    private void overlap(int slot, int one, int other) {
        overlaps.add(new ImportOverlap(
                Math.min(one, other),
                Math.max(one, other),
                entity.properties().get(slot).id()));
    }

    int unresolvedIn(TableRow row) {
        int count = 0;
        for (int i = 0; i < references.size(); i++) {
            count += isUnresolved(row, i) ? 1 : 0;
        }
        return count;
    }

    /** A null key refers to nothing on purpose, and doesn't count. */
    private boolean isUnresolved(TableRow row, int reference) {
        return row.references()[reference] == TableRow.UNKNOWN
                && references.get(reference).parentKey(row.values()) != null;
    }

    private void countUnresolved(TableRow row, @Nullable TableRow old) {
        for (int i = 0; i < references.size(); i++) {
            if (isUnresolved(row, i) && (old == null || !isUnresolved(old, i))) {
                unresolved++;
            }
        }
    }

    private boolean lists() {
        return checking && differences.size() < KeyChanges.MOST_LISTED;
    }

    /** Names no values, since the log outlives them. */
    private String describe(TableRow old, TableRow row) {
        for (int slot = 0; slot < changed.length; slot++) {
            if (!Objects.equals(old.values()[slot], row.values()[slot])) {
                return "differs from staging in "
                        + entity.properties().get(slot).name();
            }
        }
        if (old.from() != row.from() || old.to() != row.to()) {
            return "should be valid from %s to %s".formatted(Times.text(row.from()), Times.text(row.to()));
        }
        return Arrays.equals(old.references(), row.references())
                ? "differs from staging in one of its bg_ columns"
                : "refers to the wrong version of a parent";
    }
}
