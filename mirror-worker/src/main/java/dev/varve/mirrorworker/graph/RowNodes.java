package dev.varve.mirrorworker.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import dev.varve.fold.schema.Column;
import dev.varve.fold.version.TableRow;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.mirrorworker.row.Row;
import dev.varve.model.DatabaseNames;
import dev.varve.model.value.KeyText;
import dev.varve.model.value.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The nodes that the rows of one table have at one time. What is current follows {@code Views}' {@code _current}. */
final class RowNodes {
    private static final LocalDateTime BEGIN = utc(Times.instant(Times.BEGIN));
    private static final LocalDateTime END = utc(Times.instant(Times.END));
    /** The length of a key's digest. A shorter key is kept as it is, which makes for a smaller and better sorted index. */
    private static final int DIGEST_LENGTH = 64;

    private final MirroredTable table;
    private final GraphLayout layout;
    private final LocalDateTime now;
    private final NodeSet keys;
    private final NodeSet versions;
    private final NodeSet dueMarkers;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final List<List<String>> via;

    RowNodes(MirroredTable table, boolean history, Instant time) {
        this.table = table;
        this.layout = GraphLayout.of(table, history);
        this.now = utc(time);
        this.keys = layout.keys();
        this.versions = layout.versions();
        this.dueMarkers = layout.dueMarkers();
        table.columns().forEach(column -> indexes.put(column.name(), indexes.size()));
        this.via = table.entity().relationships().stream()
                .map(relationship ->
                        relationship.via().stream().map(DatabaseNames::column).toList())
                .toList();
    }

    static LocalDateTime utc(Instant time) {
        return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    }

    MirroredTable table() {
        return table;
    }

    GraphLayout layout() {
        return layout;
    }

    boolean isFor(MirroredTable other, Instant time) {
        return table.equals(other) && now.equals(utc(time));
    }

    /** The properties of each node that a row with these values has. */
    Map<NodeSet, Map<String, Object>> nodes(@Nullable Object[] row) {
        Map<NodeSet, Map<String, Object>> nodes = new HashMap<>();
        if (isUnknownMember(row)) {
            return nodes;
        }
        if (layout.history()) {
            Map<String, Object> version = properties(row);
            // So that one query as of a time also serves the entities without versions.
            version.putIfAbsent(Column.VALID_FROM, BEGIN);
            version.putIfAbsent(Column.VALID_TO, END);
            nodes.put(versions, version);
        }
        if (isCurrent(row)) {
            nodes.put(keys, keyNode(row));
        }
        LocalDateTime due = due(row);
        if (due != null) {
            nodes.put(dueMarkers, dueMarker(row, due));
        }
        return nodes;
    }

    /** What the graph holds of a row: all of it, only its {@linkplain #announced announcement}, or nothing. */
    @Nullable
    Row asStored(Row row) {
        @Nullable Object[] values = table.values(row);
        if (isUnknownMember(values)) {
            return null;
        }
        if (layout.history() || isCurrent(values)) {
            return row;
        }
        LocalDateTime due = due(values);
        return due == null ? null : announced(dueMarker(values, due));
    }

    /** A due marker as a row, so that the comparison sees it too: its keys, and its time as the effective time. */
    Row announced(Map<String, Object> dueMarker) {
        Map<String, Object> renamed = new HashMap<>(dueMarker);
        renamed.put(Column.EFFECTIVE, dueMarker.get(GraphLayout.DUE));
        return table.row(values(renamed));
    }

    /** The values of the row that a node stands for. A node without a surrogate key gets 0, which no row has. */
    @Nullable
    Object[] values(Map<String, Object> node) {
        @Nullable Object[] row = new Object[table.columns().size()];
        Arrays.setAll(row, i -> NodeValues.value(table.columns().get(i), node));
        row[0] = Objects.requireNonNullElse(row[0], 0L);
        return row;
    }

    /** The row's business key, as its nodes hold it. */
    String key(Row row) {
        return key(table.values(row), layout.businessKey());
    }

    int indexOf(String column) {
        return Objects.requireNonNull(indexes.get(column));
    }

    private Map<String, Object> keyNode(@Nullable Object[] row) {
        Map<String, Object> node = properties(row);
        for (int i = 0; i < via.size(); i++) {
            GraphLayout.Reference reference = layout.references().get(i);
            if (!Objects.equals(row[indexOf(reference.column())], TableRow.UNKNOWN)) {
                node.put(reference.parentKey(), key(row, via.get(i)));
            }
        }
        return node;
    }

    private Map<String, Object> dueMarker(@Nullable Object[] row, LocalDateTime due) {
        Map<String, Object> marker =
                new HashMap<>(NodeValues.properties(table.columns().get(0), row[0]));
        table.keyColumns().forEach(key -> marker.putAll(NodeValues.properties(key, row[indexOf(key.name())])));
        marker.put(GraphLayout.DUE, due);
        return marker;
    }

    private Map<String, Object> properties(@Nullable Object[] row) {
        Map<String, Object> node = new HashMap<>();
        for (int i = 0; i < row.length; i++) {
            node.putAll(NodeValues.properties(table.columns().get(i), row[i]));
        }
        node.put(GraphLayout.KEY, key(row, layout.businessKey()));
        return node;
    }

    /** A via property has the type of its parent's key, so child and parent come to the same text. */
    private String key(@Nullable Object[] row, List<String> columns) {
        String key = KeyText.join(columns.stream()
                .map(column -> row[indexOf(column)] instanceof BigDecimal number
                        ? number.toPlainString()
                        : String.valueOf(row[indexOf(column)]))
                .toList());
        return key.length() < DIGEST_LENGTH
                ? key
                : Hashing.sha256().hashString(key, UTF_8).toString();
    }

    private boolean isCurrent(@Nullable Object[] row) {
        return !isDeleted(row) && !now.isBefore(start(row)) && now.isBefore(end(row));
    }

    /** When the row next begins or ceases to be current; null if it never does. */
    private @Nullable LocalDateTime due(@Nullable Object[] row) {
        LocalDateTime start = start(row);
        LocalDateTime end = end(row);
        if (isDeleted(row) || !start.isBefore(end) || !now.isBefore(end)) {
            return null;
        }
        if (now.isBefore(start)) {
            return start;
        }
        return end.equals(END) ? null : end;
    }

    /** A key's first version is valid from 1900, but exists only from its effective time. A fact always exists. */
    private LocalDateTime start(@Nullable Object[] row) {
        LocalDateTime validFrom = time(row, Column.VALID_FROM, BEGIN);
        return table.entity().effective() == null
                ? Comparators.max(validFrom, time(row, Column.EFFECTIVE, BEGIN))
                : validFrom;
    }

    private LocalDateTime end(@Nullable Object[] row) {
        return time(row, Column.VALID_TO, END);
    }

    private LocalDateTime time(@Nullable Object[] row, String column, LocalDateTime otherwise) {
        Integer index = indexes.get(column);
        return index != null && row[index] instanceof LocalDateTime time ? time : otherwise;
    }

    private boolean isDeleted(@Nullable Object[] row) {
        return Objects.equals(row[indexOf(Column.DELETED)], true);
    }

    private static boolean isUnknownMember(@Nullable Object[] row) {
        return Objects.equals(row[0], TableRow.UNKNOWN);
    }
}
