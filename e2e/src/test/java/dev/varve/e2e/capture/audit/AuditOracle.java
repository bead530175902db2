package dev.varve.e2e.capture.audit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Says from a source's audit table which versions an entity must have. It reads nothing of Varve's but the entity's
 * table, so it also sees what never reached staging.
 */
final class AuditOracle {
    /** A row's values by property. A deleted row has none, and an audited one lacks the columns that it didn't have. */
    record State(boolean deleted, Map<String, String> values) {
        /** Whether the other has the same values in the properties that both have. */
        boolean agreesWith(State other) {
            return deleted == other.deleted
                    && values.keySet().stream()
                            .filter(other.values::containsKey)
                            .allMatch(name -> Objects.equals(values.get(name), other.values.get(name)));
        }

        State without(String property) {
            Map<String, String> others = new TreeMap<>(values);
            others.remove(property);
            return new State(deleted, others);
        }
    }

    /** What one transaction left of one row, and whether the table was captured when it began to write. */
    record Commit(long transaction, boolean captured, State state) {}

    private final AuditedTable table;
    private final Map<Integer, List<Commit>> commits = new TreeMap<>();
    private final Map<Integer, List<State>> versions = new TreeMap<>();

    /** A key once for each transaction that wrote it and then deleted it. */
    private final Multiset<Integer> shortLived = HashMultiset.create();

    AuditOracle(AuditedTable table, Connection source, Connection varve) throws SQLException, IOException {
        this.table = table;
        readAudit(source);
        readVersions(varve);
    }

    int versionsOfBusyRows() {
        return versions.entrySet().stream()
                .filter(key -> key.getKey() <= AuditedTable.BUSY_ROWS)
                .mapToInt(key -> key.getValue().size())
                .sum();
    }

    /** One text for each key whose history is not the source's. */
    List<String> differences() {
        Set<Integer> ids = new TreeSet<>(commits.keySet());
        ids.addAll(versions.keySet());
        List<String> differences = new ArrayList<>();
        for (int id : ids) {
            List<Commit> audited = commits.getOrDefault(id, List.of());
            List<State> stored = withoutRepeatedDeletes(versions.getOrDefault(id, List.of()), shortLived.count(id));
            if (!isHistoryOf(audited, stored, largeProperty())) {
                differences.add(table.entity + " " + id + ": " + describe(expected(states(audited)), stored));
            }
        }
        return differences;
    }

    /**
     * A transaction that writes a deleted key and deletes it again may leave one more deleted version, with the values
     * that it wrote. Up to that many are left out here.
     */
    private static List<State> withoutRepeatedDeletes(List<State> stored, int most) {
        List<State> kept = new ArrayList<>();
        for (int at = 0; at < stored.size(); at++) {
            boolean repeats =
                    stored.get(at).deleted() && (at == 0 || stored.get(at - 1).deleted());
            if (!repeats || at - kept.size() >= most) {
                kept.add(stored.get(at));
            }
        }
        return kept;
    }

    private Optional<String> largeProperty() {
        return table.columns.stream()
                .filter(column -> column.type.loggedOnlyIfChanged())
                .map(column -> column.property)
                .findFirst();
    }

    /**
     * A history may start at any commit before the capture began, or at the first change after. It has all from there.
     *
     * @param large a property that the log leaves out unless it changes. Until a snapshot or a change shows its value,
     *     versions can only hold null, and its first change can't be told from its first value.
     */
    static boolean isHistoryOf(List<Commit> audited, List<State> stored, Optional<String> large) {
        List<State> known =
                large.map(property -> withoutLeadingNulls(stored, property)).orElse(stored);
        int uncaptured = firstCapturedChange(audited);
        for (int start = 0; start <= Math.min(uncaptured, Math.max(audited.size() - 1, 0)); start++) {
            List<State> states = states(audited.subList(start, audited.size()));
            if (agree(expected(states), known)
                    || (large.isPresent() && agree(expected(withoutFirstValue(states, large.get())), known))) {
                return true;
            }
        }
        return false;
    }

    /** A binary log lacks an update that changes nothing, so such a commit doesn't count. */
    private static int firstCapturedChange(List<Commit> audited) {
        int at = 0;
        while (at < audited.size()
                && (!audited.get(at).captured()
                        || (at > 0
                                && audited.get(at)
                                        .state()
                                        .agreesWith(audited.get(at - 1).state())))) {
            at++;
        }
        return at;
    }

    private static List<State> states(List<Commit> commits) {
        return commits.stream().map(Commit::state).toList();
    }

    /** The current version is left as it is, since a snapshot has shown its values. */
    private static List<State> withoutLeadingNulls(List<State> stored, String property) {
        List<State> known = new ArrayList<>(stored);
        for (int at = 0; at < known.size() - 1 && known.get(at).values().get(property) == null; at++) {
            known.set(at, known.get(at).without(property));
        }
        return known;
    }

    /** A value that never changes is left in, since a snapshot has shown it. */
    private static List<State> withoutFirstValue(List<State> states, String property) {
        for (int change = 1; change < states.size(); change++) {
            if (!Objects.equals(
                    states.get(change).values().get(property),
                    states.get(0).values().get(property))) {
                return Stream.concat(
                                states.stream().limit(change).map(state -> state.without(property)),
                                states.stream().skip(change))
                        .toList();
            }
        }
        return states;
    }

    private static boolean agree(List<State> expected, List<State> stored) {
        return expected.size() == stored.size() && agreeingFromTheEnd(expected, stored) == stored.size();
    }

    /** A commit starts a version if it changes something. The delete of an unknown key makes no row. */
    private static List<State> expected(List<State> states) {
        List<State> expected = new ArrayList<>();
        State open = new State(true, Map.of());
        for (State state : states) {
            if (open.agreesWith(state)) {
                // A new column's first value goes into the open version.
                state.values().forEach(open.values()::put);
            } else {
                open = new State(state.deleted(), new TreeMap<>(state.values()));
                expected.add(open);
            }
        }
        return expected;
    }

    private static int agreeingFromTheEnd(List<State> expected, List<State> stored) {
        int count = 0;
        while (count < Math.min(expected.size(), stored.size())
                && expected.get(expected.size() - 1 - count).agreesWith(stored.get(stored.size() - 1 - count))) {
            count++;
        }
        return count;
    }

    private static String describe(List<State> expected, List<State> stored) {
        int agreeing = agreeingFromTheEnd(expected, stored);
        return "the source had %d states and Varve has %d versions. The last %d agree; before them%n  source: %s%n  Varve:  %s"
                .formatted(
                        expected.size(), stored.size(), agreeing, before(expected, agreeing), before(stored, agreeing));
    }

    private static String before(List<State> states, int agreeing) {
        int end = states.size() - agreeing;
        return states.subList(Math.max(0, end - 3), Math.min(end + 1, states.size())).stream()
                .map(state -> state.deleted() ? "deleted" : state.values().toString())
                .collect(joining("\n          "));
    }

    /** A row's lock is held until the commit, so its audit rows are in the order of the commits. */
    private void readAudit(Connection source) throws SQLException, IOException {
        try (Statement statement = source.createStatement();
                ResultSet rows = statement.executeQuery("""
                        SELECT id, txn, deleted, state, min(seq) OVER (PARTITION BY txn) AS first_seq
                        FROM audit WHERE tbl = '%s' ORDER BY seq""".formatted(table.name))) {
            while (rows.next()) {
                Map<String, String> values = new TreeMap<>();
                JsonNode state = Json.MAPPER.readTree(Objects.requireNonNullElse(rows.getString("state"), "{}"));
                for (AuditedTable.Column column : table.columns) {
                    if (state.has(column.property)) {
                        values.put(
                                column.property,
                                column.type.canonical(state.get(column.property).asText(null)));
                    }
                }
                Commit commit = new Commit(
                        rows.getLong("txn"),
                        rows.getLong("first_seq") > table.capturedAfter,
                        new State(rows.getBoolean("deleted"), values));
                List<Commit> ofKey = commits.computeIfAbsent(rows.getInt("id"), id -> new ArrayList<>());
                if (ofKey.removeIf(earlier -> earlier.transaction() == commit.transaction())
                        && commit.state().deleted()) {
                    shortLived.add(rows.getInt("id"));
                }
                ofKey.add(commit);
            }
        }
    }

    private void readVersions(Connection varve) throws SQLException {
        String columns = table.columns.stream()
                .map(column -> column.type.stored(column.property) + " AS " + column.property)
                .collect(joining(", "));
        try (Statement statement = varve.createStatement();
                ResultSet rows = statement.executeQuery("""
                        SELECT id, bg_isdeleted, %s FROM cor.cor_en_%s
                        WHERE %2$s_sk > 0 ORDER BY bg_validfromtimestamp""".formatted(columns, table.entity))) {
            while (rows.next()) {
                Map<String, String> values = new TreeMap<>();
                for (AuditedTable.Column column : table.columns) {
                    values.put(column.property, column.type.canonical(rows.getString(column.property)));
                }
                versions.computeIfAbsent(rows.getInt("id"), id -> new ArrayList<>())
                        .add(new State(rows.getBoolean("bg_isdeleted"), values));
            }
        }
    }
}
