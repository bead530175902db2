package dev.varve.importworker.stream.join;

import com.google.common.collect.Lists;
import dev.varve.events.EventRow;
import dev.varve.importworker.stream.state.EventId;
import dev.varve.mapping.outcome.RowOutcome;
import dev.varve.model.value.BadValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A primary row with its partners, for a stretch of time in which none of them changes. It lasts until the next span.
 *
 * @param cause the event that begins it, on whichever side
 * @param primaryEvent the primary row's last event
 * @param rows one for each side that is joined so far, and null for a missing partner. Empty if the primary row is
 *     deleted, or an inner join leaves it out.
 * @param multiplied the first side that has several partners for the row
 * @param partnerless the first side that has none
 */
record JoinedSpan(
        long time,
        EventId cause,
        EventId primaryEvent,
        List<@Nullable EventRow> rows,
        @Nullable JoinSide multiplied,
        @Nullable JoinSide partnerless) {
    static JoinedSpan of(SourceRowState state) {
        List<@Nullable EventRow> rows = state.row() == null ? List.of() : List.of(state.row());
        return new JoinedSpan(state.time(), state.cause(), state.cause(), rows, null, null);
    }

    /** Joins one more side to a row's spans, and splits each where its partner changes. */
    static List<JoinedSpan> join(List<JoinedSpan> spans, JoinSide side, PartnerIndex partners) {
        List<JoinedSpan> joined = new ArrayList<>(spans.size());
        for (int i = 0; i < spans.size(); i++) {
            JoinedSpan span = spans.get(i);
            UUID link = span.exists() ? side.partnerLink(span.rows()) : null;
            if (link == null) {
                joined.add(span.exists() ? span.with(side, span.time(), span.cause(), null) : span);
                continue;
            }
            NavigableMap<Long, PartnerIndex.Match> matches = partners.of(link);
            Map.Entry<Long, PartnerIndex.Match> first = matches.floorEntry(span.time());
            joined.add(span.with(side, span.time(), span.cause(), first == null ? null : first.getValue()));
            long end = i + 1 < spans.size() ? spans.get(i + 1).time() : Long.MAX_VALUE;
            matches.subMap(span.time(), false, end, false)
                    .forEach((time, match) -> joined.add(span.with(side, time, match.cause(), match)));
        }
        // One event can stage only one observation of a key. A truncate that counts at two times for two partners would
        // cause two spans, so only the later one is kept.
        Set<EventId> causes = new HashSet<>();
        return Lists.reverse(Lists.reverse(joined).stream()
                .filter(span -> causes.add(span.cause()))
                .toList());
    }

    boolean exists() {
        return !rows.isEmpty();
    }

    /** The joined row, in which a partner's columns are called {@code alias.column}. */
    EventRow row(List<JoinSide> sides) {
        EventRow row = Objects.requireNonNull(rows.get(0));
        for (int side = 1; side < rows.size(); side++) {
            row = row.joined(sides.get(side).alias(), rows.get(side));
        }
        return row;
    }

    /** What becomes of the span, given what the mapping made of its row. Several partners make it bad, unless it fails the filter whichever of them it takes. */
    RowOutcome outcome(RowOutcome mapped) {
        JoinSide side = multiplied;
        if (side == null || (mapped instanceof RowOutcome.Filtered && !side.bearsOnFilter())) {
            return mapped;
        }
        String key = mapped.key() == null ? "this row" : "the key " + BadValue.quote(mapped.key());
        return mapped.withDefect("the join " + side.alias() + " finds several rows for " + key
                + "; join on columns that are unique in " + side.alias());
    }

    private JoinedSpan with(JoinSide side, long from, EventId by, PartnerIndex.@Nullable Match match) {
        int count = match == null ? 0 : match.count();
        boolean lacks = count == 0 && multiplied == null;
        List<@Nullable EventRow> more = new ArrayList<>(rows);
        more.add(match == null ? null : match.row());
        return new JoinedSpan(
                from,
                by,
                primaryEvent,
                lacks && side.inner() ? List.of() : more,
                multiplied == null && count > 1 ? side : multiplied,
                partnerless == null && lacks ? side : partnerless);
    }
}
