package dev.varve.importworker.stream.event;

import dev.varve.events.Event;
import dev.varve.events.EventDecoder;
import dev.varve.events.EventRow;
import dev.varve.events.EventRows;
import dev.varve.events.RawRecord;
import dev.varve.events.SourceInfo;
import dev.varve.fold.observation.Observation.Kind;
import dev.varve.fold.observation.Origin;
import dev.varve.importworker.model.Secrets;
import dev.varve.importworker.stream.registry.SchemaRegistry;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.RowTimes;
import dev.varve.model.ColumnUse;
import dev.varve.model.Import;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes and dates an import's records. One instance serves one thread. */
public final class DatedEventReader {
    private final Source.Topics source;
    private final EventDecoder decoder;
    private final SourceSpelling spelling;
    private final Mapping.@Nullable Column timeColumn;
    private final String timeTopic;
    private final boolean othersConnector;

    /** Of the join that has the time column; null for the primary source entity. */
    private final @Nullable String timeAlias;

    public DatedEventReader(StreamImport streamImport, Secrets secrets, SourceSpelling spelling) {
        this.spelling = spelling;
        source = streamImport.source();
        decoder = new EventDecoder(source, SchemaRegistry.of(source, secrets));
        Mapping.Column time = streamImport.definition().time();
        timeColumn = time == null ? null : time.orElse(streamImport.definition().formerNames(ColumnUse.TIME));
        int side =
                timeColumn == null ? 0 : streamImport.sideOf(timeColumn.names().get(0));
        List<Import.Join> joins = streamImport.definition().joins();
        othersConnector = streamImport.readsOthersConnector();
        timeTopic = streamImport.topics().get(side);
        timeAlias = side == 0 ? null : joins.get(side - 1).alias();
    }

    /** Without the records that are no rows. Each is decoded when it is asked for. */
    public Stream<DatedEvent> of(List<ReceivedRecord> deliveries) {
        return deliveries.stream().map(this::arrival).filter(Objects::nonNull).map(spelling.forBatch());
    }

    private @Nullable DatedEvent arrival(ReceivedRecord delivery) {
        EventDecoder.Decoded decoded = decoder.read(delivery.record());
        Event event = decoded.event();
        SourceInfo info = decoded.source();
        if (event instanceof Event.Change change) {
            return change(delivery, change, info);
        }
        if (event instanceof Event.Tombstone tombstone) {
            return new DatedEvent(
                    delivery,
                    event,
                    info,
                    mark(delivery, Kind.TOMBSTONE, tombstone.micros(), null, false, null, null),
                    null);
        }
        if (event instanceof Event.Truncate truncate) {
            long time = sourceTime(truncate.micros(), info);
            Origin origin = datedByColumn(delivery) ? Origins.ofAllRows(time, truncate.position()) : null;
            return new DatedEvent(
                    delivery,
                    event,
                    info,
                    mark(delivery, Kind.DELETED, time, truncate.position(), true, null, origin),
                    null);
        }
        return event instanceof Event.Bad bad ? unreadable(delivery, bad, info) : null;
    }

    /** An event that was dated before. */
    public DatedEvent of(ReceivedRecord delivery, EventHeader mark) {
        EventDecoder.Decoded decoded = decoder.read(delivery.record());
        return spelling.forBatch().apply(new DatedEvent(delivery, decoded.event(), decoded.source(), mark, null));
    }

    private DatedEvent change(ReceivedRecord delivery, Event.Change change, SourceInfo info) {
        boolean deletes = change.op() == Event.Op.DELETE;
        long loggedAt = sourceTime(change.micros(), info);
        long time = loggedAt;
        String error = null;
        Origin origin = null;
        if (timeColumn != null && datedByColumn(delivery)) {
            if (!deletes) {
                RowErrors errors = new RowErrors();
                time = timeOf(change.after(), timeColumn, errors, time);
                error = errors.byRow().get(0);
            }
            origin = change.sourceClock() ? Origins.of(change, loggedAt, time, dateBefore(change, timeColumn)) : null;
        }
        boolean lifts = change.sourceClock() && timeColumn == null;
        Kind kind = deletes ? Kind.DELETED : Kind.STATED;
        return new DatedEvent(
                delivery,
                change,
                info,
                mark(delivery, kind, time, change.position(), lifts, change.digest(), origin),
                error);
    }

    private boolean datedByColumn(ReceivedRecord delivery) {
        return timeColumn != null && delivery.partition().topic().equals(timeTopic);
    }

    /** A capture has given each commit a time of its own already. */
    private long sourceTime(long micros, SourceInfo info) {
        return othersConnector ? info.apartFromOtherCommits(micros) : micros;
    }

    /** The date that the event's row had, where no message key tells the row. */
    private @Nullable Long dateBefore(Event.Change change, Mapping.Column column) {
        if (!change.messageKey().isEmpty() || change.before().isEmpty()) {
            return null;
        }
        RowErrors errors = new RowErrors();
        long date = timeOf(change.before(), column, errors, 0);
        return errors.has(0) ? null : date;
    }

    private long timeOf(EventRow own, Mapping.Column column, RowErrors errors, long otherwise) {
        EventRow row = timeAlias == null ? own : EventRow.EMPTY.joined(timeAlias, own);
        return Objects.requireNonNullElse(
                RowTimes.EVENTS.read(new EventRows(List.of(row), source), column, errors)[0], otherwise);
    }

    /** Its message key may still be readable, by which an erasure finds the reject. */
    private DatedEvent unreadable(ReceivedRecord delivery, Event.Bad bad, SourceInfo info) {
        RawRecord record = delivery.record();
        Event keyAlone = decoder.decode(new RawRecord(record.key(), null, Map.of(), record.timestamp()));
        long time = TimeUnit.MILLISECONDS.toMicros(record.timestamp());
        return new DatedEvent(
                delivery, keyAlone, info, mark(delivery, Kind.ABSENT, time, null, false, null, null), bad.reason());
    }

    private static EventHeader mark(
            ReceivedRecord delivery,
            Kind kind,
            long time,
            byte @Nullable [] position,
            boolean lifts,
            @Nullable UUID digest,
            @Nullable Origin origin) {
        return new EventHeader(
                delivery.partition().id(), delivery.offset(), kind, time, position, lifts, digest, origin);
    }
}
