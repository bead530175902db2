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
import dev.varve.importworker.stream.state.OrderedEvent;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.MappedRows;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.mapping.row.SourceRows;
import dev.varve.model.Source;
import dev.varve.model.json.Json;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * For one batch, finds the last stated values of the inputs that events leave out. A late event changes these for
 * later ones, which are then mapped again: as many as fit in this batch, and the others in later steps.
 */
final class LeftOutInputs {
    /** Of the batch's own events' earlier inputs, and as much again of stored events with theirs. */
    private static final long MOST_BYTES = 16 << 20;

    /** An event to be mapped with earlier inputs; {@code stored} if an earlier batch brought it. */
    record Need(Entry event, boolean stored, Map<String, @Nullable String> earlier) {}

    private final StreamImport streamImport;
    private final Mapper mapper;
    private final List<SourceInput> inputs;
    private final List<String> names;
    private final Map<EventId, Entry> arrived = new LinkedHashMap<>();
    private final List<Need> needs = new ArrayList<>();
    private final Map<EventId, Outdated> outdated = new LinkedHashMap<>();
    private final Set<UUID> resumed = new HashSet<>();
    private final Set<UUID> unsettled = new HashSet<>();
    private long ownBytes;
    private long storedBytes;
    private Map<String, @Nullable String> lastEarlier = Map.of();
    private @Nullable UUID lastDigest;

    /** A stored event that was mapped with other earlier inputs than it has now. */
    private record Outdated(Stub event, Map<String, @Nullable String> earlier, UUID digest) {}

    LeftOutInputs(StreamImport streamImport, Mapper mapper, List<SourceInput> inputs) {
        this.mapper = mapper;
        this.streamImport = streamImport;
        this.inputs = inputs;
        this.names = inputs.stream().map(SourceInput::name).toList();
    }

    /** Notes what the events state, also those that are rejected: the source's later events build on them. */
    void note(List<DatedEvent> events, SourceRows rows, MappedRows mapped, ErasedKeys forgotten) {
        List<RowErrors> errors = inputs.stream().map(input -> new RowErrors()).toList();
        List<@Nullable String[]> columns = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            columns.add(rows.read(inputs.get(i), errors.get(i)));
        }
        for (int row = 0; row < events.size(); row++) {
            DatedEvent event = events.get(row);
            String key = mapped.keys()[row];
            if (key == null
                    || event.error() != null
                    || forgotten.covers(key, event.header().time())) {
                continue;
            }
            Map<String, @Nullable String> stated = new HashMap<>();
            for (int i = 0; i < inputs.size(); i++) {
                if (Values.stated(columns.get(i)[row]) && !errors.get(i).has(row)) {
                    stated.put(names.get(i), columns.get(i)[row]);
                }
            }
            byte[] record =
                    mapped.incomplete().get(row) ? event.received().record().toBytes() : null;
            UUID heirOf =
                    event.oldKey().isEmpty() ? null : Digests.of(streamImport.id(), event.rowIdentity(event.oldKey()));
            arrived.put(
                    event.header().eventId(),
                    new Entry(event.header(), rowOf(event, key), key, heirOf, stated, record, null));
        }
    }

    /** Takes up rows that an earlier batch left unsettled. Returns false if there are none. */
    boolean resume(StateStore memory) {
        return resumed.addAll(new StatedInputTable(memory).unsettled());
    }

    /**
     * The events that lack inputs and are new, or whose earlier inputs have changed.
     *
     * @throws BatchTooLarge if the new ones' earlier inputs don't fit in memory
     */
    List<Need> needs(StateStore memory) {
        StatedInputTable table = new StatedInputTable(memory);
        Map<UUID, List<Entry>> fresh = arrived.values().stream().collect(Collectors.groupingBy(Entry::row));
        Set<UUID> wanted = new HashSet<>(table.incomplete(fresh.keySet()));
        arrived.values().stream().filter(event -> event.record() != null).forEach(event -> wanted.add(event.row()));
        wanted.addAll(resumed);
        MemoryBudget.inParts(
                List.copyOf(wanted),
                row -> streamImport.describeRow(),
                (rows, budget) -> walk(histories(table, rows, fresh, budget), table));
        Map<EventId, Entry> stored =
                table.entries(outdated.values().stream().map(Outdated::event).toList(), true);
        outdated.forEach((slot, event) -> Optional.ofNullable(stored.get(slot))
                .ifPresent(entry -> needs.add(new Need(entry.carrying(event.digest()), true, event.earlier()))));
        fillFromStaging(memory);
        return needs;
    }

    void write(StateStore memory) {
        StatedInputTable table = new StatedInputTable(memory);
        table.write(
                arrived.values(),
                needs.stream().filter(Need::stored).map(Need::event).toList());
        table.replaceUnsettled(resumed, unsettled);
    }

    /** Goes through the rows' events in their order. A replay has the earlier inputs of the event that it repeats. */
    private void walk(Map<UUID, List<Stub>> rows, StatedInputTable table) {
        List<Stub> inOrder = Lists.transform(
                OrderedEvent.inOrder(rows, Stub::header, List.of()), placed -> Objects.requireNonNull(placed.event()));
        Set<EventId> counted =
                inOrder.stream().map(event -> event.header().eventId()).collect(Collectors.toSet());
        ListMultimap<@Nullable UUID, Stub> replays = ArrayListMultimap.create();
        rows.values().stream()
                .flatMap(List::stream)
                .filter(event ->
                        event.lacksInputs() && !counted.contains(event.header().eventId()))
                .forEach(event -> replays.put(event.header().digest(), event));
        List<Map<String, @Nullable String>> stated = new WindowedList<>(
                inOrder, event -> 100L * inputs.size() + event.inputBytes(), events -> inputsOf(events, table));
        Map<UUID, Map<String, @Nullable String>> latest = new HashMap<>();
        for (int i = 0; i < inOrder.size(); i++) {
            Stub event = inOrder.get(i);
            Map<String, @Nullable String> state = new TreeMap<>(
                    latest.getOrDefault(Objects.requireNonNullElse(event.heirOf(), event.row()), Map.of()));
            if (event.lacksInputs()) {
                Map<String, @Nullable String> lacking = new TreeMap<>(state);
                lacking.keySet().removeAll(stated.get(i).keySet());
                need(event, lacking);
                replays.removeAll(event.header().digest()).forEach(replay -> need(replay, lacking));
            }
            state.putAll(stated.get(i));
            latest.put(event.row(), state);
        }
        replays.values().forEach(replay -> need(replay, Map.of()));
    }

    private List<Map<String, @Nullable String>> inputsOf(List<Stub> events, StatedInputTable table) {
        Map<EventId, Entry> stored = table.entries(
                events.stream()
                        .filter(event -> !arrived.containsKey(event.header().eventId()))
                        .toList(),
                false);
        List<Map<String, @Nullable String>> stated = new ArrayList<>(events.size());
        for (Stub event : events) {
            Entry entry = arrived.getOrDefault(
                    event.header().eventId(), stored.get(event.header().eventId()));
            stated.add(entry == null ? Map.of() : entry.inputs());
        }
        return stated;
    }

    /** A Debezium message key is the source's primary key, which stays when a business key changes. */
    private UUID rowOf(DatedEvent event, String key) {
        boolean primaryKey = streamImport.source().format() == Source.Topics.Format.DEBEZIUM
                && !event.messageKey().isEmpty();
        return primaryKey
                ? Digests.of(streamImport.id(), event.rowIdentity(event.messageKey()))
                : Digests.of(streamImport.id(), "", key);
    }

    /** All events of those rows, and of the rows that they inherit from. */
    private static Map<UUID, List<Stub>> histories(
            StatedInputTable table, List<UUID> first, Map<UUID, List<Entry>> fresh, MemoryBudget budget) {
        Set<UUID> wanted = new HashSet<>(first);
        Map<UUID, List<Stub>> rows = new HashMap<>();
        while (!wanted.isEmpty()) {
            List<Stub> events = table.stubs(wanted, budget);
            wanted.forEach(row -> fresh.getOrDefault(row, List.of()).forEach(event -> events.add(event.stub())));
            wanted.forEach(row -> rows.put(row, new ArrayList<>()));
            wanted.clear();
            for (Stub event : events) {
                Objects.requireNonNull(rows.get(event.row())).add(event);
                if (event.heirOf() != null && !rows.containsKey(event.heirOf())) {
                    wanted.add(event.heirOf());
                }
            }
        }
        return rows;
    }

    /** A row that others inherit from may be walked twice, so an event may come again. */
    private void need(Stub event, Map<String, @Nullable String> earlier) {
        EventId slot = event.header().eventId();
        UUID digest = digest(earlier);
        Entry own = arrived.get(slot);
        if (digest.equals(own == null ? event.carried() : own.carried()) || outdated.containsKey(slot)) {
            return;
        }
        long bytes = earlier.values().stream().mapToLong(Values::bytes).sum();
        if (own != null) {
            arrived.put(slot, own.carrying(digest));
            needs.add(new Need(own.carrying(digest), false, new HashMap<>(earlier)));
            spendOnOwn(bytes);
        } else if (storedBytes < MOST_BYTES) {
            storedBytes += bytes + event.recordBytes();
            outdated.put(slot, new Outdated(event, new HashMap<>(earlier), digest));
        } else {
            unsettled.add(event.row());
        }
    }

    private void spendOnOwn(long bytes) {
        ownBytes += bytes;
        if (ownBytes > MOST_BYTES && arrived.size() > 1) {
            throw new BatchTooLarge(needs.size());
        }
    }

    /** Most events in a row have the same earlier inputs, which may be large. */
    private UUID digest(Map<String, @Nullable String> earlier) {
        if (lastDigest == null || !earlier.equals(lastEarlier)) {
            lastEarlier = earlier;
            lastDigest = Digests.of(streamImport.id(), Json.write(earlier));
        }
        return lastDigest;
    }

    /** A file, or an event from before the expression was added, may have stated the property that an input fills. */
    private void fillFromStaging(StateStore memory) {
        Map<String, List<Need>> open = needs.stream()
                .filter(need -> !unknown(need).isEmpty())
                .sorted(Comparator.comparingLong(need -> need.event().header().time()))
                .collect(Collectors.groupingBy(need -> need.event().key()));
        if (!open.isEmpty()) {
            memory.forEachPast(
                    streamImport.entity(),
                    List.copyOf(open.keySet()),
                    (key, past) -> fillFrom(past, Objects.requireNonNull(open.get(key))));
        }
    }

    /** Both lists are of one key, and in order of time. */
    private void fillFrom(List<Statement> past, List<Need> open) {
        Map<SourceInput, @Nullable String> latest = new HashMap<>();
        int next = 0;
        for (Need need : open) {
            for (;
                    next < past.size()
                            && past.get(next).time() <= need.event().header().time();
                    next++) {
                @Nullable String[] values = past.get(next).values();
                for (SourceInput input : inputs) {
                    int slot = mapper.slotOf(input);
                    if (values != null && slot >= 0 && Values.stated(values[slot])) {
                        latest.put(input, values[slot]);
                    }
                }
            }
            for (SourceInput input : unknown(need)) {
                if (latest.containsKey(input)) {
                    need.earlier().put(input.name(), latest.get(input));
                    spendOnOwn(need.stored() ? 0 : Values.bytes(latest.get(input)));
                }
            }
        }
    }

    private List<SourceInput> unknown(Need need) {
        List<SourceInput> unknown = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            String name = names.get(i);
            if (!need.earlier().containsKey(name)
                    && !need.event().inputs().containsKey(name)
                    && mapper.slotOf(inputs.get(i)) >= 0) {
                unknown.add(inputs.get(i));
            }
        }
        return unknown;
    }
}
