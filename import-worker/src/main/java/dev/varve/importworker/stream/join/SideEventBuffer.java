package dev.varve.importworker.stream.join;

import dev.varve.events.EventRow;
import dev.varve.importworker.stream.event.DatedEvent;
import dev.varve.importworker.stream.join.SourceRowTable.Entry;
import dev.varve.importworker.stream.state.EventHeader;
import dev.varve.model.Mapping;
import dev.varve.model.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gathers one batch's events under the rows of the sides that they belong to. */
final class SideEventBuffer {
    private final List<Side> sides;
    private final List<Mapping.Column> keyColumns;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<Side> truncated = new LinkedHashSet<>();

    SideEventBuffer(List<Side> sides, List<Mapping.Column> keyColumns) {
        this.sides = sides;
        this.keyColumns = keyColumns;
    }

    /** Returns why the event can't be kept, if so. */
    @Nullable
    String add(DatedEvent arrival) {
        List<Entry> found = new ArrayList<>(1);
        EventHeader mark = arrival.header();
        for (Side side : sides) {
            if (!side.topic().equals(arrival.received().partition().topic())) {
                continue;
            }
            byte[] body = mark.states()
                    ? arrival.after().filledFrom(arrival.messageKey()).toBytes()
                    : null;
            if (arrival.truncates()) {
                found.add(new Entry(mark, side.truncates(), side.name(), null, null));
                truncated.add(side);
            } else if (!arrival.messageKey().isEmpty()) {
                UUID heirOf = arrival.oldKey().isEmpty() ? null : side.rowId(identity(side, arrival, arrival.oldKey()));
                found.add(new Entry(
                        mark, side.rowId(identity(side, arrival, arrival.messageKey())), side.name(), heirOf, body));
            } else {
                UUID before = idOf(side, arrival.before());
                UUID row = mark.states() ? idOf(side, arrival.after()) : before;
                if (row == null) {
                    return "the event has no message key, and no value in " + names(side) + " to tell its row by";
                }
                UUID left = row.equals(before) ? null : before;
                found.add(new Entry(mark, row, side.name(), left, body));
                if (left != null) {
                    found.add(new Entry(mark.leaving(), left, side.name(), null, null));
                }
            }
        }
        entries.addAll(found);
        return null;
    }

    void write(SourceRowTable table) {
        table.keep(entries);
        truncated.forEach(side -> table.changeAll(side.name()));
    }

    /** A message key that has all that identifies a row of the side names the same row in every shard. */
    private String identity(Side side, DatedEvent arrival, EventRow key) {
        return identity(side).stream().allMatch(key::has) ? key.identity() : arrival.rowIdentity(key);
    }

    /** Without a message key, a primary row is known by its business key and a partner by its join columns. */
    private List<Mapping.Column> identity(Side side) {
        return side.number() == 0
                ? keyColumns
                : side.conditions().stream().map(Side.Condition::right).toList();
    }

    private @Nullable UUID idOf(Side side, EventRow row) {
        List<@Nullable String> values = identity(side).stream()
                .map(column -> Side.text(row.withPadding(), column))
                .toList();
        return values.contains(null) ? null : side.rowId(Json.write(values));
    }

    private String names(Side side) {
        return String.join(
                " or ",
                identity(side).stream().map(column -> column.names().get(0)).toList());
    }
}
