package dev.varve.e2e.simulation.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.varve.e2e.harness.Unchecked;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.evaluation.LocalEvaluator;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.reading.*;
import dev.varve.mapping.reading.ReadingImport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the catch-ups of one reading import. It runs the product's join of versions, its mapper and its merge of
 * spans. But where the import worker finds by SQL which rows a change bears on, this maps them all.
 */
final class MemoryReading {
    private final MemoryWarehouse warehouse;
    private final int rootsAtATime;

    /** By key and time, the changes that are staged and not withdrawn. */
    private final Map<String, Map<Long, KeySpans.Change>> staged = new HashMap<>();

    private final Set<@Nullable Long> rejectedKeys = new HashSet<>();

    /** The model's version and the inputs' changes at the last catch-up. */
    private List<Object> position = List.of();

    MemoryReading(MemoryWarehouse warehouse, int rootsAtATime) {
        this.warehouse = warehouse;
        this.rootsAtATime = rootsAtATime;
    }

    Set<@Nullable Long> rejectedKeys() {
        return rejectedKeys;
    }

    /** Stages one batch of what differs, if anything does. */
    void catchUp(ReadingImport reading) {
        List<Object> now = List.of(
                warehouse.model(),
                reading.inputs().stream().map(warehouse::changes).toList());
        if (now.equals(position)) {
            return;
        }
        position = now;
        rejectedKeys.clear();
        Map<String, List<KeySpan>> spans = spans(reading);
        staged.keySet().forEach(key -> spans.putIfAbsent(key, List.of()));
        List<Observation> observations = new ArrayList<>();
        spans.forEach((key, ofKey) -> addDifference(observations, reading, key, changes(key, ofKey)));
        if (!observations.isEmpty()) {
            warehouse.staging(reading.entity()).stageEvents(observations, List.of());
        }
    }

    private Map<String, List<KeySpan>> spans(ReadingImport reading) {
        List<InputKey> roots = reading.rootSides().stream()
                .flatMap(side -> warehouse.rows(reading.inputs().get(side)).keys().stream()
                        .map(key -> new InputKey(side, key)))
                .toList();
        Inputs inputs = new MemoryInputs(warehouse, reading);
        List<JoinedVersions> rows = Lists.partition(roots, rootsAtATime).stream()
                .flatMap(some -> VersionJoin.rowsOf(some, reading, inputs, budget()).stream())
                .toList();
        Mapper mapper = new Mapper(reading.entity(), reading.definition(), new LocalEvaluator());
        MappedRows mapped = Unchecked.get(() -> mapper.map(new InputRows(reading, rows), () -> {}));
        RowCodec codec = new RowCodec(new RowLayout(reading.entity()));
        Map<String, List<KeySpan>> spans = new TreeMap<>();
        for (int i = 0; i < rows.size(); i++) {
            JoinedVersions row = rows.get(i);
            RowOutcome outcome = mapped.outcome(i, null);
            if (outcome instanceof RowOutcome.Accepted accepted) {
                spans.computeIfAbsent(accepted.key(), key -> new ArrayList<>())
                        .add(new KeySpan(
                                row.root(),
                                row.from(),
                                row.to(),
                                row.firstObserved(),
                                codec.encode(accepted.values())));
            } else if (outcome.rejection() != null) {
                assertThat(outcome.key())
                        .as("the key of a row that is rejected: %s", outcome.rejection())
                        .isNull();
                rejectedKeys.add(null);
            }
        }
        return spans;
    }

    private List<KeySpans.Change> changes(String key, List<KeySpan> ofKey) {
        KeySpans spans = new KeySpans(budget());
        ofKey.stream()
                .sorted(Comparator.comparingLong(KeySpan::from).thenComparingLong(KeySpan::firstObserved))
                .forEach(spans::add);
        List<KeySpans.Change> changes = spans.changes();
        spans.conflict().ifPresent(conflict -> rejectedKeys.add(Long.valueOf(key)));
        return changes;
    }

    private void addDifference(
            List<Observation> batch, ReadingImport reading, String key, List<KeySpans.Change> wanted) {
        Map<Long, KeySpans.Change> before = new TreeMap<>(staged.getOrDefault(key, Map.of()));
        for (KeySpans.Change change : wanted) {
            KeySpans.Change old = before.remove(change.time());
            if (old == null || !Arrays.equals(old.values(), change.values())) {
                Observation.Kind kind = change.values() == null ? Observation.Kind.DELETED : Observation.Kind.STATED;
                batch.add(observation(reading, key, change.time(), kind, change.values()));
            }
        }
        before.keySet().forEach(time -> batch.add(observation(reading, key, time, Observation.Kind.ABSENT, null)));
        staged.put(key, Maps.uniqueIndex(wanted, KeySpans.Change::time));
    }

    private Observation observation(
            ReadingImport reading, String key, long time, Observation.Kind kind, byte @Nullable [] values) {
        long batch = warehouse.staging(reading.entity()).nextBatch();
        return new Observation(
                key,
                batch,
                reading.id(),
                kind,
                time,
                Observation.READING_PARTITION,
                time,
                null,
                false,
                null,
                values,
                null,
                0);
    }

    private static MemoryBudget budget() {
        return MemoryBudget.forPart(MemoryBudget.PART_BYTES);
    }
}
