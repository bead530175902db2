package dev.varve.importworker.stream.intake;

import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Observation;
import dev.varve.fold.observation.RowCodec;
import dev.varve.fold.observation.RowLayout;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.state.Digests;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.outcome.ErasedKeys;
import dev.varve.mapping.outcome.RejectedRow;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.RowProvenance;
import dev.varve.mapping.outcome.StagedOutput;
import dev.varve.model.Property;
import dev.varve.model.Source;
import dev.varve.model.value.ValueText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Collects what one batch of mapped events stages, for an import without joins. Most events become one observation. This
 * class also notices the events that may move a row to another business key, and hands them to {@link KeyChangeTracker}
 * and {@link MovedRowValues}.
 */
final class EventBatch {
    private final StreamImport streamImport;
    private final EventKeys keys;

    /** Keeps erased keys out of the stream's state. The writer of the output drops their rows by itself. */
    private final ErasedKeys erased;

    private final RowCodec codec;
    private final StagedOutput output = new StagedOutput();
    private final List<MovedRowTable.MovedRow> movedRows = new ArrayList<>();
    private final Set<EventId> revised = new HashSet<>();
    private final KeyChangeTracker keyChanges;

    EventBatch(StreamImport streamImport, EventKeys keys, ErasedKeys erased) {
        this.streamImport = streamImport;
        this.keys = keys;
        this.erased = erased;
        this.codec = new RowCodec(new RowLayout(streamImport.entity()));
        this.keyChanges = new KeyChangeTracker(streamImport, output, movedRows, revised);
    }

    /** Takes back what an event of an earlier batch staged, before it is added again. */
    void revise(DatedEvent event, String key) {
        revised.add(event.eventId());
        output.observations().add(event.header().retraction(streamImport.id(), key));
        output.withdrawn().add(event.received().place());
    }

    /**
     * Adds an event that states a row.
     *
     * @param before holds the key that the row had before the event, if the event tells
     * @throws RuleFailed if the import has to pause before this event
     */
    void addRow(DatedEvent event, RowOutcome mapped, @Nullable RowOutcome before) {
        EventHeader header = event.header();
        UUID trackedRow = trackedRow(event);
        String oldKey = keyOf(before, header);
        RowOutcome outcome = event.outcome(mapped);
        if (trackedRow != null && keys.isWithin(event.messageKey())) {
            trackEarlierHolder(event, outcome);
        }
        if (erased.covers(outcome.key(), header.time())) {
            if (trackedRow != null) {
                keyChanges.add(new RowKeyTable.Entry(leavingForErasedKey(header), trackedRow, null, null, oldKey));
            }
        } else if (outcome instanceof RowOutcome.Accepted row) {
            accept(event, row, trackedRow, oldKey);
        } else if (outcome instanceof RowOutcome.Filtered) {
            filter(event, outcome.key(), trackedRow, oldKey);
        } else if (outcome instanceof RowOutcome.Fatal fatal && !revised.contains(header.eventId())) {
            // An import can't pause before an event that it has passed, so a revised event is rejected instead.
            throw new RuleFailed(event.received(), fatal.ruleError());
        } else {
            reject(event, outcome);
        }
    }

    /** Adds a delete, a tombstone, a truncate or an event that can't be read. */
    void addOther(DatedEvent event, @Nullable RowOutcome before) {
        EventHeader header = event.header();
        UUID trackedRow = trackedRow(event);
        String key = before == null ? null : before.key();
        if (event.error() != null) {
            reject(event, new RowOutcome.Bad(key, event.error()));
        } else if (event.truncates()) {
            output.truncations().add(header.truncation(streamImport.id(), null));
        } else if (trackedRow != null) {
            keyChanges.add(new RowKeyTable.Entry(header, trackedRow, null, null, keyOf(before, header)));
        } else if (key != null) {
            output.observations().add(header.observation(streamImport.id(), key, null));
        } else {
            String cause = before == null ? "" : ": " + before.rejection();
            reject(
                    event,
                    new RowOutcome.Bad(
                            null, "the delete names no key" + cause, before == null ? List.of() : before.badColumns()));
        }
    }

    void warn(String warning) {
        output.warnings().add(warning);
    }

    /** Writes what the stream has to remember, and returns what is to be staged. */
    StagedOutput write(StateStore state) {
        keyChanges.write(new RowKeyTable(state));
        new MovedRowTable(state).replace(revised, movedRows);
        return output;
    }

    private void accept(DatedEvent event, RowOutcome.Accepted row, @Nullable UUID trackedRow, @Nullable String oldKey) {
        EventHeader header = event.header();
        boolean moves = oldKey != null && !oldKey.equals(row.key());
        // A row that may have moved takes the values that it leaves out from its old key, so it is staged later.
        byte[] partialValues =
                (trackedRow != null || moves) && leavesOut(row.values()) ? codec.encode(row.values()) : null;
        if (partialValues == null) {
            output.add(row, provenance(event));
        } else {
            output.addFaults(row, provenance(event));
        }
        if (trackedRow != null) {
            keyChanges.add(new RowKeyTable.Entry(header, trackedRow, row.key(), partialValues, oldKey));
        } else if (moves && oldKey != null) {
            if (partialValues != null) {
                movedRows.add(new MovedRowTable.MovedRow(header, row.key(), partialValues, oldKey));
            }
            // Where there are message keys, the old one has a delete of its own.
            if (event.messageKey().isEmpty()) {
                output.observations().add(header.asDelete().observation(streamImport.id(), oldKey, null));
            }
        }
    }

    /**
     * A row that fails the filter leaves its key. Several of a database's rows may share a business key, of which the
     * filter picks one, so a tracked row leaves only a key that it has held itself.
     */
    private void filter(DatedEvent event, @Nullable String key, @Nullable UUID trackedRow, @Nullable String oldKey) {
        EventHeader header = event.filteredHeader();
        if (trackedRow != null) {
            // Plain JSON may have a new message key in each record.
            boolean byBusinessKey = streamImport.source().format() != Source.Topics.Format.DEBEZIUM
                    && !keys.isWithin(event.messageKey());
            String ofUnseenRow = byBusinessKey ? key : null;
            keyChanges.add(new RowKeyTable.Entry(header, trackedRow, null, null, ofUnseenRow));
            return;
        }
        if (key != null) {
            output.observations().add(header.observation(streamImport.id(), key, null));
        }
        if (oldKey != null && !oldKey.equals(key) && event.messageKey().isEmpty()) {
            output.observations().add(header.observation(streamImport.id(), oldKey, null));
        }
    }

    /**
     * A row whose message key holds its business key is tracked only while the import has a filter. So a key may be held
     * by a row that is not known, and that is taken to be the key's first row since then. To find it in any order of
     * arrival, all of the key's events are also tracked as those of one row that holds nothing. Only the first of them can
     * then end the key, and does so if it fails.
     */
    private void trackEarlierHolder(DatedEvent event, RowOutcome outcome) {
        String key = outcome.key();
        if (key == null || erased.covers(key, event.time())) {
            return;
        }
        UUID holder = Digests.of(streamImport.id(), "holder of", key);
        keyChanges.touch(holder);
        if (outcome.rejection() == null) {
            String ended = outcome instanceof RowOutcome.Filtered ? key : null;
            keyChanges.add(new RowKeyTable.Entry(event.filteredHeader(), holder, null, null, ended));
        }
    }

    /**
     * Under {@code snapshots: complete}, the key of a rejected snapshot read is marked as kept, or the snapshot would
     * delete it as absent. A record that can't be read may be such a read.
     */
    private void reject(DatedEvent event, RowOutcome outcome) {
        output.add(outcome, provenance(event));
        String key = outcome.key();
        boolean maybeRead = event.source().snapshot() != SourceInfo.Snapshot.NO
                || event.header().kind() == Observation.Kind.ABSENT;
        if (key != null && maybeRead && streamImport.hasCompleteSnapshots()) {
            output.observations()
                    .add(event.header().as(Observation.Kind.KEPT).observation(streamImport.id(), key, null));
        }
    }

    /** The id of the event's source row if its business key {@linkplain EventKeys#needsTracking must be tracked}. */
    private @Nullable UUID trackedRow(DatedEvent event) {
        if (event.messageKey().isEmpty() || !keys.needsTracking(event.messageKey())) {
            return null;
        }
        UUID row = Digests.of(streamImport.id(), event.rowIdentity(event.messageKey()));
        keyChanges.touch(row);
        return row;
    }

    /** The row still leaves its earlier key. The digest is left out, since it was made from the erased key's values. */
    private static EventHeader leavingForErasedKey(EventHeader header) {
        return new EventHeader(
                header.partitionId(),
                header.offset(),
                Observation.Kind.DELETED,
                header.time(),
                header.position(),
                header.lifts(),
                null,
                header.origin());
    }

    private @Nullable String keyOf(@Nullable RowOutcome before, EventHeader header) {
        return before == null || erased.covers(before.key(), header.time()) ? null : before.key();
    }

    /** Whether the row doesn't state a property that its import delivers. */
    private boolean leavesOut(@Nullable String[] values) {
        List<Property> properties = streamImport.entity().properties();
        List<String> omitted = streamImport.definition().omit();
        for (int slot = 0; slot < properties.size(); slot++) {
            if (!ValueText.stated(values[slot])
                    && !omitted.contains(properties.get(slot).name())) {
                return true;
            }
        }
        return false;
    }

    private RowProvenance provenance(DatedEvent event) {
        return new RowProvenance() {

            @Override
            public long time() {
                return event.time();
            }

            @Override
            public String position() {
                return event.received().place().position();
            }

            @Override
            public Observation observation(RowOutcome.Accepted row) {
                return event.header().observation(streamImport.id(), row.key(), codec.encode(row.values()));
            }

            @Override
            public RejectedRow reject(@Nullable String key, String reason) {
                return event.reject(streamImport.id(), key, reason);
            }
        };
    }
}
