package dev.varve.e2e.simulation.inprocess;

import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.FileJob;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.fold.observation.StagedBatch;
import dev.varve.fold.observation.StagedProperty;
import dev.varve.fold.observation.Truncation;
import dev.varve.fold.refold.ObservationSource;
import dev.varve.fold.timeline.ExportChain;
import dev.varve.fold.timeline.ExportReach;
import dev.varve.fold.timeline.Timeline;
import dev.varve.fold.version.RowAtTime;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.retype.StagedValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entity's staging in memory: its batches, numbered from 1, and the keys that each of them concerns. */
final class MemoryStaging {
    private final List<Batch> batches = new ArrayList<>();
    private final Map<String, List<Observation>> byKey = new TreeMap<>();
    private long offsets;

    /** @param keys those that the batch lists, in the order in which new ones are to be numbered */
    private record Batch(StagedBatch header, Collection<String> keys, Content content) {}

    private sealed interface Content {}

    private record File(FileJob job, int rows) implements Content {}

    private record Undo(long job) implements Content {}

    private record Events(List<Truncation> truncations) implements Content {}

    private record Correction(long job, String key) implements Content {}

    /** It hides the key's observations, later ones too, so that a dry run can be taken back. */
    private record Erasure(String key) implements Content {}

    private record Check() implements Content {}

    long nextBatch() {
        return batches.size() + 1L;
    }

    /** Gives out the offsets of the entity's topic. */
    long nextOffset() {
        return offsets++;
    }

    void stageEvents(List<Observation> observations, List<Truncation> truncations) {
        store(observations);
        add(StagedBatch.Kind.EVENTS, !truncations.isEmpty(), keys(observations), new Events(truncations));
    }

    void stageFile(FileJob job, List<Observation> rows) {
        store(rows);
        add(StagedBatch.Kind.FILE, job.clear(), keys(rows), new File(job, rows.size()));
    }

    /** Stores only the rows that differ from the head of the chain, and a mark for each key that the export lacks. */
    void stageDifference(Entity entity, FileJob export, List<Observation> rows, ExportChain chain) {
        Map<String, Observation> head = new TreeMap<>();
        chain.exports().forEach(job -> storedBy(job).forEach(row -> head.put(row.key(), row)));
        head.values().removeIf(row -> row.kind() == Observation.Kind.ABSENT);
        List<Observation> difference = new ArrayList<>();
        for (Observation row : rows) {
            Observation before = head.remove(row.key());
            if (before == null || !Arrays.equals(before.values(), row.values())) {
                difference.add(row);
            }
        }
        for (String key : head.keySet()) {
            difference.add(Observation.ofFileRow(
                    key, export.batch(), export.importId(), Observation.Kind.ABSENT, null, 0, null, null));
        }

        ExportReach reach = ExportReach.of(export, chain.head(), entity, fileJobs(), truncations(batches.size()));
        Set<String> listed = keys(reach.mayAddUnchangedKeys() ? rows : List.of());
        listed.addAll(keys(difference));
        if (reach.keys() == ExportReach.Keys.RECENTLY_OBSERVED) {
            listed.addAll(keys(observations().filter(reach::isRecent).toList()));
        }
        store(difference);
        add(StagedBatch.Kind.FILE, reach.keys() == ExportReach.Keys.ALL, listed, new File(export, rows.size()));
    }

    void stageCorrection(String key, PeriodCorrection correction, RowLayout layout) {
        store(List.of(correction.observation(key, nextBatch(), layout)));
        add(StagedBatch.Kind.PERIOD, false, List.of(key), new Correction(correction.job(), key));
    }

    void stageUndo(long job) {
        for (Correction target : contents(Correction.class, batches.size()).toList()) {
            if (target.job() == job) {
                store(List.of(PeriodCorrection.undoing(target.key(), nextBatch(), job)));
                add(StagedBatch.Kind.CORRECTION, false, List.of(target.key()), new Undo(job));
                return;
            }
        }
        FileJob target = fileJobs().stream()
                .filter(candidate -> candidate.job() == job)
                .findFirst()
                .orElseThrow();
        add(StagedBatch.Kind.CORRECTION, target.chained() || target.clear(), keys(storedBy(target)), new Undo(job));
    }

    void stageErasure(String key) {
        add(StagedBatch.Kind.ERASURE, false, List.of(key), new Erasure(key));
    }

    void stageCheck() {
        add(StagedBatch.Kind.CHECK, true, List.of(), new Check());
    }

    /** Takes back the last batch, which was a dry run. */
    void dropLastBatch() {
        long number = batches.remove(batches.size() - 1).header().number();
        byKey.values().forEach(ofKey -> ofKey.removeIf(row -> row.batch() == number));
    }

    List<StagedBatch> batchesAfter(long number) {
        return batches.stream().skip(number).map(Batch::header).toList();
    }

    /** The keys that a load of those batches must fold: those that they list, and then all others if one asks for it. */
    List<String> keysToFold(List<StagedBatch> loading) {
        Set<String> keys = new LinkedHashSet<>();
        loading.forEach(
                batch -> keys.addAll(batches.get((int) batch.number() - 1).keys()));
        if (loading.stream().anyMatch(batch -> batch.scope() == StagedBatch.Scope.ALL)) {
            keys.addAll(byKey.keySet());
        }
        return List.copyOf(keys);
    }

    List<String> allKeys() {
        return List.copyOf(byKey.keySet());
    }

    boolean hasRowsOf(Import anImport) {
        return observations().anyMatch(row -> row.importId() == anImport.id());
    }

    StagedValues values(Entity entity, Property property) {
        StagedProperty staged = new StagedProperty(entity, property);
        return use -> observations().forEach(row -> use.accept(staged.of(row.key(), row.importId(), row.values())));
    }

    List<FileJob> fileJobs() {
        return fileJobs(batches.size());
    }

    long rowCount(FileJob job) {
        return ((File) batches.get((int) job.batch() - 1).content()).rows();
    }

    /** Staging as it stood after that batch. */
    ObservationSource asOf(long lastBatch) {
        Set<String> erased =
                contents(Erasure.class, batches.size()).map(Erasure::key).collect(Collectors.toSet());
        return new ObservationSource() {
            @Override
            public Timeline timeline(RowLayout layout) {
                return new Timeline(
                        layout,
                        fileJobs(lastBatch),
                        truncations(lastBatch),
                        some -> some.stream().map(MemoryStaging.this::valuesOf).toList());
            }

            @Override
            public Map<String, List<Observation>> observations(
                    Collection<String> keys, long after, MemoryBudget budget) {
                Map<String, List<Observation>> found = new LinkedHashMap<>();
                for (String key : keys) {
                    List<Observation> ofKey = new ArrayList<>();
                    // Latest first, because SQL promises no order and the fold must not rely on one.
                    for (Observation row : Lists.reverse(byKey.getOrDefault(key, List.of()))) {
                        if (after < row.batch() && row.batch() <= lastBatch && !erased.contains(key)) {
                            budget.spend(row.bytes());
                            ofKey.add(budget.isLargest() ? withoutValues(row) : row);
                        }
                    }
                    found.put(key, ofKey);
                }
                return found;
            }
        };
    }

    /** The rows that exist at that time, by staging as it stood after that batch. */
    List<Map<String, @Nullable String>> rowsAt(Entity entity, long time, long lastBatch) {
        RowLayout layout = new RowLayout(entity);
        RowAtTime rowAtTime = RowAtTime.at(layout, time);
        ObservationSource staged = asOf(lastBatch);
        Timeline timeline = staged.timeline(layout);
        List<Map<String, @Nullable String>> rows = new ArrayList<>();
        staged.observations(allKeys(), 0, MemoryBudget.forPart(MemoryBudget.PART_BYTES))
                .forEach((key, ofKey) -> {
                    @Nullable String[] values = rowAtTime.of(key, timeline, ofKey);
                    if (values != null) {
                        Map<String, @Nullable String> row = new TreeMap<>();
                        entity.properties()
                                .forEach(property -> row.put(property.name(), values[layout.slot(property.name())]));
                        rows.add(row);
                    }
                });
        return rows;
    }

    private static Observation withoutValues(Observation row) {
        if (row.values() == null || row.values().length == 0) {
            return row;
        }
        return new Observation(
                row.key(),
                row.batch(),
                row.importId(),
                row.kind(),
                row.time(),
                row.partition(),
                row.offset(),
                row.position(),
                row.lifts(),
                row.digest(),
                null,
                row.origin(),
                row.values().length);
    }

    private byte[] valuesOf(Observation withheld) {
        return byKey.get(withheld.key()).stream()
                .filter(row -> row.batch() == withheld.batch() && row.offset() == withheld.offset())
                .findFirst()
                .orElseThrow()
                .values();
    }

    private List<FileJob> fileJobs(long lastBatch) {
        Set<Long> undone = contents(Undo.class, lastBatch).map(Undo::job).collect(Collectors.toSet());
        return contents(File.class, lastBatch)
                .map(File::job)
                .map(job -> new FileJob(
                        job.batch(),
                        job.job(),
                        job.importId(),
                        job.time(),
                        job.mode(),
                        job.clear(),
                        job.chained(),
                        undone.contains(job.job()),
                        false))
                .toList();
    }

    private List<Truncation> truncations(long lastBatch) {
        return contents(Events.class, lastBatch)
                .flatMap(events -> events.truncations().stream())
                .toList();
    }

    private <T extends Content> Stream<T> contents(Class<T> kind, long lastBatch) {
        return batches.stream()
                .limit(lastBatch)
                .map(Batch::content)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    private List<Observation> storedBy(FileJob job) {
        return observations().filter(row -> row.batch() == job.batch()).toList();
    }

    private Stream<Observation> observations() {
        return byKey.values().stream().flatMap(List::stream);
    }

    private void store(List<Observation> rows) {
        rows.forEach(row ->
                byKey.computeIfAbsent(row.key(), key -> new ArrayList<>()).add(row));
    }

    private void add(StagedBatch.Kind kind, boolean allKeys, Collection<String> keys, Content content) {
        StagedBatch.Scope scope = allKeys ? StagedBatch.Scope.ALL : StagedBatch.Scope.LISTED;
        batches.add(new Batch(
                new StagedBatch(nextBatch(), 0, kind, scope, false, 0, 0, List.of(), List.of()), keys, content));
    }

    private static Set<String> keys(List<Observation> rows) {
        return rows.stream().map(Observation::key).collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
