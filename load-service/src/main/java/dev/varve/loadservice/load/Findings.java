package dev.varve.loadservice.load;

import dev.varve.core.fold.Batch;
import dev.varve.core.fold.Layout;
import dev.varve.core.fold.Reference;
import dev.varve.core.fold.Statement;
import dev.varve.core.fold.TableRow;
import dev.varve.core.model.Entity;
import dev.varve.core.value.BadValue;
import dev.varve.core.value.Times;
import dev.varve.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a load did to one entity and noticed on the way, for its log. */
final class Findings {
    private static final int MOST_LISTED = 1000;

    /** In a smaller file it means nothing that a column changes in most rows. */
    private static final int MANY_ROWS = 20;

    final List<Long> removedKeys = new ArrayList<>();
    final List<String> differences = new ArrayList<>();
    long inserted;
    long updated;
    long removed;
    long repaired;
    long unresolved;

    private final Entity entity;
    private final @Nullable Batch batch;
    private final boolean checking;
    private final List<Reference> references;
    private final long[] changed;
    private final Map<Imports, BitSet> contests = new LinkedHashMap<>();

    private record Imports(int one, int other) {}

    /** The batch is null where the entity is only repaired or migrated. */
    Findings(Entity entity, @Nullable Batch batch) {
        Layout layout = new Layout(entity);
        this.entity = entity;
        this.batch = batch;
        this.checking = batch != null && batch.kind() == Batch.Kind.CHECK;
        this.references = entity.relationships().stream()
                .map(relationship -> new Reference(layout, relationship))
                .toList();
        this.changed = new long[entity.properties().size()];
    }

    long written() {
        return inserted + updated + removed;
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
        if (removedKeys.size() < MOST_LISTED) {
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
                        contest(slot, statedBy[slot], statement.importId());
                    }
                    statedBy[slot] = statement.importId();
                }
            }
        }
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (batch == null || (batch.kind() != Batch.Kind.EVENTS && batch.kind() != Batch.Kind.FILE)) {
            return warnings;
        }
        for (int slot = 0; slot < changed.length; slot++) {
            if (batch.kind() == Batch.Kind.FILE && batch.read() >= MANY_ROWS && 2 * changed[slot] > batch.read()) {
                warnings.add(
                        "%s changes in %d of %d rows. If the file's format changed, not the data, `varve undo %d` takes it back."
                                .formatted(
                                        entity.properties().get(slot).name(),
                                        changed[slot],
                                        batch.read(),
                                        batch.job()));
            }
        }
        contests.keySet()
                .removeIf(pair -> entity.feed(pair.one()).isEmpty()
                        || entity.feed(pair.other()).isEmpty());
        contests.forEach((pair, slots) -> warnings.add(
                "The imports %s and %s both state %s for the same keys; the later observation wins. `omit` leaves a property to one of them."
                        .formatted(
                                name(pair.one()),
                                name(pair.other()),
                                slots.stream()
                                        .mapToObj(slot ->
                                                entity.properties().get(slot).name())
                                        .collect(Collectors.joining(", ")))));
        return warnings;
    }

    private void contest(int slot, int one, int other) {
        contests.computeIfAbsent(new Imports(Math.min(one, other), Math.max(one, other)), pair -> new BitSet())
                .set(slot);
    }

    private String name(int importId) {
        return entity.feed(importId).orElseThrow().name();
    }

    /** A null key refers to nothing on purpose, and doesn't count. */
    private void countUnresolved(TableRow row, @Nullable TableRow old) {
        for (int i = 0; i < references.size(); i++) {
            if (row.references()[i] == TableRow.UNKNOWN
                    && (old == null || old.references()[i] != TableRow.UNKNOWN)
                    && references.get(i).parentKey(row.values()) != null) {
                unresolved++;
            }
        }
    }

    private boolean lists() {
        return checking && differences.size() < MOST_LISTED;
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
