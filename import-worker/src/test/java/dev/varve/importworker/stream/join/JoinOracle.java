package dev.varve.importworker.stream.join;

import dev.varve.importworker.stream.read.TestStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** Customers joined to addresses and those to regions, by running the join on the tables as they stood each day. */
record JoinOracle(List<Change> changes, int days) {
    /** A null row is a delete. */
    record Change(String table, int id, int day, Map<String, Object> row) {}

    /** In the form of {@link TestStream#history}. */
    List<String> versions(boolean innerAddress, boolean innerRegion) {
        List<String> versions = new ArrayList<>();
        for (int id : ids("customer")) {
            String values = null;
            String open = null;
            for (int day = 1; day <= days; day++) {
                String joined = joined(id, day, innerAddress, innerRegion);
                values = joined == null ? values : joined;
                String state = id + "|" + values + (joined == null ? " deleted" : "");
                if (values != null && !state.equals(open)) {
                    versions.add(open == null ? state : state + " @" + day);
                    open = state;
                }
            }
        }
        return versions;
    }

    private String joined(int id, int day, boolean innerAddress, boolean innerRegion) {
        Map<String, Object> customer = row("customer", id, day);
        if (customer == null) {
            return null;
        }
        Map<String, Object> address =
                partner("address", day, "id", customer.get("address_id"), "id", customer.get("address_id"));
        Map<String, Object> region = address == null
                ? null
                : partner("region", day, "country", address.get("country"), "zone", customer.get("zone"));
        if ((innerAddress && address == null) || (innerRegion && region == null)) {
            return null;
        }
        return customer.get("name") + "|" + (address == null ? null : address.get("city")) + "|"
                + (region == null ? null : region.get("name"));
    }

    private Map<String, Object> partner(
            String table, int day, String first, Object firstValue, String second, Object secondValue) {
        return ids(table).stream()
                .map(id -> row(table, id, Math.max(day, firstDay(table, id))))
                .filter(row -> row != null
                        && Objects.equals(row.get(first), firstValue)
                        && Objects.equals(row.get(second), secondValue))
                .findFirst()
                .orElse(null);
    }

    private int firstDay(String table, int id) {
        int day = 1;
        while (day <= days && row(table, id, day) == null) {
            day++;
        }
        return day;
    }

    private Map<String, Object> row(String table, int id, int day) {
        Map<Integer, Map<String, Object>> rows = new HashMap<>();
        changes.stream()
                .filter(change -> change.table().equals(table) && change.day() <= day)
                .forEach(change -> rows.put(change.id(), change.row()));
        return rows.get(id);
    }

    private TreeSet<Integer> ids(String table) {
        return new TreeSet<>(changes.stream()
                .filter(change -> change.table().equals(table))
                .map(Change::id)
                .toList());
    }
}
