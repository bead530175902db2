package dev.varve.importworker.timejoin;

import com.google.common.collect.ImmutableList;
import dev.varve.core.fold.SnapshotWindow;
import dev.varve.importworker.event.Row;
import dev.varve.importworker.intake.Arrival;
import dev.varve.importworker.intake.BusinessKeys;
import dev.varve.importworker.intake.EventRejects;
import dev.varve.importworker.intake.Feed;
import dev.varve.importworker.intake.Intake;
import dev.varve.importworker.intake.Mapped;
import dev.varve.importworker.intake.Step;
import dev.varve.importworker.mapping.Mapper;
import dev.varve.importworker.spelling.SourceSpelling;
import dev.varve.importworker.spool.SpoolFolder;
import dev.varve.importworker.sql.stream.Mark;
import dev.varve.importworker.sql.stream.Memory;
import dev.varve.importworker.sql.stream.Output;
import dev.varve.importworker.sql.stream.Recall;
import dev.varve.importworker.sql.stream.SourceRowTable;
import dev.varve.importworker.sql.stream.SourceRowTable.Link;
import dev.varve.platform.work.MemoryBudget;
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

    private final Feed feed;
    private final Mapper mapper;
    private final BusinessKeys keys;
    private final SourceSpelling spelling;
    private final SpoolFolder spool;

    /** With the collations that were stored when the step began. */
    private List<Side> sides;

    public JoinIntake(Feed feed, Mapper mapper, SourceSpelling spelling, SpoolFolder spool) {
        this.spool = spool;
        this.feed = feed;
        this.mapper = mapper;
        this.keys = new BusinessKeys(mapper, feed.source());
        this.spelling = spelling;
        this.sides = Side.of(feed, spelling);
    }

    @Override
    public Step take(Iterator<Arrival> coming, Recall recall, Runnable unanswered) throws InterruptedException {
        List<Arrival> arrivals = ImmutableList.copyOf(coming);
        Output output = new Output();
        EventRejects rejects = new EventRejects(
                feed.id(), recall.read(memory -> memory.forgotten(feed.entity().id())), output);
        Map<Mark.Slot, Mapped> badKeys = keys.ofMessages(
                arrivals.stream()
                        .filter(arrival -> arrival.error() != null && primary(arrival))
                        .toList(),
                unanswered);
        Keeper keeper = new Keeper(sides, mapper.keyColumns());
        for (Arrival arrival : arrivals) {
            String error = arrival.error() == null ? keeper.add(arrival) : arrival.error();
            if (error != null) {
                Mapped known = badKeys.get(arrival.mark().slot());
                rejects.add(arrival, known == null ? null : known.key(), error);
            }
        }
        return new Step(
                memory -> {
                    keeper.write(new SourceRowTable(memory));
                    return output;
                },
                null);
    }

    @Override
    public void deleteAbsent(String topic, Mark mark, SnapshotWindow snapshot, Memory memory, Output output) {
        SourceRowTable table = new SourceRowTable(memory);
        sides.stream().filter(side -> side.topic().equals(topic)).forEach(side -> {
            table.keep(List.of(new SourceRowTable.Entry(
                    mark, side.truncates(), side.name(), null, SnapshotWindow.toBytes(snapshot))));
            table.changeAll(side.name());
        });
    }

    /** The last side comes first, since a side's changes reach only earlier ones. */
    @Override
    public Optional<Step> settle(Recall recall, Runnable unanswered) throws InterruptedException {
        sides = Side.of(feed, spelling);
        for (int number = sides.size() - 1; number >= 0; number--) {
            Side side = sides.get(number);
            List<UUID> rows = recall.read(memory ->
                    new SourceRowTable(memory).changed(side.name(), ROWS_A_STEP, BYTES_A_STEP, HeldRows.EVENT_BYTES));
            if (!rows.isEmpty()) {
                return Optional.of(settle(side, rows, recall, unanswered));
            }
        }
        return Optional.empty();
    }

    /** Takes fewer of the rows if they don't fit in memory with their partners. */
    private Step settle(Side side, List<UUID> rows, Recall recall, Runnable unanswered) throws InterruptedException {
        try (HeldRows held = new HeldRows(sides, spool, MemoryBudget.largest(feed.describeRow()))) {
            Map<UUID, List<State>> histories =
                    recall.read(memory -> State.histories(new SourceRowTable(memory), side, rows, held));
            return side.number() == 0 ? join(histories, held, recall, unanswered) : passOn(side, histories);
        } catch (MemoryBudget.Exceeded e) {
            if (rows.size() == 1) {
                throw e;
            }
            return settle(side, MemoryBudget.smallerParts(rows).get(0), recall, unanswered);
        }
    }

    private boolean primary(Arrival arrival) {
        return arrival.delivery().lane().topic().equals(sides.get(0).topic());
    }

    private Step passOn(Side side, Map<UUID, List<State>> histories) {
        Set<Link> links = links(side, histories);
        return new Step(
                memory -> {
                    SourceRowTable table = new SourceRowTable(memory);
                    table.link(links);
                    table.changeReached(
                            histories.keySet(), sides.get(side.anchor()).name());
                    table.settled(side.name(), histories.keySet());
                    return new Output();
                },
                null);
    }

    private Step join(Map<UUID, List<State>> histories, HeldRows held, Recall recall, Runnable unanswered)
            throws InterruptedException {
        Map<UUID, List<Span>> spans = new LinkedHashMap<>();
        histories.forEach(
                (row, history) -> spans.put(row, history.stream().map(Span::of).toList()));
        for (Side side : sides.subList(1, sides.size())) {
            joinTo(spans, side, recall.read(memory -> partners(new SourceRowTable(memory), side, spans, held)));
        }
        Revision revision = new Revision(feed, sides, spans, recall);
        revision.map(mapper, held, unanswered);
        histories.keySet().retainAll(spans.keySet());
        Set<Link> links = links(sides.get(0), histories);
        return new Step(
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
    private static void joinTo(Map<UUID, List<Span>> spans, Side side, Partners partners) {
        int count = 0;
        for (var rows = spans.entrySet().iterator(); rows.hasNext(); ) {
            Map.Entry<UUID, List<Span>> row = rows.next();
            if (count >= SPANS_A_STEP) {
                rows.remove();
            } else {
                row.setValue(Span.join(row.getValue(), side, partners));
                count += row.getValue().size();
            }
        }
    }

    private static Partners partners(SourceRowTable table, Side side, Map<UUID, List<Span>> spans, HeldRows held) {
        Set<UUID> wanted = new HashSet<>();
        spans.values().stream().flatMap(List::stream).filter(Span::exists).forEach(span -> {
            UUID link = side.wanted(span.rows());
            if (link != null) {
                wanted.add(link);
            }
        });
        return new Partners(side, State.histories(table, side, table.linked(wanted), held));
    }

    private Set<Link> links(Side side, Map<UUID, List<State>> histories) {
        List<Side> dependants = sides.stream()
                .filter(other -> other.number() > 0 && other.anchor() == side.number())
                .toList();
        Set<Link> links = new HashSet<>();
        histories.forEach((id, history) -> history.forEach(state -> {
            Row row = state.row();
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
