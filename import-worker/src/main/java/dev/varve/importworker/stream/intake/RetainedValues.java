package dev.varve.importworker.stream.intake;

import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StagedValueTable;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Import;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When events are mapped again, gives them back the staged values that today's model can't make: those of an omitted
 * property, and of one whose columns the event lacks. The new observation replaces the old one whole, so without this
 * the past of a dropped or renamed column would be erased.
 */
public final class RetainedValues {
    private final StreamImport streamImport;
    private final Mapper mapper;
    private final RowLayout layout;
    private final int[] slots;
    private final List<Wanted> wanted = new ArrayList<>();

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole
    private record Wanted(EventId event, String key, RowOutcome.Accepted row, int[] slots) {}

    public RetainedValues(StreamImport streamImport, Mapper mapper) {
        this.streamImport = streamImport;
        this.mapper = mapper;
        this.layout = new RowLayout(streamImport.entity());
        boolean mapsSourceSystem = streamImport.definition().mappings().containsKey(Import.SOURCE_SYSTEM);
        this.slots = IntStream.of(layout.statable())
                .filter(slot -> mapsSourceSystem || slot != layout.sourceSystem())
                .toArray();
    }

    /** Notes that the slots which {@code keeps} picks are to have what the event staged. */
    public void want(EventId event, RowOutcome.Accepted row, IntPredicate keeps) {
        int[] kept = IntStream.of(slots).filter(keeps).toArray();
        if (kept.length > 0) {
            wanted.add(new Wanted(event, row.key(), row, kept));
        }
    }

    /** For an event of an import without joins. A placeholder is no lack: the event has that column. */
    void wantFor(DatedEvent event, EventRow source, RowOutcome outcome) {
        if (!(outcome instanceof RowOutcome.Accepted row)) {
            return;
        }
        want(event.header().eventId(), row, slot -> {
            if (Values.stated(row.values()[slot])) {
                return false;
            }
            List<SourceInput> inputs = mapper.inputsOfSlot(slot);
            return inputs.isEmpty() || inputs.stream().anyMatch(input -> !EventRows.has(source, input));
        });
    }

    /** Writes the staged values into the rows that were noted. */
    public void restore(StateAccess recall) {
        if (wanted.isEmpty()) {
            return;
        }
        Map<EventId, Map<String, byte[]>> staged =
                recall.read(memory -> new StagedValueTable(memory, streamImport.entity())
                        .of(
                                wanted.stream().map(Wanted::event).toList(),
                                wanted.stream().map(Wanted::key).toList()));
        RowCodec codec = new RowCodec(layout);
        for (Wanted one : wanted) {
            byte[] stored = storedFor(one.key(), staged.getOrDefault(one.event(), Map.of()));
            if (stored != null) {
                @Nullable String[] values = codec.decode(stored);
                IntStream.of(one.slots())
                        .filter(slot -> Values.stated(values[slot]))
                        .forEach(slot -> one.row().values()[slot] = values[slot]);
            }
        }
    }

    /** Without joins an event states one key, which today's mapping may spell differently. */
    private byte @Nullable [] storedFor(String key, Map<String, byte[]> byKey) {
        return streamImport.joined() || byKey.size() != 1
                ? byKey.get(key)
                : byKey.values().iterator().next();
    }
}
