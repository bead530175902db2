package dev.varve.importworker.resync;

import com.google.common.primitives.Ints;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.timeline.Statement;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.Fold;
import dev.varve.fold.version.Version;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Scd;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one key with its source, by folding its observations in three ways. All of them give what Varve says. Those
 * of a captured import alone give what its table says, provided that the snapshot or a later change has stated the key.
 * And all but the snapshot's give what Varve would have said without the resync.
 *
 * <p>Ordinary changes are in each of the three, so they make no difference. One instance serves one thread.
 */
final class KeyComparison {
    private final Entity entity;
    private final RowLayout layout;
    /** An SCD0 property is not among them, since it keeps its first value on purpose. */
    private final int[] comparedSlots;

    private final Timeline timeline;
    private final Fold fold;
    private final List<ImportSnapshot> snapshots;
    private final RejectedKeys rejected;
    private final long lastInstant;
    private final long begunAt;

    enum Standing {
        AGREES,
        /** The source lacks the key, which lives on because the model says so. */
        SPARED,
        /** The source's row is rejected, or may be. */
        UNKNOWN,
        /** A correction that holds now overrules the source, and no observation can mend that. */
        CORRECTED,
        DIFFERS
    }

    /**
     * @param inSource whether a captured table has the key
     * @param changedBySnapshot whether the snapshot's events have changed the key's versions
     * @param mend the observation that makes the key agree, if it differs
     */
    record Verdict(
            Standing standing,
            boolean inSource,
            boolean changedBySnapshot,
            @Nullable Observation mend) {}

    /** What one captured import says of a key that its table has. */
    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record SourceRow(int importId, @Nullable String[] values) {}

    /** {@code begunAt} is Varve's time just before the snapshots, which the source's clock may be behind. */
    KeyComparison(
            Entity entity, Timeline timeline, List<ImportSnapshot> snapshots, RejectedKeys rejected, long begunAt) {
        this.entity = entity;
        this.layout = new RowLayout(entity);
        this.comparedSlots = Ints.concat(layout.slots(Scd.SCD1), layout.slots(Scd.SCD2));
        this.timeline = timeline;
        this.fold = new Fold(layout);
        this.snapshots = snapshots;
        this.rejected = rejected;
        this.lastInstant =
                snapshots.stream().mapToLong(ImportSnapshot::lastInstant).max().orElseThrow();
        this.begunAt = begunAt;
    }

    Verdict compare(String key, List<Observation> observations) {
        List<Statement> statements = timeline.of(observations);
        List<SourceRow> rows = snapshots.stream()
                .flatMap(snapshot -> sourceRow(snapshot, observations).stream())
                .toList();
        List<PeriodCorrection> corrections = timeline.corrections(observations);
        Standing standing = rows.isEmpty() ? withoutRow(key, statements) : withRows(rows, statements, corrections);
        boolean changedBySnapshot = !sameVersions(
                fold.versions(key, statements, corrections),
                fold.versions(key, timeline, withoutSnapshots(observations)));
        return new Verdict(
                standing,
                !rows.isEmpty(),
                changedBySnapshot,
                standing == Standing.DIFFERS ? mend(key, rows, statements) : null);
    }

    private Optional<SourceRow> sourceRow(ImportSnapshot snapshot, List<Observation> observations) {
        List<Observation> events =
                observations.stream().filter(event -> isOf(snapshot, event)).toList();
        if (events.stream().noneMatch(event -> event.kind() == Observation.Kind.STATED && snapshot.isFresh(event))) {
            return Optional.empty();
        }
        List<Statement> statements = timeline.of(events);
        return isAlive(statements)
                ? Optional.of(new SourceRow(snapshot.importId(), latest(statements)))
                : Optional.empty();
    }

    private Standing withoutRow(String key, List<Statement> statements) {
        if (!isAlive(statements)) {
            return Standing.AGREES;
        }
        if (rejected.mayHave(key)) {
            return Standing.UNKNOWN;
        }
        return entity.deletes() != Entity.Deletes.MARK || isOfAnotherImport(statements)
                ? Standing.SPARED
                : Standing.DIFFERS;
    }

    private Standing withRows(List<SourceRow> rows, List<Statement> statements, List<PeriodCorrection> corrections) {
        @Nullable String[] values = latest(statements);
        if (!isAlive(statements) || !agree(rows, values)) {
            return Standing.DIFFERS;
        }
        PeriodCorrection.layOver(values, comparedSlots, Math.max(begunAt, lastInstant), corrections);
        return agree(rows, values) ? Standing.AGREES : Standing.CORRECTED;
    }

    /** Where two tables state a property, either's value agrees. */
    private boolean agree(List<SourceRow> rows, @Nullable String[] values) {
        return Arrays.stream(comparedSlots)
                .allMatch(slot -> rows.stream().noneMatch(row -> ValueText.stated(row.values()[slot]))
                        || rows.stream().anyMatch(row -> Objects.equals(row.values()[slot], values[slot])));
    }

    /**
     * Whether an import with a source of its own has stated the key since it was last deleted. The implicit import of
     * uploads has none, so a stray file's keys are not spared.
     */
    private boolean isOfAnotherImport(List<Statement> statements) {
        for (int i = statements.size() - 1; i >= 0 && !statements.get(i).deletes(); i--) {
            int importId = statements.get(i).importId();
            if (snapshots.stream().noneMatch(snapshot -> snapshot.importId() == importId)
                    && entity.importById(importId).map(Import::source).isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** A mend counts at the snapshot's time, or right after what was loaded since then by a clock that is ahead. */
    private Observation mend(String key, List<SourceRow> rows, List<Statement> statements) {
        long time = statements.stream()
                .mapToLong(Statement::time)
                .filter(stated -> stated <= begunAt)
                .reduce(lastInstant, Math::max);
        if (rows.isEmpty()) {
            // Of no import, since an import whose filter the row fails can't delete the key.
            return Observation.ofFileRow(key, 0, 0, Observation.Kind.DELETED, time, 0, null, null);
        }
        @Nullable String[] values = unstated();
        for (SourceRow row : rows) {
            for (int slot : layout.statable()) {
                values[slot] = ValueText.stated(values[slot]) ? values[slot] : row.values()[slot];
            }
        }
        return Observation.ofFileRow(
                key,
                0,
                rows.get(0).importId(),
                Observation.Kind.STATED,
                time,
                0,
                null,
                new RowCodec(layout).encode(values));
    }

    /**
     * Under a {@code time} column, a joined row that is read again takes the place of its earlier observation. If the
     * two have the same digest, the new one stays here and stands for the old.
     */
    private List<Observation> withoutSnapshots(List<Observation> observations) {
        Map<Boolean, List<Observation>> bySnapshot = observations.stream()
                .collect(Collectors.partitioningBy(event ->
                        snapshots.stream().anyMatch(snapshot -> isOf(snapshot, event) && snapshot.caused(event))));
        List<Observation> others = new ArrayList<>(Objects.requireNonNull(bySnapshot.get(false)));
        Set<UUID> digests = others.stream()
                .map(Observation::digest)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        Objects.requireNonNull(bySnapshot.get(true)).stream()
                .filter(event -> event.digest() != null && digests.contains(event.digest()))
                .forEach(others::add);
        return others;
    }

    private boolean isOf(ImportSnapshot snapshot, Observation observation) {
        return observation.importId() == snapshot.importId() && timeline.isEvent(observation);
    }

    /** The source system is no property, and is left out. */
    private boolean sameVersions(List<Version> some, List<Version> others) {
        int width = entity.properties().size();
        return some.size() == others.size()
                && IntStream.range(0, some.size()).allMatch(i -> {
                    Version one = some.get(i);
                    Version other = others.get(i);
                    return one.from() == other.from()
                            && one.deleted() == other.deleted()
                            && Arrays.equals(one.values(), 0, width, other.values(), 0, width);
                });
    }

    private static boolean isAlive(List<Statement> statements) {
        return !statements.isEmpty() && !statements.get(statements.size() - 1).deletes();
    }

    private @Nullable String[] latest(List<Statement> statements) {
        @Nullable String[] values = unstated();
        Fold.fillFromLatest(values, layout.statable(), statements);
        return values;
    }

    private @Nullable String[] unstated() {
        String[] values = new String[layout.width()];
        Arrays.fill(values, ValueText.UNSTATED);
        return values;
    }
}
