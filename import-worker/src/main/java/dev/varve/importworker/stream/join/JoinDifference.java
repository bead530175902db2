package dev.varve.importworker.stream.join;

import com.google.common.collect.Iterables;
import dev.varve.events.EventRow;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.RetainedValues;
import dev.varve.importworker.stream.intake.RuleFailed;
import dev.varve.importworker.stream.join.JoinedRowTable.Entry;
import dev.varve.importworker.stream.pipeline.ErasureStore;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.importworker.stream.state.StateWarningTable;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RowProvenance;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The difference between what is staged for some primary rows and their spans. Only spans that differ are mapped, so
 * the others keep what the model of their day made of them.
 */
final class JoinDifference {
    /** As positions: at one instant a key is left before it is taken, whichever rows do so. */
    private static final byte[] LEAVES = {0};

    private static final byte[] TAKES = {1};

    /** Of the joined rows that one step maps. */
    private static final long MAPPED_BYTES = 16 << 20;

    private record At(UUID row, EventId cause) {}

    private record Unmapped(At at, JoinedSpan span, EventRow row, UUID digest) {}

    private record Fresh(EventRow row, UUID digest, RowOutcome mapped) {}

    private final StreamImport streamImport;
    private final List<Side> sides;
    private final Map<UUID, List<JoinedSpan>> spans;
    private final Map<Integer, SourcePartition> lanes;
    private final StateAccess recall;
    private final ErasedKeys forgotten;
    private final RowCodec codec;
    private final Map<At, Entry> stored = new HashMap<>();
    private final Map<At, Fresh> fresh = new HashMap<>();
    private final StagedOutput output = new StagedOutput();
    private final List<Entry> removed = new ArrayList<>();
    private final List<Entry> added = new ArrayList<>();
    private final Set<String> erased = new HashSet<>();

    /** Only what lies before this time is revised: there a rule fails, or the step is full. */
    private long until = Long.MAX_VALUE;

    private @Nullable String failure;

    JoinDifference(StreamImport streamImport, List<Side> sides, Map<UUID, List<JoinedSpan>> spans, StateAccess recall) {
        this.streamImport = streamImport;
        this.sides = sides;
        this.spans = spans;
        this.recall = recall;
        this.lanes = recall.read(StateStore::lanes);
        this.forgotten =
                recall.read(memory -> memory.forgotten(streamImport.entity().id()));
        this.codec = new RowCodec(new RowLayout(streamImport.entity()));
        recall.read(memory -> new JoinedRowTable(memory).of(spans.keySet()))
                .forEach(entry -> stored.put(new At(entry.row(), entry.cause()), entry));
    }

    /** Takes the rows that don't fit in this step out of the spans. */
    void map(Mapper mapper, RowSpillBuffer held, Runnable unanswered) throws InterruptedException {
        Set<String> extraColumns = sides.stream()
                .flatMap(side -> side.columns().names().map(side::qualified))
                .collect(Collectors.toSet());
        List<Unmapped> unmapped = unmapped(held, extraColumns);
        JoinedRows rows = new JoinedRows(
                streamImport, sides, unmapped.stream().map(Unmapped::row).toList());
        List<RowOutcome> results =
                mapper.map(rows, (row, input) -> null, unanswered).outcomes();
        keepStagedValues(mapper, rows, unmapped, results);
        for (int i = 0; i < results.size(); i++) {
            JoinedSpan span = unmapped.get(i).span();
            RowOutcome mapped =
                    span.multiplied() == null ? results.get(i) : multiplied(results.get(i), span.multiplied());
            fresh.put(
                    unmapped.get(i).at(),
                    new Fresh(
                            unmapped.get(i).row().without(extraColumns),
                            unmapped.get(i).digest(),
                            mapped));
            if (mapped instanceof RowOutcome.Fatal fatal
                    && span.time() < until
                    && !forgotten.covers(mapped.key(), span.time())) {
                until = span.time();
                failure = RuleFailed.message(place(span), fatal.ruleError());
            }
        }
    }

    /** The spans that differ, of as many whole rows as fit, or else the earliest spans of the first row. */
    private List<Unmapped> unmapped(RowSpillBuffer held, Set<String> extraColumns) {
        List<Unmapped> unmapped = new ArrayList<>();
        Set<UUID> taken = new HashSet<>();
        long bytes = 0;
        for (Map.Entry<UUID, List<JoinedSpan>> history : spans.entrySet()) {
            int before = unmapped.size();
            for (JoinedSpan span : Iterables.filter(history.getValue(), JoinedSpan::exists)) {
                At at = new At(history.getKey(), span.cause());
                EventRow row = held.whole(span.row(sides));
                byte[] content = row.without(extraColumns).toBytes();
                UUID digest = Digests.of(span.multiplied() == null ? span.time() : ~span.time(), content);
                Entry known = stored.get(at);
                if (known != null && digest.equals(known.digest())) {
                    continue;
                }
                if (bytes >= MAPPED_BYTES) {
                    boolean first = taken.isEmpty();
                    keepOnly(first ? Set.of(at.row()) : taken);
                    until = first ? span.time() : until;
                    return first ? unmapped : unmapped.subList(0, before);
                }
                bytes += content.length;
                unmapped.add(new Unmapped(at, span, row, digest));
            }
            taken.add(history.getKey());
        }
        return unmapped;
    }

    private void keepOnly(Set<UUID> rows) {
        spans.keySet().retainAll(rows);
        stored.keySet().removeIf(at -> !rows.contains(at.row()));
    }

    /** A span that was staged before keeps the values that today's model can't make of its row. */
    private void keepStagedValues(Mapper mapper, JoinedRows rows, List<Unmapped> unmapped, List<RowOutcome> results) {
        RetainedValues kept = new RetainedValues(streamImport, mapper);
        Map<Integer, Predicate<EventRow>> predates = new HashMap<>();
        for (int i = 0; i < results.size(); i++) {
            Unmapped span = unmapped.get(i);
            if (results.get(i) instanceof RowOutcome.Accepted mapped && stored.containsKey(span.at())) {
                kept.want(
                        span.at().cause(),
                        mapped,
                        slot -> !Values.stated(mapped.values()[slot])
                                || predates.computeIfAbsent(slot, unused -> rows.predates(mapper.inputsOfSlot(slot)))
                                        .test(span.row()));
            }
        }
        kept.restore(recall);
    }

    /** Whether all spans of its rows are revised. */
    boolean complete() {
        return until == Long.MAX_VALUE;
    }

    @Nullable
    String failure() {
        return failure;
    }

    StagedOutput write(StateStore memory) {
        Map<UUID, String> lacking = new HashMap<>();
        spans.forEach((id, history) -> {
            revise(id, history);
            Side side =
                    history.isEmpty() ? null : history.get(history.size() - 1).lacking();
            if (side != null) {
                lacking.put(id, side.alias());
            }
        });
        stored.values().stream().filter(entry -> entry.time() < until).forEach(entry -> replace(entry, null));
        output.stateWarnings().addAll(new StateWarningTable(memory).joined(spans.keySet(), lacking));

        JoinedRowTable table = new JoinedRowTable(memory);
        table.remove(removed);
        table.restate(output.observations().stream()
                .filter(row -> row.kind() == Kind.ABSENT)
                .toList());
        table.add(added);
        erased.forEach(key -> ErasureStore.eraseJoined(memory, key, forgotten.until(key)));
        return output;
    }

    /** Takes from {@link #stored} the entries that still have a span. */
    private void revise(UUID id, List<JoinedSpan> history) {
        String held = null;
        for (JoinedSpan span : history) {
            if (span.time() >= until || (!span.exists() && held == null)) {
                continue;
            }
            At at = new At(id, span.cause());
            Entry known = stored.remove(at);
            Fresh mapped = fresh.get(at);
            Entry entry;
            if (!span.exists()) {
                entry = new Entry(
                        id, span.cause(), span.time(), Digests.of(span.time(), LEAVES), null, false, null, null);
            } else {
                entry = mapped == null ? Objects.requireNonNull(known) : stage(id, span, mapped);
            }
            boolean leaves = !span.exists() || (entry.stated() && !Objects.equals(entry.key(), held));
            entry = entry.ending(leaves ? held : null);
            held = leaves ? entry.key() : held;
            if (!entry.equals(known)) {
                added.add(entry);
                if (entry.ended() != null) {
                    output.observations().add(mark(entry, Kind.DELETED).of(streamImport.id(), entry.ended(), null));
                }
                if (known != null) {
                    replace(known, entry);
                }
            }
        }
    }

    private Entry stage(UUID id, JoinedSpan span, Fresh row) {
        RowOutcome mapped = row.mapped();
        String key = mapped.key();
        if (key != null && forgotten.covers(key, span.time())) {
            erased.add(key);
            return new Entry(id, span.cause(), span.time(), row.digest(), key, false, null, null);
        }
        boolean accepted = mapped instanceof RowOutcome.Accepted;
        String place = accepted && mapped.ruleError() == null ? null : place(span);
        Entry entry = new Entry(id, span.cause(), span.time(), row.digest(), key, accepted, null, place);
        output.add(mapped, new SpanSource(entry, row.row()));
        return entry;
    }

    /** A joined row's reject keeps no record: a retry makes the row again from the stream's state. */
    private final class SpanSource implements RowProvenance {
        private final Entry entry;
        private final EventRow row;

        SpanSource(Entry entry, EventRow row) {
            this.entry = entry;
            this.row = row;
        }

        @Override
        public long time() {
            return entry.time();
        }

        @Override
        public String position() {
            return Objects.requireNonNull(entry.place());
        }

        @Override
        public Observation observation(RowOutcome.Accepted accepted) {
            return mark(entry, Kind.STATED).of(streamImport.id(), accepted.key(), codec.encode(accepted.values()));
        }

        @Override
        public RejectedRow reject(@Nullable String key, String reason) {
            RejectedRow.Event event = new RejectedRow.Event(
                    entry.cause().partitionId(), entry.cause().offset(), new byte[0]);
            return new RejectedRow(streamImport.id(), key, time(), position(), reason, JoinedRows.text(row), event);
        }
    }

    /** Takes back what the earlier entry staged and its successor doesn't stage in its place. */
    private void replace(Entry earlier, @Nullable Entry later) {
        removed.add(earlier);
        Set<String> keys = staged(earlier);
        if (later != null) {
            keys.removeAll(staged(later));
        }
        keys.forEach(key -> output.observations().add(mark(earlier, Kind.ABSENT).of(streamImport.id(), key, null)));
        if (earlier.place() != null && (later == null || !Objects.equals(later.digest(), earlier.digest()))) {
            output.withdrawn().add(new StagedOutput.Place(earlier.cause().partitionId(), earlier.place()));
        }
    }

    private static Set<String> staged(Entry entry) {
        Set<String> keys = new HashSet<>();
        if (entry.stated() && entry.key() != null) {
            keys.add(entry.key());
        }
        if (entry.ended() != null) {
            keys.add(entry.ended());
        }
        return keys;
    }

    private static EventHeader mark(Entry entry, Kind kind) {
        EventId cause = entry.cause();
        return new EventHeader(
                cause.partitionId(),
                cause.offset(),
                kind,
                entry.time(),
                kind == Kind.STATED ? TAKES : LEAVES,
                false,
                entry.digest(),
                null);
    }

    private static RowOutcome multiplied(RowOutcome row, Side side) {
        String key = row.key() == null ? "this row" : "the key " + BadValue.quote(row.key());
        String reason = "the join " + side.alias() + " finds several rows for " + key
                + "; join on columns that are unique in " + side.alias();
        return row.withDefect(reason);
    }

    private String place(JoinedSpan span) {
        return place(span.cause()) + (span.cause().equals(span.origin()) ? "" : ", joined to " + place(span.origin()));
    }

    private String place(EventId slot) {
        return Objects.requireNonNull(lanes.get(slot.partitionId())).place(slot.offset());
    }
}
