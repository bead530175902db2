package dev.varve.importworker.stream.intake;

import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.staging.ErasedKeys;
import dev.varve.importworker.staging.Rejects;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StagedOutput;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.RuleError;
import dev.varve.model.Import;
import dev.varve.model.Property;
import dev.varve.model.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gathers what one batch of mapped events stages. */
final class EventBatch {
    private final StreamImport streamImport;
    private final BusinessKeys keys;
    private final ErasedKeys forgotten;
    private final RowCodec codec;
    private final StagedOutput output = new StagedOutput();
    private final List<MovedRowValues.Heir> heirs = new ArrayList<>();
    private final Set<EventId> revised = new HashSet<>();
    private final EventRejects rejects;
    private final KeyChangeTracker keyMemory;

    EventBatch(StreamImport streamImport, BusinessKeys keys, ErasedKeys forgotten) {
        this.streamImport = streamImport;
        this.keys = keys;
        this.forgotten = forgotten;
        this.codec = new RowCodec(new RowLayout(streamImport.entity()));
        this.rejects = new EventRejects(streamImport.id(), forgotten, output);
        this.keyMemory = new KeyChangeTracker(streamImport, output, heirs, revised);
    }

    /** Takes back what an event of an earlier batch staged, before it is added again. */
    void revise(DatedEvent arrival, String key) {
        revised.add(arrival.header().eventId());
        output.observations().add(arrival.header().retraction(streamImport.id(), key));
        output.withdrawn().add(arrival.received().place());
    }

    /** An event that states a row. {@code earlier} holds the key that it says its row had. */
    void addRow(DatedEvent arrival, MappedRow row, @Nullable MappedRow earlier) {
        EventHeader mark = arrival.header();
        String key = row.key();
        UUID remembered = remembered(arrival);
        String oldKey = keyOf(earlier, mark);
        if (forgotten.covers(key, mark.time())) {
            if (remembered != null) {
                EventHeader leaves = new EventHeader(
                        mark.partitionId(),
                        mark.offset(),
                        Observation.Kind.DELETED,
                        mark.time(),
                        mark.position(),
                        mark.lifts(),
                        null,
                        mark.origin());
                keyMemory.add(new RowKeyTable.Entry(leaves, remembered, null, null, oldKey));
            }
            return;
        }
        if (!accepted(arrival, row) || key == null) {
            return;
        }
        byte[] values = codec.encode(row.values());
        boolean moves = oldKey != null && !oldKey.equals(key);
        boolean mayInherit = (remembered != null || moves) && leavesOut(row.values());
        if (!mayInherit) {
            output.observations().add(mark.of(streamImport.id(), key, values));
        }
        if (remembered != null) {
            keyMemory.add(new RowKeyTable.Entry(mark, remembered, key, mayInherit ? values : null, oldKey));
        } else if (moves && oldKey != null) {
            if (mayInherit) {
                heirs.add(new MovedRowValues.Heir(mark, key, values, oldKey));
            }
            // Where there are message keys, the old one has a delete of its own.
            if (arrival.messageKey().isEmpty()) {
                output.observations().add(mark.leaving().of(streamImport.id(), oldKey, null));
            }
        }
    }

    /** A delete, a tombstone, a truncate or an event that can't be read. */
    void addOther(DatedEvent arrival, @Nullable MappedRow earlier) {
        EventHeader mark = arrival.header();
        UUID remembered = remembered(arrival);
        if (arrival.error() != null) {
            reject(arrival, earlier == null ? null : earlier.key(), arrival.error());
        } else if (arrival.truncates()) {
            output.truncations().add(mark.truncation(streamImport.id(), null));
        } else if (remembered != null) {
            keyMemory.add(new RowKeyTable.Entry(mark, remembered, null, null, keyOf(earlier, mark)));
        } else if (earlier != null && earlier.key() != null) {
            output.observations().add(mark.of(streamImport.id(), earlier.key(), null));
        } else {
            rejects.add(arrival, null, "the delete names no key" + (earlier == null ? "" : ": " + earlier.error()));
        }
    }

    StagedOutput write(StateStore memory) {
        keyMemory.write(new RowKeyTable(memory));
        new MovedRowValues(memory).replace(revised, heirs);
        return output;
    }

    /** An import can't pause before an event that it has passed, so there a failing rule rejects. */
    private boolean accepted(DatedEvent arrival, MappedRow row) {
        String rejection = arrival.error() == null ? row.rejection() : arrival.error();
        RuleError broken = row.broken();
        if (broken != null && arrival.error() == null) {
            if (row.fails() && !revised.contains(arrival.header().eventId())) {
                throw new RuleFailed(arrival.received(), broken);
            }
            output.ruleErrors()
                    .add(new Rejects.Broken(arrival.received().place().position(), broken));
        }
        if (rejection != null) {
            reject(arrival, row.key(), rejection);
        }
        return rejection == null;
    }

    /** A complete snapshot has the keys of its rejected reads too, and a record that can't be read may be one. */
    private void reject(DatedEvent arrival, @Nullable String key, String reason) {
        rejects.add(arrival, key, reason);
        boolean maybeRead = arrival.source().snapshot() != SourceInfo.Snapshot.NO
                || arrival.header().kind() == Observation.Kind.ABSENT;
        if (key != null && maybeRead && streamImport.definition().snapshots() == Import.Snapshots.COMPLETE) {
            output.observations().add(arrival.header().as(Observation.Kind.KEPT).of(streamImport.id(), key, null));
        }
    }

    /** The id of the event's row, if its business key has to be remembered. */
    private @Nullable UUID remembered(DatedEvent arrival) {
        if (arrival.messageKey().isEmpty() || keys.within(arrival.messageKey())) {
            return null;
        }
        UUID row = Digests.of(streamImport.id(), arrival.rowIdentity(arrival.messageKey()));
        keyMemory.touch(row);
        return row;
    }

    private @Nullable String keyOf(@Nullable MappedRow earlier, EventHeader mark) {
        return earlier == null || forgotten.covers(earlier.key(), mark.time()) ? null : earlier.key();
    }

    private boolean leavesOut(@Nullable String[] values) {
        List<Property> properties = streamImport.entity().properties();
        for (int slot = 0; slot < properties.size(); slot++) {
            if (!Values.stated(values[slot])
                    && !streamImport
                            .definition()
                            .omit()
                            .contains(properties.get(slot).name())) {
                return true;
            }
        }
        return false;
    }
}
