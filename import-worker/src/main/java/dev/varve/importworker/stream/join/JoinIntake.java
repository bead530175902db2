package dev.varve.importworker.stream.join;

import com.google.common.collect.ImmutableList;
import dev.varve.events.EventRow;
import dev.varve.fold.memory.MemoryBudget;
import dev.varve.fold.observation.SnapshotWindow;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.event.StreamImport;
import dev.varve.importworker.stream.intake.BusinessKeys;
import dev.varve.importworker.stream.intake.EventRejects;
import dev.varve.importworker.stream.intake.Intake;
import dev.varve.importworker.stream.intake.StreamWrite;
import dev.varve.importworker.stream.join.SourceRowTable.Link;
import dev.varve.importworker.stream.spelling.SourceSpelling;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.importworker.stream.state.StateAccess;
import dev.varve.importworker.stream.state.StateStore;
import dev.varve.mapping.Mapper;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.mapping.outcome.StagedOutput;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Joins topics over time. Taking events in only keeps them and marks their rows as changed. Settling passes the marks
 * from partners on to the primary rows that they reach, joins those afresh, and stages what differs.
 */
public final class JoinIntake implements Intake {
    private static final int ROWS_A_STEP = 5_000;
    private static final long BYTES_A_STEP = 24 << 20;
    private static final int SPANS_A_STEP = 30_000;

    private final StreamImport streamImport;
    private final Mapper mapper;
    private final BusinessKeys keys;
    private final SourceSpelling spelling;
    private final SpoolFolder spool;

    /** With the collations that were stored when the step began. */
    private List<Side> sides;

    public JoinIntake(StreamImport streamImport, Mapper mapper, SourceSpelling spelling, SpoolFolder spool) {
        this.spool = spool;
        this.streamImport = streamImport;
        this.mapper = mapper;
        this.keys = new BusinessKeys(mapper, streamImport.source());
        this.spelling = spelling;
        this.sides = Side.of(streamImport, spelling);
    }

    @Override
    public StreamWrite take(Iterator<DatedEvent> coming, StateAccess recall, Runnable unanswered)
            throws InterruptedException {
        List<DatedEvent> arrivals = ImmutableList.copyOf(coming);
        StagedOutput output = new StagedOutput();
        Map<EventId, RowOutcome> badKeys = keys.ofMessages(
                arrivals.stream()
                        .filter(arrival -> arrival.error() != null && primary(arrival))
                        .toList(),
                unanswered);
        SideEventBuffer keeper = new SideEventBuffer(sides, mapper.keyColumns());
        for (DatedEvent arrival : arrivals) {
            String error = arrival.error() == null ? keeper.add(arrival) : arrival.error();
            if (error != null) {
                RowOutcome known = badKeys.get(arrival.header().eventId());
                output.rejects()
                        .add(EventRejects.of(streamImport.id(), arrival, known == null ? null : known.key(), error));
            }
        }
        return new StreamWrite(
                memory -> {
                    keeper.write(new SourceRowTable(memory));
                    return output;
                },
                null);
    }

    @Override
    public void deleteAbsent(
            String topic, EventHeader mark, SnapshotWindow snapshot, StateStore memory, StagedOutput output) {
        SourceRowTable table = new SourceRowTable(memory);
        sides.stream().filter(side -> side.topic().equals(topic)).forEach(side -> {
            table.keep(List.of(new SourceRowTable.Entry(
                    mark, side.truncates(), side.name(), null, SnapshotWindow.toBytes(snapshot))));
            table.changeAll(side.name());
        });
    }

    /** The last side comes first, since a side's changes reach only earlier ones. */
    @Override
    public Optional<StreamWrite> settle(StateAccess recall, Runnable unanswered) throws InterruptedException {
        sides = Side.of(streamImport, spelling);
        for (int number = sides.size() - 1; number >= 0; number--) {
            Side side = sides.get(number);
            List<UUID> rows = recall.read(memory -> new SourceRowTable(memory)
                    .changed(side.name(), ROWS_A_STEP, BYTES_A_STEP, RowSpillBuffer.EVENT_BYTES));
            if (!rows.isEmpty()) {
                return Optional.of(settle(side, rows, recall, unanswered));
            }
        }
        return Optional.empty();
    }

    /** Takes fewer of the rows if they don't fit in memory with their partners. */
    private StreamWrite settle(Side side, List<UUID> rows, StateAccess recall, Runnable unanswered)
            throws InterruptedException {
        try (RowSpillBuffer held = new RowSpillBuffer(sides, spool, MemoryBudget.largest(streamImport.describeRow()))) {
            Map<UUID, List<SourceRowState>> histories =
                    recall.read(memory -> SourceRowState.histories(new SourceRowTable(memory), side, rows, held));
            return side.number() == 0 ? join(histories, held, recall, unanswered) : passOn(side, histories);
        } catch (MemoryBudget.Exceeded e) {
            if (rows.size() == 1) {
                throw e;
            }
            return settle(side, MemoryBudget.smallerParts(rows).get(0), recall, unanswered);
        }
    }

    private boolean primary(DatedEvent arrival) {
        return arrival.received().partition().topic().equals(sides.get(0).topic());
    }

    private StreamWrite passOn(Side side, Map<UUID, List<SourceRowState>> histories) {
        Set<Link> links = links(side, histories);
        return new StreamWrite(
                memory -> {
                    SourceRowTable table = new SourceRowTable(memory);
                    table.link(links);
                    table.changeReached(
                            histories.keySet(), sides.get(side.anchor()).name());
                    table.settled(side.name(), histories.keySet());
                    return new StagedOutput();
                },
                null);
    }

    private StreamWrite join(
            Map<UUID, List<SourceRowState>> histories, RowSpillBuffer held, StateAccess recall, Runnable unanswered)
            throws InterruptedException {
        Map<UUID, List<JoinedSpan>> spans = new LinkedHashMap<>();
        histories.forEach((row, history) ->
                spans.put(row, history.stream().map(JoinedSpan::of).toList()));
        for (Side side : sides.subList(1, sides.size())) {
            joinTo(spans, side, recall.read(memory -> partners(new SourceRowTable(memory), side, spans, held)));
        }
        JoinDifference revision = new JoinDifference(streamImport, sides, spans, recall);
        revision.map(mapper, held, unanswered);
        histories.keySet().retainAll(spans.keySet());
        Set<Link> links = links(sides.get(0), histories);
        return new StreamWrite(
                memory -> {
                    SourceRowTable table = new SourceRowTable(memory);
                    table.link(links);
                    if (revision.complete()) {
                        table.settled(sides.get(0).name(), spans.keySet());
                    }
                    if (mapper.hasRespelledIntegers()) {
                        memory.noteRespelledIntegers();
                    }
                    return revision.write(memory);
                },
                revision.failure());
    }

    /** Rows past the bound are left to the next step, since each change of a partner splits all that it reaches. */
    private static void joinTo(Map<UUID, List<JoinedSpan>> spans, Side side, PartnerIndex partners) {
        int count = 0;
        for (var rows = spans.entrySet().iterator(); rows.hasNext(); ) {
            Map.Entry<UUID, List<JoinedSpan>> row = rows.next();
            if (count >= SPANS_A_STEP) {
                rows.remove();
            } else {
                row.setValue(JoinedSpan.join(row.getValue(), side, partners));
                count += row.getValue().size();
            }
        }
    }

    private static PartnerIndex partners(
            SourceRowTable table, Side side, Map<UUID, List<JoinedSpan>> spans, RowSpillBuffer held) {
        Set<UUID> wanted = new HashSet<>();
        spans.values().stream().flatMap(List::stream).filter(JoinedSpan::exists).forEach(span -> {
            UUID link = side.wanted(span.rows());
            if (link != null) {
                wanted.add(link);
            }
        });
        return new PartnerIndex(side, SourceRowState.histories(table, side, table.linked(wanted), held));
    }

    private Set<Link> links(Side side, Map<UUID, List<SourceRowState>> histories) {
        List<Side> dependants = sides.stream()
                .filter(other -> other.number() > 0 && other.anchor() == side.number())
                .toList();
        Set<Link> links = new HashSet<>();
        histories.forEach((id, history) -> history.forEach(state -> {
            EventRow row = state.row();
            if (row == null) {
                return;
            }
            UUID own = side.number() == 0 ? null : side.link(row);
            if (own != null) {
                links.add(new Link(id, own, side.reaches(row)));
            }
            for (Side dependant : dependants) {
                UUID link = dependant.anchorLink(row);
                if (link != null) {
                    links.add(new Link(id, link, null));
                }
            }
        }));
        return links;
    }
}
