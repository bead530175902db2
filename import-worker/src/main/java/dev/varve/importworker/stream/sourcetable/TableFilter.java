package dev.varve.importworker.stream.sourcetable;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.varve.events.TableName;
import dev.varve.fold.observation.Observation;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.ModelMismatch;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.sourcetable.TopicTableStore.SourceTable;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tables of one topic apart, for one batch. With {@code tables}, the import reads those and skips the others.
 * Without, it reads the first table that it meets and stops at a second. A join's topic needs no entry in {@code tables}
 * while it has one table.
 */
public final class TableFilter {
    private record TableInTopic(String topic, TableName name) {}

    private record Verdict(SourceTable table, boolean read) {}

    private final StreamImport streamImport;
    private final StateAccess recall;
    private final List<String> patterns;
    private final Map<TableInTopic, SourceTable> known = new LinkedHashMap<>();
    private final Map<TableInTopic, Verdict> verdicts = new HashMap<>();
    private final Map<SourceTable, Long> skipped = new LinkedHashMap<>();

    public TableFilter(StreamImport streamImport, StateAccess recall) {
        this.streamImport = streamImport;
        this.recall = recall;
        this.patterns = streamImport.definition().tables();
        updateAndReload(tables -> {});
    }

    /**
     * Passes each event that the import reads to {@code reader} and each other to {@code skipper}, with its table set in its origin.
     *
     * @throws ModelMismatch if the model doesn't say whether to read an event's table
     */
    public void filter(
            List<DatedEvent> arrivals,
            BiConsumer<DatedEvent, SourceTable> reader,
            BiConsumer<DatedEvent, SourceTable> skipper) {
        arrivals.forEach(arrival -> register(placeOf(arrival)));
        // Tombstones may belong to the first table that is read, so settle which that is before looking at them.
        arrivals.stream()
                .filter(arrival -> !namesNoTable(arrival))
                .forEach(arrival -> verdict(placeOf(arrival), arrival));
        Map<EventId, Long> owners = tombstoneOwners(arrivals);
        for (DatedEvent arrival : arrivals) {
            Verdict verdict = namesNoTable(arrival)
                    ? ofOwner(arrival, owners.get(arrival.header().eventId()))
                    : verdict(placeOf(arrival), arrival);
            (verdict.read() ? reader : skipper)
                    .accept(arrival.inTable(verdict.table().id()), verdict.table());
            if (!verdict.read()) {
                skipped.merge(verdict.table(), 1L, Long::sum);
            }
        }
    }

    public void countSkipped(StateStore memory) {
        skipped.forEach(new TopicTableStore(memory)::countSkipped);
    }

    /**
     * Of events that were skipped although the user may expect them in the entity, and of events that an earlier model
     * read and today's would skip.
     *
     * @param takesBack whether the latter are being taken back
     */
    public List<String> warnings(boolean takesBack) {
        List<String> warnings = new ArrayList<>();
        String slug = streamImport.entity().slug();
        for (SourceTable table : known.values()) {
            if (!leavesOut(table)) {
                continue;
            }
            if (tablesOf(table.topic()).noneMatch(other -> other.name().matches(patterns))) {
                warnings.add(
                        ("No table in the topic %s has matched `tables` so far; the events of %s are skipped. If they"
                                        + " belong to this import, mend `tables` and run `varve reprocess %s`.")
                                .formatted(table.topic(), table.name(), slug));
            }
            if (table.wasRead() && !takesBack) {
                warnings.add(
                        "Events of %s were read before `tables` left that table out. `varve reprocess %s` takes them back."
                                .formatted(table.name(), slug));
            }
        }
        return warnings;
    }

    public boolean leavesOut(SourceTable table) {
        return table.name().isNamed()
                && filtered(table.topic())
                && !table.name().matches(patterns);
    }

    private static TableInTopic placeOf(DatedEvent arrival) {
        return new TableInTopic(
                arrival.received().partition().topic(), arrival.source().table());
    }

    /** A tombstone, or a record that can't be read far enough to tell its table. */
    private static boolean namesNoTable(DatedEvent arrival) {
        return !arrival.source().table().isNamed()
                && (arrival.valueless() || arrival.header().kind() == Observation.Kind.ABSENT);
    }

    private void register(TableInTopic place) {
        if (!known.containsKey(place)) {
            updateAndReload(tables -> tables.add(place.topic(), place.name()));
        }
    }

    private Verdict verdict(TableInTopic place, DatedEvent arrival) {
        Verdict verdict = verdicts.get(place);
        if (verdict == null) {
            boolean read = reads(place, arrival);
            verdict = new Verdict(table(place), read);
            verdicts.put(place, verdict);
        }
        return verdict;
    }

    private boolean reads(TableInTopic place, DatedEvent arrival) {
        TableName name = place.name();
        boolean filtered = filtered(place.topic());
        if (!name.isNamed()) {
            if (filtered) {
                throw new ModelMismatch(
                        arrival.received(),
                        "The event at " + arrival.received().place().position() + " names no table, so `tables` can't"
                                + " tell whether to read it. Have flattening add the fields db, schema and table, or"
                                + " remove `tables` from the " + streamImport.title() + ".");
            }
            return true;
        }
        if (filtered && !name.matches(patterns)) {
            return false;
        }
        if (firstTable(place.topic()).isEmpty()) {
            updateAndReload(tables -> tables.claim(place.topic(), name));
        }
        if (!filtered && !table(place).firstRead()) {
            throw secondTable(place, arrival);
        }
        if (!table(place).wasRead()) {
            updateAndReload(tables -> tables.noteRead(place.topic(), name));
        }
        return true;
    }

    /** Whether {@code tables} decides for that topic. */
    private boolean filtered(String topic) {
        return topic.equals(streamImport.topics().get(0))
                ? !patterns.isEmpty()
                : tablesOf(topic).anyMatch(table -> table.name().matches(patterns));
    }

    private ModelMismatch secondTable(TableInTopic place, DatedEvent arrival) {
        TableName first = firstTable(place.topic()).orElseThrow().name();
        String kept = patterns.stream().map(pattern -> pattern + ", ").collect(joining());
        return new ModelMismatch(
                arrival.received(),
                ("The event at %s is of the table %s, but earlier ones are of %s, and the two would overwrite each"
                                + " other's keys. Say which tables the %s reads, as in `tables: [%s%s]`; a * stands for any"
                                + " text, and other tables' events are skipped.")
                        .formatted(
                                arrival.received().place().position(),
                                place.name(),
                                first,
                                streamImport.title(),
                                kept,
                                first));
    }

    /** The digest of each tombstone's table. Empty while each topic has one table, which then owns all tombstones. */
    private Map<EventId, Long> tombstoneOwners(List<DatedEvent> arrivals) {
        Map<EventId, Long> owners = new HashMap<>();
        if (known.values().stream().anyMatch(TableFilter::isSecondOrLater)) {
            arrivals.stream()
                    .collect(groupingBy(arrival -> arrival.header().partitionId()))
                    .values()
                    .forEach(records -> {
                        String topic = records.get(0).received().partition().topic();
                        if (tablesOf(topic).anyMatch(TableFilter::isSecondOrLater)) {
                            long first = firstTable(topic)
                                    .map(table -> table.name().digest())
                                    .orElse(TombstoneOwners.NO_TABLE);
                            owners.putAll(recall.read(
                                    memory -> TombstoneOwners.of(records, first, new TombstoneOwnerTable(memory))));
                        }
                    });
        }
        return owners;
    }

    private Verdict ofOwner(DatedEvent arrival, @Nullable Long owner) {
        String topic = arrival.received().partition().topic();
        Optional<SourceTable> found = owner == null
                ? firstTable(topic).filter(table -> arrival.valueless())
                : tablesOf(topic)
                        .filter(table -> table.name().digest() == owner)
                        .findFirst();
        SourceTable table = found.orElseGet(() -> table(placeOf(arrival)));
        boolean read = found.isEmpty() || (filtered(topic) ? table.name().matches(patterns) : table.firstRead());
        return new Verdict(table, read);
    }

    private static boolean isSecondOrLater(SourceTable table) {
        return table.name().isNamed() && !table.firstRead();
    }

    private Optional<SourceTable> firstTable(String topic) {
        return tablesOf(topic).filter(SourceTable::firstRead).findFirst();
    }

    private Stream<SourceTable> tablesOf(String topic) {
        return known.values().stream().filter(table -> table.topic().equals(topic));
    }

    private SourceTable table(TableInTopic place) {
        return Objects.requireNonNull(known.get(place));
    }

    /** Changes the stored tables and reads them again, since other workers add to them as well. */
    private void updateAndReload(Consumer<TopicTableStore> change) {
        recall.read(memory -> {
                    TopicTableStore tables = new TopicTableStore(memory);
                    change.accept(tables);
                    return tables.all();
                })
                .forEach(table -> known.put(new TableInTopic(table.topic(), table.name()), table));
    }
}
