package dev.varve.importworker.stream.intake;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.memory.WindowedList;
import dev.varve.fold.timeline.Statement;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.StatedInputTable.Entry;
import dev.varve.importworker.stream.intake.StatedInputTable.Stub;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.RowHistories;
import dev.varve.importworker.stream.state.StagedValueTable;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Source;
import dev.varve.model.json.Json;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For one step, finds the values of the expression inputs that events leave out. With {@code label = city + notes}, an
 * update that sends only {@code city} needs the row's last {@code notes}, by the rule of {@link RowHistories}.
 *
 * <p>A late event can change that value for later events, which are staged already. Those are then mapped again: as
 * many as fit in this step, and the others in later ones.
 *
 * <p>Under a filter, all of a row's inputs are kept. An event that fails it stages no values, so the fold can't fill in
 * what later ones leave out. Once a row may have failed, its events are therefore {@linkplain Incomplete#fills filled}
 * here, also after the filter is removed.
 */
final class LeftOutInputs {
    /**
     * An event that lacks inputs, and is to be mapped with earlier ones.
     *
     * @param stored whether an earlier batch has staged it
     */
    record Incomplete(Entry event, boolean stored, Map<String, @Nullable String> earlierInputs) {
        /** Whether the event is to state the input's earlier value as if it were its own. */
        boolean fills(SourceInput input) {
            return earlierInputs.containsKey(PASSED) && input.isIn(earlierInputs);
        }
    }

    /**
     * Is stored among an event's inputs, whose names all have a space. Its value is the filter's {@link #fingerprint} if the
     * event has passed, and null if it may have failed. An event that can't change the verdict lacks it.
     */
    private static final String PASSED = "passed";

    /** Stands in the place of {@link #PASSED} in an event that lacks it, with the fingerprint of the filter that it met. */
    private static final String MET = "met";

    private final StreamImport streamImport;
    private final Mapper mapper;

    /** Those that expressions and the filter need, and then those that only a row which has failed the filter needs. */
    private final List<SourceInput> inputs;

    /** For each of the former, the slot that holds its column, or -1. */
    private final int[] slots;

    /** The names of the latter. */
    private final Set<String> plainNames;

    /** Tells the import's filter from its earlier ones; empty if it was removed, and null if there never was one. */
    private final @Nullable String fingerprint;

    private final boolean refiltered;
    private final boolean reprocessing;
    private final FilterInputGaps gaps;

    private final List<String> names;
    private final Map<EventId, Entry> arrived = new LinkedHashMap<>();
    private final List<Incomplete> incomplete = new ArrayList<>();
    private final Map<EventId, Outdated> outdated = new LinkedHashMap<>();
    private final Set<UUID> resumedRows;
    private final Set<UUID> unsettledRows = new HashSet<>();

    /** The limit for each of the two sums below. */
    private final long mostBytes;
    /** The bytes of the earlier inputs that this step's new events need. */
    private long ownBytes;

    /** The bytes of the stored events that are mapped again, with their earlier inputs. */
    private long storedBytes;

    private Map<String, @Nullable String> lastEarlier = Map.of();
    private @Nullable UUID lastDigest;

    /** A stored event that was mapped with other earlier inputs than it has now. */
    private record Outdated(Stub event, Map<String, @Nullable String> earlierInputs, UUID digest) {}

    /** Starts a step. {@code resumedRows} are those that an earlier step had no room to finish. */
    LeftOutInputs(IntakeContext context, Set<UUID> resumedRows, boolean reprocessing) {
        this.streamImport = context.streamImport();
        this.mapper = context.mapper();
        this.resumedRows = resumedRows;
        this.mostBytes = context.limits().bytes();
        String where = streamImport.definition().where();
        this.refiltered = streamImport.definition().wasRefiltered();
        this.reprocessing = reprocessing;
        this.fingerprint = where != null ? Integer.toHexString(where.hashCode()) : refiltered ? "" : null;
        Set<SourceInput> kept = new LinkedHashSet<>(mapper.carriedInputs());
        this.slots = kept.stream().mapToInt(this::slotOf).toArray();
        kept.addAll(fingerprint == null ? List.of() : mapper.valueInputs());
        this.inputs = List.copyOf(kept);
        this.names = inputs.stream().map(SourceInput::name).toList();
        this.plainNames = new HashSet<>(names);
        names.subList(0, slots.length).forEach(plainNames::remove);
        this.gaps = new FilterInputGaps(
                mapper.filterInputs().stream().filter(inputs::contains).toList());
    }

    /**
     * Notes what the events state. That includes those that are rejected, since the source's later events build on
     * them.
     */
    void note(List<DatedEvent> events, SourceRows rows, MappedRows mapped, ErasedKeys erasedKeys) {
        List<RowErrors> errors = inputs.stream().map(input -> new RowErrors()).toList();
        List<@Nullable String[]> columns = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            columns.add(rows.read(inputs.get(i), errors.get(i)));
        }
        List<String> ofFilter = mapper.filterInputs().stream()
                .map(SourceInput::name)
                .filter(names::contains)
                .toList();
        for (int row = 0; row < events.size(); row++) {
            DatedEvent event = events.get(row);
            String key = mapped.keys()[row];
            boolean undated = event.error() != null && !mapped.filtered().get(row);
            if (key == null || undated || erasedKeys.covers(key, event.time())) {
                continue;
            }
            Map<String, @Nullable String> stated = new HashMap<>();
            for (int i = 0; i < inputs.size(); i++) {
                if (ValueText.stated(columns.get(i)[row]) && !errors.get(i).has(row)) {
                    stated.put(names.get(i), columns.get(i)[row]);
                }
            }
            boolean lacksInputs = mapped.incomplete().get(row);
            if (fingerprint != null) {
                lacksInputs |= !stated.keySet().containsAll(names);
                noteVerdict(stated, ofFilter, mapped.outcome(row, null));
                FilterInputGaps.noteLeftOut(stated, names);
            }
            byte[] record = lacksInputs && event.error() == null
                    ? event.received().record().toBytes()
                    : null;
            UUID formerRowId =
                    event.oldKey().isEmpty() ? null : Digests.of(streamImport.id(), event.rowIdentity(event.oldKey()));
            arrived.put(
                    event.eventId(),
                    new Entry(event.header(), rowIdOf(event, key), key, formerRowId, stated, record, null));
        }
    }

    /** A rejected event has no verdict. Nor has one without any of the filter's inputs, which leaves the row's as it is. */
    private void noteVerdict(Map<String, @Nullable String> stated, List<String> ofFilter, RowOutcome outcome) {
        long known = ofFilter.stream().filter(stated::containsKey).count();
        if (outcome instanceof RowOutcome.Filtered || (known > 0 && known < ofFilter.size())) {
            stated.put(PASSED, null);
        } else if (outcome instanceof RowOutcome.Accepted) {
            stated.put(PASSED, fingerprint);
        } else {
            stated.put(MET, fingerprint);
        }
    }

    /**
     * The events to map with earlier inputs: new ones that lack some, and stored ones whose earlier inputs have
     * changed.
     *
     * @throws BatchTooLarge if the earlier inputs of the new ones don't fit in memory
     */
    List<Incomplete> incompleteEvents(StateStore state) {
        StatedInputTable table = new StatedInputTable(state);
        Map<UUID, List<Entry>> fresh = arrived.values().stream().collect(Collectors.groupingBy(Entry::rowId));
        Set<UUID> rowIds = new HashSet<>(table.lackingInputs(fresh.keySet()));
        arrived.values().stream().filter(event -> event.record() != null).forEach(event -> rowIds.add(event.rowId()));
        rowIds.addAll(resumedRows);
        Map<String, Long> firstStaged = firstStaged(state);
        MemoryBudget.inParts(
                List.copyOf(rowIds),
                row -> streamImport.describeRow(),
                (rows, budget) -> walk(histories(table, rows, fresh, budget), table, firstStaged));
        Map<EventId, Entry> stored =
                table.entries(outdated.values().stream().map(Outdated::event).toList(), true);
        outdated.forEach((id, event) -> Optional.ofNullable(stored.get(id))
                .ifPresent(entry ->
                        incomplete.add(new Incomplete(entry.carrying(event.digest()), true, event.earlierInputs()))));
        fillFromStaging(state);
        return incomplete;
    }

    void write(StateStore state) {
        StatedInputTable table = new StatedInputTable(state);
        table.write(
                arrived.values(),
                incomplete.stream()
                        .filter(Incomplete::stored)
                        .map(Incomplete::event)
                        .toList());
        table.replaceUnsettled(resumedRows, unsettledRows);
    }

    /** When the keys whose new events leave out a filter's input were first staged, if that can have been before the filter. */
    private Map<String, Long> firstStaged(StateStore state) {
        if (!refiltered || reprocessing) {
            return Map.of();
        }
        return new StagedValueTable(state, streamImport.entity())
                .firstStated(arrived.values().stream()
                        .filter(event -> gaps.leavesOutAny(event.inputs()))
                        .map(Entry::key)
                        .distinct()
                        .toList());
    }

    /** Whether a row's first kept event is also the first that the import has read of it. */
    private boolean beginsRow(Entry event, Map<String, Long> firstStaged) {
        return !refiltered
                || (event.formerRowId() == null
                        && event.header().time() < firstStaged.getOrDefault(event.key(), Long.MAX_VALUE));
    }

    /**
     * Finds the earlier inputs of each event that lacks some. A replay gets those of the event that it repeats. Another
     * filter applies from then on, so it is no reason to map a stored event again unless a new one comes before that.
     */
    private void walk(RowHistories<Stub> histories, StatedInputTable table, Map<String, Long> firstStaged) {
        List<Stub> inOrder = Lists.transform(histories.inOrder(), ordered -> Objects.requireNonNull(ordered.event()));
        Set<EventId> counted = inOrder.stream().map(Stub::eventId).collect(Collectors.toSet());
        ListMultimap<@Nullable UUID, Stub> replays = ArrayListMultimap.create();
        histories
                .all()
                .filter(event -> event.lacksInputs() && !counted.contains(event.eventId()))
                .forEach(event -> replays.put(event.header().digest(), event));
        Iterator<Map<String, @Nullable String>> statedInputs = new WindowedList<>(
                        inOrder, event -> 100L * inputs.size() + event.inputBytes(), events -> inputsOf(events, table))
                .iterator();

        Set<@Nullable UUID> changedRows = new HashSet<>(resumedRows);

        histories.<Map<String, @Nullable String>>carryValues((ordered, earlier) -> {
            Stub event = Objects.requireNonNull(ordered.event());
            Map<String, @Nullable String> noted = statedInputs.next();
            Map<String, @Nullable String> stated = noted;
            // Sorted, since their digest is made from their JSON.
            Map<String, @Nullable String> values = new TreeMap<>(earlier == null ? Map.of() : earlier);
            if (fingerprint != null) {
                Entry own = arrived.get(event.eventId());
                if (own != null && (reprocessing || (earlier == null && beginsRow(own, firstStaged)))) {
                    gaps.noteNeverStated(own.inputs());
                }
                FilterInputGaps.carryNeverStated(own == null ? noted : own.inputs(), values);
                stated = FilterInputGaps.withoutNotes(noted);
                stated.remove(MET);
            }
            if (refiltered && (arrived.containsKey(event.eventId()) || changedRows.contains(event.formerRowId()))) {
                changedRows.add(event.rowId());
            }
            boolean due = !refiltered || changedRows.contains(event.rowId());
            boolean mayHaveFailed = fingerprint != null
                    && ((earlier != null && !fingerprint.equals(earlier.get(PASSED)))
                            || !fingerprint.equals(noted.getOrDefault(MET, fingerprint)));
            if (event.lacksInputs()) {
                Map<String, @Nullable String> lacking = new TreeMap<>(values);
                lacking.keySet().removeAll(stated.keySet());
                if (mayHaveFailed) {
                    lacking.put(PASSED, null);
                } else {
                    lacking.remove(PASSED);
                    lacking.keySet().removeAll(plainNames);
                }
                if (due) {
                    mapWith(event, lacking);
                }
                replays.removeAll(event.header().digest()).stream()
                        .filter(replay -> due || arrived.containsKey(replay.eventId()))
                        .forEach(replay -> mapWith(replay, lacking));
            }
            if (refiltered) {
                gaps.forgetUnread(noted, values);
            }
            values.putAll(stated);
            if (mayHaveFailed) {
                // For good: if a late event made a staged value unstated again, RetainedValues would keep the old one.
                values.put(PASSED, null);
            }
            return values;
        });
        replays.values().forEach(replay -> mapWith(replay, Map.of()));
    }

    private List<Map<String, @Nullable String>> inputsOf(List<Stub> events, StatedInputTable table) {
        Map<EventId, Entry> stored = table.entries(
                events.stream()
                        .filter(event -> !arrived.containsKey(event.eventId()))
                        .toList(),
                false);
        List<Map<String, @Nullable String>> stated = new ArrayList<>(events.size());
        for (Stub event : events) {
            Entry entry = arrived.getOrDefault(event.eventId(), stored.get(event.eventId()));
            stated.add(entry == null ? Map.of() : entry.inputs());
        }
        return stated;
    }

    /**
     * A Debezium message key is the source's primary key, which stays when a business key changes. Other rows go by
     * their business key.
     */
    private UUID rowIdOf(DatedEvent event, String key) {
        boolean primaryKey = streamImport.source().format() == Source.Topics.Format.DEBEZIUM
                && !event.messageKey().isEmpty();
        return primaryKey
                ? Digests.of(streamImport.id(), event.rowIdentity(event.messageKey()))
                : Digests.of(streamImport.id(), "", key);
    }

    /** The stored events of those rows, and the {@code fresh} ones of this step. */
    private static RowHistories<Stub> histories(
            StatedInputTable table, List<UUID> rowIds, Map<UUID, List<Entry>> fresh, MemoryBudget budget) {
        return new RowHistories<>(rowIds, List.of(), (some, use) -> {
            table.forEachStub(some, budget, use);
            some.forEach(rowId -> fresh.getOrDefault(rowId, List.of()).forEach(event -> use.accept(event.stub())));
        });
    }

    /**
     * Has the event mapped with those inputs, unless it was so already. An event can come here twice, if its row is
     * also the former self of a row in another part.
     */
    private void mapWith(Stub event, Map<String, @Nullable String> earlierInputs) {
        EventId id = event.eventId();
        UUID digest = digest(earlierInputs);
        Entry own = arrived.get(id);
        if (digest.equals(own == null ? event.carried() : own.carried()) || outdated.containsKey(id)) {
            return;
        }
        long bytes = earlierInputs.values().stream().mapToLong(ValueText::bytes).sum();
        if (own != null) {
            arrived.put(id, own.carrying(digest));
            incomplete.add(new Incomplete(own.carrying(digest), false, new HashMap<>(earlierInputs)));
            spendOnOwn(bytes);
        } else if (storedBytes < mostBytes) {
            storedBytes += bytes + event.recordBytes();
            outdated.put(id, new Outdated(event, new HashMap<>(earlierInputs), digest));
        } else {
            unsettledRows.add(event.rowId());
        }
    }

    private void spendOnOwn(long bytes) {
        ownBytes += bytes;
        if (ownBytes > mostBytes && arrived.size() > 1) {
            throw new BatchTooLarge(incomplete.size());
        }
    }

    /** Remembers the last digest, since most events of a row have the same earlier inputs, and these may be large. */
    private UUID digest(Map<String, @Nullable String> earlierInputs) {
        if (lastDigest == null || !earlierInputs.equals(lastEarlier)) {
            lastEarlier = earlierInputs;
            lastDigest = Digests.of(streamImport.id(), Json.write(earlierInputs));
        }
        return lastDigest;
    }

    /**
     * Looks in staging for the inputs that no kept event states. A file, or an event from before the expression was
     * added, may have stated a property that holds the same column.
     */
    private void fillFromStaging(StateStore state) {
        if (refiltered) {
            incomplete.forEach(this::fillFromProperties);
        }
        Map<String, List<Incomplete>> open = incomplete.stream()
                .filter(each -> !unknown(each).isEmpty())
                .sorted(Comparator.comparingLong(each -> each.event().header().time()))
                .collect(Collectors.groupingBy(each -> each.event().key()));
        if (!open.isEmpty()) {
            new StagedValueTable(state, streamImport.entity())
                    .forEachPast(
                            List.copyOf(open.keySet()),
                            (key, past) -> fillFrom(past, Objects.requireNonNull(open.get(key))));
        }
    }

    /** Staging lacks what a row stated while it failed an earlier filter, so a property's kept input goes before it. */
    private void fillFromProperties(Incomplete each) {
        for (SourceInput input : unknown(each)) {
            SourceInput ofProperty =
                    mapper.inputsOfSlot(slots[inputs.indexOf(input)]).get(0);
            if (ofProperty.isIn(each.earlierInputs())) {
                each.earlierInputs().put(input.name(), ofProperty.valueIn(each.earlierInputs()));
            }
        }
    }

    /** Both lists are of one key, and in order of time. */
    private void fillFrom(List<Statement> past, List<Incomplete> open) {
        Map<SourceInput, @Nullable String> latest = new HashMap<>();
        int next = 0;
        for (Incomplete each : open) {
            long time = each.event().header().time();
            while (next < past.size() && past.get(next).time() <= time) {
                @Nullable String[] values = past.get(next++).values();
                for (int i = 0; i < slots.length; i++) {
                    int slot = slots[i];
                    if (values != null && slot >= 0 && ValueText.stated(values[slot])) {
                        latest.put(inputs.get(i), values[slot]);
                    }
                }
            }
            for (SourceInput input : unknown(each)) {
                if (latest.containsKey(input)) {
                    each.earlierInputs().put(input.name(), latest.get(input));
                    spendOnOwn(each.stored() ? 0 : ValueText.bytes(latest.get(input)));
                }
            }
        }
    }

    /** The inputs that have no value yet, and that staging could have because a property holds them. */
    private List<SourceInput> unknown(Incomplete each) {
        List<SourceInput> unknown = new ArrayList<>();
        for (int i = 0; i < slots.length; i++) {
            String name = names.get(i);
            if (!each.earlierInputs().containsKey(name)
                    && !each.event().inputs().containsKey(name)
                    && slots[i] >= 0) {
                unknown.add(inputs.get(i));
            }
        }
        return unknown;
    }

    /** The filter reads a number or a date as text, so a property of any type will do for it. */
    private int slotOf(SourceInput input) {
        if (input.type() != ValueType.TEXT || !mapper.filterInputs().contains(input)) {
            return mapper.slotOf(input);
        }
        return Stream.of(ValueType.values())
                .mapToInt(type -> mapper.slotOf(new SourceInput(input.column(), type)))
                .filter(slot -> slot >= 0)
                .findFirst()
                .orElse(-1);
    }
}
