package dev.varve.importworker.stream.join;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.varve.events.EventRow;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.IntakeContext;
import dev.varve.importworker.stream.intake.RetainedValues;
import dev.varve.importworker.stream.intake.RuleFailed;
import dev.varve.importworker.stream.join.JoinedRowTable.Entry;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.SourcePartition;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RowProvenance;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.json.Json;
import dev.varve.model.value.ValueText;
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
 * The difference between the spans that some primary rows have now and what is staged for them. Only the spans that
 * differ are mapped, so the others keep what the model of their day made of them. Call {@link #map}, and then {@link
 * #write} in the transaction.
 */
final class JoinDifference {
    /**
     * Positions for the observations, so that within one instant a key is left before it is taken, whichever rows do
     * so.
     */
    private static final byte[] LEAVES = {0};

    private static final byte[] TAKES = {1};

    private record SpanId(UUID rowId, EventId cause) {}

    /** A span that differs from what is staged. The digest is that of its time and its joined row. */
    private record ChangedSpan(SpanId spanId, JoinedSpan span, EventRow row, UUID digest) {}

    private record MappedSpan(ChangedSpan changed, RowOutcome outcome) {}

    private final IntakeContext context;
    private final StreamImport streamImport;
    private final List<JoinSide> sides;
    private final Map<UUID, List<JoinedSpan>> spans;
    private final Map<Integer, SourcePartition> partitions;
    private final ErasedKeys erasedKeys;
    private final RowCodec codec;

    /** The names of the {@link SideColumns}, which are no part of a digest or a reject. */
    private final Set<String> extraColumns;
    /**
     * What is staged. {@link #revise} takes out the entries that still have a span, and the rest are then taken back.
     */
    private final Map<SpanId, Entry> stored = new HashMap<>();

    private final Map<SpanId, MappedSpan> mappedSpans = new HashMap<>();
    private final StagedOutput output = new StagedOutput();
    private final List<Entry> removed = new ArrayList<>();
    private final List<Entry> added = new ArrayList<>();
    /** The erased keys that spans turned out to have. The kept events behind those spans are erased too. */
    private final Set<String> erasedKeysMet = new HashSet<>();

    /** Only the spans before this time are revised, because a rule fails there or the step is full. */
    private long until = Long.MAX_VALUE;

    private @Nullable String failure;

    JoinDifference(IntakeContext context, List<JoinSide> sides, Map<UUID, List<JoinedSpan>> spans) {
        this.context = context;
        this.streamImport = context.streamImport();
        this.sides = sides;
        this.spans = spans;

        this.partitions = context.state().read(StateStore::partitions);
        this.erasedKeys = context.erasedKeys();
        this.codec = new RowCodec(new RowLayout(streamImport.entity()));
        this.extraColumns = sides.stream()
                .flatMap(side -> side.columns().names().map(side::qualified))
                .collect(Collectors.toSet());
        context.state()
                .read(state -> new JoinedRowTable(state).of(spans.keySet()))
                .forEach(entry -> stored.put(new SpanId(entry.rowId(), entry.cause()), entry));
    }

    /**
     * Maps the spans that differ, up to the step's limit of bytes. It removes the rows that don't fit from the caller's
     * map of spans.
     */
    void map(RowSpillBuffer buffer) throws InterruptedException {

        List<ChangedSpan> changed = changedSpans(buffer);
        JoinedRows rows = new JoinedRows(
                streamImport, sides, changed.stream().map(ChangedSpan::row).toList());
        List<RowOutcome> results = new ArrayList<>(outcomes(context.mapper(), rows));
        retainPasses(rows, changed, results);
        retainStagedValues(rows, changed, results);
        for (int i = 0; i < results.size(); i++) {
            JoinedSpan span = changed.get(i).span();
            RowOutcome mapped = span.outcome(results.get(i));
            mappedSpans.put(changed.get(i).spanId(), new MappedSpan(changed.get(i), mapped));
            if (mapped instanceof RowOutcome.Fatal fatal
                    && span.time() < until
                    && !erasedKeys.covers(mapped.key(), span.time())) {
                until = span.time();
                failure = RuleFailed.message(place(span), fatal.ruleError());
            }
        }
    }

    /** The spans that differ, of as many whole rows as fit. If the first row alone is too large, its earliest spans. */
    private List<ChangedSpan> changedSpans(RowSpillBuffer buffer) {
        List<ChangedSpan> changed = new ArrayList<>();
        Set<UUID> taken = new HashSet<>();
        long bytes = 0;
        for (Map.Entry<UUID, List<JoinedSpan>> history : spans.entrySet()) {
            int before = changed.size();
            for (JoinedSpan span : Iterables.filter(history.getValue(), JoinedSpan::exists)) {
                SpanId spanId = new SpanId(history.getKey(), span.cause());
                EventRow row = buffer.whole(span.row(sides));
                byte[] content = row.without(extraColumns).toBytes();
                // A row with several partners looks like one with none, so the inverted time tells them apart.
                UUID digest = Digests.of(span.multiplied() == null ? span.time() : ~span.time(), content);
                Entry known = stored.get(spanId);
                if (known != null && digest.equals(known.digest())) {
                    continue;
                }
                if (bytes >= context.limits().bytes()) {
                    boolean first = taken.isEmpty();
                    keepOnly(first ? Set.of(spanId.rowId()) : taken);
                    until = first ? span.time() : until;
                    return first ? changed : changed.subList(0, before);
                }
                bytes += content.length;
                changed.add(new ChangedSpan(spanId, span, row, digest));
            }
            taken.add(history.getKey());
        }
        return changed;
    }

    private void keepOnly(Set<UUID> rows) {
        spans.keySet().retainAll(rows);
        stored.keySet().removeIf(spanId -> !rows.contains(spanId.rowId()));
    }

    private List<RowOutcome> outcomes(Mapper mapper, JoinedRows rows) throws InterruptedException {
        return mapper.map(rows, (row, input) -> null, context.unanswered()).outcomes();
    }

    /**
     * A span that was staged before a filter's column was captured goes on passing. It has that column only from a later
     * event, which must not decide about the row's past.
     */
    private void retainPasses(JoinedRows rows, List<ChangedSpan> changed, List<RowOutcome> results)
            throws InterruptedException {
        Predicate<EventRow> predates = rows.predates(context.mapper().filterInputs());
        List<RowOutcome> unfiltered = null;
        for (int i = 0; i < results.size(); i++) {
            ChangedSpan span = changed.get(i);
            Entry known = results.get(i) instanceof RowOutcome.Filtered ? stored.get(span.spanId()) : null;
            if (known != null && known.stated() && predates.test(span.row())) {
                unfiltered = unfiltered == null ? outcomes(context.mapper().withoutFilter(), rows) : unfiltered;
                results.set(i, unfiltered.get(i));
            }
        }
    }

    /** A span that was staged before keeps the values that today's model can't make of its row. */
    private void retainStagedValues(JoinedRows rows, List<ChangedSpan> changed, List<RowOutcome> results) {
        RetainedValues retained = new RetainedValues(context);
        Map<Integer, Predicate<EventRow>> predates = new HashMap<>();
        for (int i = 0; i < results.size(); i++) {
            ChangedSpan span = changed.get(i);
            if (results.get(i) instanceof RowOutcome.Accepted mapped && stored.containsKey(span.spanId())) {
                retained.retain(
                        span.spanId().cause(),
                        mapped,
                        slot -> !ValueText.stated(mapped.values()[slot])
                                || predates.computeIfAbsent(
                                                slot,
                                                unused -> rows.predates(
                                                        context.mapper().inputsOfSlot(slot)))
                                        .test(span.row()));
            }
        }
        retained.restore();
    }

    /** Whether the rows are revised to their ends. If not, they must stay marked as changed. */
    boolean complete() {
        return until == Long.MAX_VALUE;
    }

    /** Names the broken rule that pauses the import, if there is one. */
    @Nullable
    String failure() {
        return failure;
    }

    StagedOutput write(StateStore state) {
        Map<UUID, String> partnerless = new HashMap<>();
        spans.forEach((rowId, history) -> {
            revise(rowId, history);
            JoinSide side =
                    history.isEmpty() ? null : history.get(history.size() - 1).partnerless();
            if (side != null) {
                partnerless.put(rowId, side.alias());
            }
        });
        stored.values().stream().filter(entry -> entry.time() < until).forEach(entry -> replace(entry, null));
        output.stateWarnings().addAll(new PartnerlessRowTable(state).replace(spans.keySet(), partnerless));

        JoinedRowTable table = new JoinedRowTable(state);
        table.remove(removed);
        table.restate(output.observations().stream()
                .filter(row -> row.kind() == Kind.ABSENT)
                .toList());
        table.add(added);
        erasedKeysMet.forEach(
                key -> new JoinErasureStore(state).eraseRows(key, erasedKeys.until(key), erasedKeys.until(key)));
        return output;
    }

    /**
     * Follows one primary row through its spans. Where the row vanishes, fails the filter or gets another key, the key
     * that it held is deleted.
     */
    private void revise(UUID rowId, List<JoinedSpan> history) {
        String held = null;
        for (JoinedSpan span : history) {
            if (span.time() >= until || (!span.exists() && held == null)) {
                continue;
            }
            SpanId spanId = new SpanId(rowId, span.cause());
            Entry known = stored.remove(spanId);
            MappedSpan mapped = mappedSpans.get(spanId);
            Entry entry;
            if (!span.exists()) {
                entry = new Entry(
                        rowId, span.cause(), span.time(), Digests.of(span.time(), LEAVES), null, false, null, null);
            } else {
                entry = mapped == null ? Objects.requireNonNull(known) : stage(mapped.changed(), mapped.outcome());
            }
            boolean filtered = span.exists() && isFiltered(entry);
            boolean leaves = !span.exists() || filtered || (entry.stated() && !Objects.equals(entry.key(), held));
            entry = entry.ending(leaves ? held : null);
            held = filtered ? null : leaves ? entry.key() : held;
            if (!entry.equals(known)) {
                added.add(entry);
                if (entry.ended() != null) {
                    output.observations()
                            .add(observationOf(entry, filtered ? Kind.FILTERED : Kind.DELETED, entry.ended(), null));
                }
                if (known != null) {
                    replace(known, entry);
                }
            }
        }
    }

    /** A span that stages no values and has no reject has failed the filter, unless its key is erased. */
    private boolean isFiltered(Entry entry) {
        return !entry.stated() && entry.place() == null && !erasedKeys.covers(entry.key(), entry.time());
    }

    private Entry stage(ChangedSpan changed, RowOutcome outcome) {
        UUID rowId = changed.spanId().rowId();
        JoinedSpan span = changed.span();
        String key = outcome.key();
        if (key != null && erasedKeys.covers(key, span.time())) {
            erasedKeysMet.add(key);
            return new Entry(rowId, span.cause(), span.time(), changed.digest(), key, false, null, null);
        }
        boolean accepted = outcome instanceof RowOutcome.Accepted;
        String place = outcome.rejection() == null && outcome.ruleError() == null ? null : place(span);
        Entry entry = new Entry(rowId, span.cause(), span.time(), changed.digest(), key, accepted, null, place);
        output.add(outcome, provenance(entry, changed.row()));
        return entry;
    }

    /** A joined row's reject keeps no record: a retry makes the row again from the stream's state. */
    private RowProvenance provenance(Entry entry, EventRow row) {
        return new RowProvenance() {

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
                return observationOf(entry, Kind.STATED, accepted.key(), codec.encode(accepted.values()));
            }

            @Override
            public RejectedRow reject(@Nullable String key, String reason) {
                RejectedRow.Event event = new RejectedRow.Event(
                        entry.cause().partitionId(), entry.cause().offset(), new byte[0]);
                EventRow joined = row.without(extraColumns);
                String text = Json.write(Maps.filterKeys(joined.texts(), name -> !name.isEmpty()));
                return new RejectedRow(streamImport.id(), key, time(), position(), reason, text, event)
                        .withCells(joined.statedTexts());
            }
        };
    }

    /** Takes back what the earlier entry staged and its successor doesn't stage in its place. */
    private void replace(Entry earlier, @Nullable Entry later) {
        removed.add(earlier);
        Set<String> keys = staged(earlier);
        if (later != null) {
            keys.removeAll(staged(later));
        }
        keys.forEach(key -> output.observations().add(observationOf(earlier, Kind.ABSENT, key, null)));
        if (earlier.place() != null && (later == null || !Objects.equals(later.digest(), earlier.digest()))) {
            output.withdrawn().add(new StagedOutput.Place(earlier.cause().partitionId(), earlier.place()));
        }
    }

    /** The keys for which the entry has staged an observation. */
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

    private Observation observationOf(Entry entry, Kind kind, String key, byte @Nullable [] values) {
        EventId cause = entry.cause();
        byte[] position = kind == Kind.STATED ? TAKES : LEAVES;
        return new EventHeader(
                        cause.partitionId(), cause.offset(), kind, entry.time(), position, false, entry.digest(), null)
                .observation(streamImport.id(), key, values);
    }

    private String place(JoinedSpan span) {
        return place(span.cause())
                + (span.cause().equals(span.primaryEvent()) ? "" : ", joined to " + place(span.primaryEvent()));
    }

    private String place(EventId event) {
        return Objects.requireNonNull(partitions.get(event.partitionId())).place(event.offset());
    }
}
