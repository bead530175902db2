package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.importworker.stream.state.EventId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tells which rows of a side had a link at each time, and so were the partners of the rows that ask for it. */
final class PartnerIndex {
    /**
     * The rows that have a link from some time on.
     *
     * @param cause the event with which that began
     * @param row null unless there is exactly one
     */
    record Match(EventId cause, int count, @Nullable EventRow row) {}

    /**
     * A row takes the link, changes while it has it, or gives it up.
     *
     * @param row null if it gives the link up
     * @param firstKnown whether this is the row's first state of all
     */
    private record Move(
            SourceRowState state, UUID rowId, @Nullable EventRow row, boolean firstKnown) {}

    private static final Comparator<Move> ORDER =
            Comparator.<Move>comparingLong(move -> move.state().time()).thenComparing(Move::rowId);

    private final Map<UUID, List<Move>> moves = new HashMap<>();
    private final Map<UUID, NavigableMap<Long, Match>> matches = new HashMap<>();

    PartnerIndex(JoinSide side, Map<UUID, List<SourceRowState>> histories) {
        histories.forEach((rowId, history) -> {
            UUID held = null;
            for (int i = 0; i < history.size(); i++) {
                SourceRowState state = history.get(i);
                UUID link = state.row() == null ? null : side.link(state.row());
                if (held != null && !held.equals(link)) {
                    add(held, new Move(state, rowId, null, false));
                }
                if (link != null) {
                    add(link, new Move(state, rowId, state.row(), i == 0));
                }
                held = link;
            }
        });
    }

    /** The link's matches, by the time from which each holds. */
    NavigableMap<Long, Match> of(UUID link) {
        return matches.computeIfAbsent(link, unused -> matches(moves.getOrDefault(link, new ArrayList<>())));
    }

    private void add(UUID link, Move move) {
        moves.computeIfAbsent(link, unused -> new ArrayList<>(2)).add(move);
    }

    /**
     * A link's first match holds from the beginning of time, if it is all that is known of its rows: a partner that is
     * merely seen later was there all along. A row that came to the link from another has it only from then on.
     */
    private static NavigableMap<Long, Match> matches(List<Move> moves) {
        moves.sort(ORDER);
        NavigableMap<Long, Match> matches = new TreeMap<>();
        Map<UUID, EventRow> holders = new HashMap<>();
        boolean firstKnown = true;
        for (Move move : moves) {
            if (move.row() == null) {
                holders.remove(move.rowId());
            } else {
                holders.put(move.rowId(), move.row());
            }
            long time = move.state().time();
            if (time == moves.get(0).state().time()) {
                firstKnown &= move.firstKnown();
            }
            EventRow only = holders.size() == 1 ? holders.values().iterator().next() : null;
            matches.put(time, new Match(move.state().cause(), holders.size(), only));
        }
        if (firstKnown && !matches.isEmpty()) {
            matches.put(Long.MIN_VALUE, matches.pollFirstEntry().getValue());
        }
        return matches;
    }
}
