package dev.varve.importworker.intake;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.varve.core.fold.SnapshotWindow;
import dev.varve.core.model.Names;
import dev.varve.core.value.Values;
import dev.varve.importworker.event.EventRows;
import dev.varve.importworker.event.LeftOutColumns;
import dev.varve.importworker.event.RawRecord;
import dev.varve.importworker.mapping.Input;
import dev.varve.importworker.mapping.MappedRows;
import dev.varve.importworker.mapping.Mapper;
import dev.varve.importworker.sql.Forgotten;
import dev.varve.importworker.sql.stream.Lane;
import dev.varve.importworker.sql.stream.Mark;
import dev.varve.importworker.sql.stream.Memory;
import dev.varve.importworker.sql.stream.Output;
import dev.varve.importworker.sql.stream.Recall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes in the events of an import without joins, each of which is an observation. */
public final class DirectIntake implements Intake {
    private final Feed feed;
    private final Mapper mapper;
    private final Arrivals decoder;
    private final BusinessKeys keys;
    private final List<Input> carried;

    private final boolean reprocessing;

    /** {@code reprocessing} says that the events were staged before. */
    public DirectIntake(Feed feed, Mapper mapper, Arrivals decoder, boolean reprocessing) {
        this.reprocessing = reprocessing;
        this.feed = feed;
        this.mapper = mapper;
        this.decoder = decoder;
        this.keys = new BusinessKeys(mapper, feed.source());
        this.carried = mapper.carriedInputs();
    }

    @Override
    public Step take(Iterator<Arrival> arrivals, Recall recall, Runnable unanswered) throws InterruptedException {
        // Only expressions have inputs to carry, and all of a batch's go in one request.
        Iterator<List<Arrival>> parts = mapper.asksWorker()
                ? Iterators.singletonIterator(ImmutableList.copyOf(arrivals))
                : Iterators.partition(arrivals, Mapper.ROWS_IN_CACHE);
        return step(parts, new Carry(feed, mapper, carried), recall, unanswered);
    }

    private Step step(Iterator<List<Arrival>> parts, Carry carry, Recall recall, Runnable unanswered)
            throws InterruptedException {
        Forgotten forgotten =
                recall.read(memory -> memory.forgotten(feed.entity().id()));
        EventBatch batch = new EventBatch(feed, keys, forgotten);
        while (parts.hasNext()) {
            add(parts.next(), batch, carry, forgotten, recall, unanswered);
        }
        return new Step(
                memory -> {
                    carry.write(memory);
                    if (mapper.hasRespelledIntegers()) {
                        memory.noteRespelledIntegers();
                    }
                    return batch.write(memory);
                },
                null);
    }

    @Override
    public void deleteAbsent(String topic, Mark mark, SnapshotWindow snapshot, Memory memory, Output output) {
        output.truncations().add(mark.truncation(feed.id(), snapshot));
    }

    /** Maps more of the stored events whose earlier inputs a late event has changed. */
    @Override
    public Optional<Step> settle(Recall recall, Runnable unanswered) throws InterruptedException {
        Carry carry = new Carry(feed, mapper, carried);
        return recall.read(carry::resume)
                ? Optional.of(step(Iterators.singletonIterator(List.of()), carry, recall, unanswered))
                : Optional.empty();
    }

    private void add(
            List<Arrival> arrivals,
            EventBatch batch,
            Carry carry,
            Forgotten forgotten,
            Recall recall,
            Runnable unanswered)
            throws InterruptedException {
        List<Arrival> stating =
                arrivals.stream().filter(arrival -> arrival.mark().states()).toList();
        EventRows rows = rowsOf(stating);
        MappedRows mappedRows = mapper.map(rows, unanswered);

        List<Arrival> revisited = new ArrayList<>();
        Map<Mark.Slot, Mapped> completed = new HashMap<>();
        if (!carried.isEmpty()) {
            carry.note(stating, rows, mappedRows, forgotten);
            List<Carry.Need> needs = recall.read(carry::needs);
            List<Arrival> lacking = eventsOf(needs, stating, recall);
            List<Mapped> results = Mapped.of(mapper.map(
                    rowsOf(lacking),
                    (row, input) -> earlierInput(lacking.get(row), needs.get(row), input),
                    unanswered));
            for (int i = 0; i < needs.size(); i++) {
                completed.put(lacking.get(i).mark().slot(), results.get(i));
                if (needs.get(i).stored()) {
                    revisited.add(lacking.get(i));
                    batch.revise(lacking.get(i), needs.get(i).event().key());
                }
            }
        }

        List<Arrival> all = new ArrayList<>(arrivals);
        all.addAll(revisited);
        Map<Mark.Slot, Mapped> earlierKeys = keys.earlier(all, unanswered);
        List<Mapped> mapped = Mapped.of(mappedRows);
        KeptValues kept = new KeptValues(feed, mapper);
        for (int i = 0; i < stating.size() && reprocessing; i++) {
            Arrival event = stating.get(i);
            kept.wantFor(
                    event, keys.row(event), completed.getOrDefault(event.mark().slot(), mapped.get(i)));
        }
        revisited.forEach(event -> kept.wantFor(
                event,
                keys.row(event),
                Objects.requireNonNull(completed.get(event.mark().slot()))));
        kept.restore(recall);

        Iterator<Mapped> nextMapped = mapped.iterator();
        for (Arrival arrival : arrivals) {
            Mark.Slot slot = arrival.mark().slot();
            if (arrival.mark().states()) {
                batch.addRow(arrival, completed.getOrDefault(slot, nextMapped.next()), earlierKeys.get(slot));
            } else {
                batch.addOther(arrival, earlierKeys.get(slot));
            }
        }
        for (Arrival arrival : revisited) {
            Mark.Slot slot = arrival.mark().slot();
            batch.addRow(arrival, Objects.requireNonNull(completed.get(slot)), earlierKeys.get(slot));
        }
    }

    /**
     * A column that a capture left out had a value, so null would be wrong for it. Nor may a reprocess replace a result
     * by one that is computed without a column.
     */
    private @Nullable String earlierInput(Arrival event, Carry.Need need, Input input) {
        List<String> leftOut = LeftOutColumns.of(event.delivery().record());
        boolean unknown = !EventRows.has(event.after(), input)
                && ((reprocessing && !event.after().declaredColumns().isEmpty())
                        || input.column().names().stream()
                                .anyMatch(name -> !Names.matches(name, leftOut).isEmpty()));
        return unknown ? Values.UNSTATED : input.valueIn(need.earlier());
    }

    private EventRows rowsOf(List<Arrival> arrivals) {
        return new EventRows(arrivals.stream().map(keys::row).toList(), feed.source());
    }

    /** A stored event keeps the time that it had, whatever today's {@code time} column says. */
    private List<Arrival> eventsOf(List<Carry.Need> needs, List<Arrival> arrived, Recall recall) {
        if (needs.isEmpty()) {
            return List.of();
        }
        Map<Mark.Slot, Arrival> bySlot = new HashMap<>();
        arrived.forEach(arrival -> bySlot.put(arrival.mark().slot(), arrival));
        Map<Integer, Lane> lanes = recall.read(Memory::lanes);
        List<Arrival> events = new ArrayList<>();
        for (Carry.Need need : needs) {
            Mark mark = need.event().mark();
            Arrival arrival = bySlot.get(mark.slot());
            if (arrival == null) {
                Delivery delivery = new Delivery(
                        Objects.requireNonNull(lanes.get(mark.lane())),
                        mark.offset(),
                        RawRecord.fromBytes(Objects.requireNonNull(need.event().record())));
                arrival = decoder.of(delivery, mark);
            }
            events.add(arrival);
        }
        return events;
    }
}
