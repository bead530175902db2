package dev.varve.importworker.intake;

import dev.varve.core.batch.RowErrors;
import dev.varve.core.fold.Statement;
import dev.varve.core.message.Json;
import dev.varve.core.model.Source;
import dev.varve.core.value.Values;
import dev.varve.importworker.mapping.Input;
import dev.varve.importworker.mapping.MappedRows;
import dev.varve.importworker.mapping.Mapper;
import dev.varve.importworker.mapping.SourceRows;
import dev.varve.importworker.sql.Forgotten;
import dev.varve.importworker.sql.stream.Mark;
import dev.varve.importworker.sql.stream.Memory;
import dev.varve.importworker.sql.stream.StatedInputTable;
import dev.varve.importworker.sql.stream.StatedInputTable.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * For one batch, finds the last stated values of the inputs that events leave out. A late event changes these for
 * later ones, which are then mapped again.
 */
final class Carry {
    /** An event to be mapped with earlier inputs; {@code stored} if an earlier batch brought it. */
    record Need(Entry event, boolean stored, Map<String, @Nullable String> earlier) {}

    private final Feed feed;
    private final Mapper mapper;
    private final List<Input> inputs;
    private final List<String> names;
    private final Map<Mark.Slot, Entry> arrived = new LinkedHashMap<>();
    private final List<Need> needs = new ArrayList<>();

    Carry(Feed feed, Mapper mapper, List<Input> inputs) {
        this.mapper = mapper;
        this.feed = feed;
        this.inputs = inputs;
        this.names = inputs.stream().map(Input::name).toList();
    }

    /** Notes what the events state, also those that are rejected: the source's later events build on them. */
    void note(List<Arrival> events, SourceRows rows, MappedRows mapped, Forgotten forgotten) {
        List<RowErrors> errors = inputs.stream().map(input -> new RowErrors()).toList();
        List<@Nullable String[]> columns = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            columns.add(rows.read(inputs.get(i), errors.get(i)));
        }
        for (int row = 0; row < events.size(); row++) {
            Arrival event = events.get(row);
            String key = mapped.keys()[row];
            if (key == null
                    || event.error() != null
                    || forgotten.covers(key, event.mark().time())) {
                continue;
            }
            Map<String, @Nullable String> stated = new HashMap<>();
            for (int i = 0; i < inputs.size(); i++) {
                if (Values.stated(columns.get(i)[row]) && !errors.get(i).has(row)) {
                    stated.put(names.get(i), columns.get(i)[row]);
                }
            }
            byte[] record =
                    mapped.incomplete().get(row) ? event.delivery().record().toBytes() : null;
            UUID heirOf = event.oldKey().isEmpty() ? null : Ids.of(feed.id(), event.rowIdentity(event.oldKey()));
            arrived.put(
                    event.mark().slot(), new Entry(event.mark(), rowOf(event, key), key, heirOf, stated, record, null));
        }
    }

    /** The events that lack inputs and are new, or whose earlier inputs have changed. */
    List<Need> needs(Memory memory) {
        Map<UUID, List<Entry>> rows = histories(new StatedInputTable(memory));
        Map<UUID, Map<String, @Nullable String>> latest = new HashMap<>();
        Map<Mark.Slot, Map<String, @Nullable String>> earlier = new HashMap<>();
        Map<@Nullable UUID, Map<String, @Nullable String>> forReplays = new HashMap<>();
        for (Placed<Entry> placed : Placed.inOrder(rows, Entry::mark, List.of())) {
            Entry event = Objects.requireNonNull(placed.event());
            Map<String, @Nullable String> state = new TreeMap<>(
                    latest.getOrDefault(Objects.requireNonNullElse(event.heirOf(), event.row()), Map.of()));
            if (event.record() != null) {
                Map<String, @Nullable String> lacking = new TreeMap<>(state);
                lacking.keySet().removeAll(event.inputs().keySet());
                earlier.put(placed.slot(), lacking);
                forReplays.putIfAbsent(event.mark().digest(), lacking);
            }
            state.putAll(event.inputs());
            latest.put(event.row(), state);
        }
        rows.values().stream()
                .flatMap(List::stream)
                .filter(event -> event.record() != null)
                .forEach(event -> {
                    Mark mark = event.mark();
                    need(event, earlier.getOrDefault(mark.slot(), forReplays.getOrDefault(mark.digest(), Map.of())));
                });
        fillFromStaging(memory);
        return needs;
    }

    void write(Memory memory) {
        new StatedInputTable(memory)
                .write(
                        arrived.values(),
                        needs.stream().filter(Need::stored).map(Need::event).toList());
    }

    /** A Debezium message key is the source's primary key, which stays when a business key changes. */
    private UUID rowOf(Arrival event, String key) {
        boolean primaryKey = feed.source().format() == Source.Topics.Format.DEBEZIUM
                && !event.messageKey().isEmpty();
        return primaryKey ? Ids.of(feed.id(), event.rowIdentity(event.messageKey())) : Ids.of(feed.id(), "", key);
    }

    /** All events of the rows that need earlier inputs, and of those that they inherit from. */
    private Map<UUID, List<Entry>> histories(StatedInputTable table) {
        Map<UUID, List<Entry>> fresh = arrived.values().stream().collect(Collectors.groupingBy(Entry::row));
        Set<UUID> wanted = new HashSet<>(table.incomplete(fresh.keySet()));
        arrived.values().stream().filter(event -> event.record() != null).forEach(event -> wanted.add(event.row()));
        Map<UUID, List<Entry>> rows = new HashMap<>();
        while (!wanted.isEmpty()) {
            List<Entry> events = new ArrayList<>(table.of(wanted));
            wanted.forEach(row -> events.addAll(fresh.getOrDefault(row, List.of())));
            wanted.forEach(row -> rows.put(row, new ArrayList<>()));
            wanted.clear();
            for (Entry event : events) {
                Objects.requireNonNull(rows.get(event.row())).add(event);
                if (event.heirOf() != null && !rows.containsKey(event.heirOf())) {
                    wanted.add(event.heirOf());
                }
            }
        }
        return rows;
    }

    private void need(Entry event, Map<String, @Nullable String> earlier) {
        UUID digest = Ids.of(feed.id(), Json.write(earlier));
        if (!digest.equals(event.carried())) {
            Entry carrying = event.carrying(digest);
            boolean stored = arrived.replace(event.mark().slot(), carrying) == null;
            needs.add(new Need(carrying, stored, new HashMap<>(earlier)));
        }
    }

    /** A file, or an event from before the expression was added, may have stated the property that an input fills. */
    private void fillFromStaging(Memory memory) {
        Map<String, List<Need>> open = needs.stream()
                .filter(need -> !unknown(need).isEmpty())
                .sorted(Comparator.comparingLong(need -> need.event().mark().time()))
                .collect(Collectors.groupingBy(need -> need.event().key()));
        if (!open.isEmpty()) {
            memory.forEachPast(
                    feed.entity(),
                    List.copyOf(open.keySet()),
                    (key, past) -> fillFrom(past, Objects.requireNonNull(open.get(key))));
        }
    }

    /** Both lists are of one key, and in order of time. */
    private void fillFrom(List<Statement> past, List<Need> open) {
        Map<Input, @Nullable String> latest = new HashMap<>();
        int next = 0;
        for (Need need : open) {
            for (;
                    next < past.size()
                            && past.get(next).time() <= need.event().mark().time();
                    next++) {
                @Nullable String[] values = past.get(next).values();
                for (Input input : inputs) {
                    int slot = mapper.slotOf(input);
                    if (values != null && slot >= 0 && Values.stated(values[slot])) {
                        latest.put(input, values[slot]);
                    }
                }
            }
            unknown(need).stream()
                    .filter(latest::containsKey)
                    .forEach(input -> need.earlier().put(input.name(), latest.get(input)));
        }
    }

    private List<Input> unknown(Need need) {
        List<Input> unknown = new ArrayList<>();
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
