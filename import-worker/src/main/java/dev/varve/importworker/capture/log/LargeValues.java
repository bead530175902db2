package dev.varve.importworker.capture.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.events.cell.UnavailableValue;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.log.UnstatedValueTable.Unstated;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.OwnedCaptureStore;
import dev.varve.model.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Fills in the large values that changes before a snapshot lack. PostgreSQL's log leaves out a large (TOAST) value that
 * an update didn't touch. Imports then take the value from the key's previous event, but before the snapshot there is
 * none. So when the snapshot reads such a row, the key's first change is sent again, with the snapshot's value for each
 * column that no change has stated since.
 */
public final class LargeValues {
    private static final Unstated NONE = new Unstated(List.of(), null, null);

    private final ConnectJson json = new ConnectJson();
    private final UnstatedValueTable stored;

    public LargeValues(OwnedCaptureStore owned) {
        this.stored = new UnstatedValueTable(owned.handle());
    }

    /**
     * Takes the changes of a table whose snapshot is due or running.
     *
     * @param afterQueryStart whether they came after the snapshot's query began, so that its rows don't show them
     */
    void note(CapturedTable table, List<SourceRecord> changes, boolean afterQueryStart) {
        List<SourceRecord> keyed = keyed(changes);
        Map<String, Unstated> known =
                stored.find(table, keyed.stream().map(this::keyOf).toList());
        for (SourceRecord change : keyed) {
            List<String> columns = unstatedColumns(change);
            Unstated earlier = known.get(keyOf(change));
            if (earlier == null) {
                known.put(
                        keyOf(change),
                        columns.isEmpty()
                                ? NONE
                                : new Unstated(columns, json.message(change.valueSchema(), change.value()), null));
            } else if (earlier.onlyIn() == null && !columns.containsAll(earlier.columns())) {
                known.put(
                        keyOf(change),
                        afterQueryStart ? onlyInPresentSnapshot(earlier, table) : narrowed(earlier, columns));
            }
        }
        stored.save(table, known);
    }

    /** Takes a snapshot's rows, and returns the earlier changes that they complete, to be sent again. */
    public List<SourceRecord> complete(CapturedTable table, List<SourceRecord> reads) {
        if (!stored.any(table)) {
            return List.of();
        }
        List<SourceRecord> keyed = keyed(reads);
        Map<String, Unstated> known =
                stored.find(table, keyed.stream().map(this::keyOf).toList());
        List<SourceRecord> completed = new ArrayList<>();
        for (SourceRecord read : keyed) {
            Unstated unstated = known.getOrDefault(keyOf(read), NONE);
            byte[] event = unstated.event();
            if (event != null && Objects.requireNonNullElse(unstated.onlyIn(), table.snapshot()) == table.snapshot()) {
                SourceRecord change = json.read(json.key(read.key()), event);
                copy(unstated.columns(), read, change);
                completed.add(change);
            }
        }
        return completed;
    }

    /** Call it when the table's snapshot is done, or when part of the log is lost and what was noted may be untrue. */
    public void forget(CapturedTable table) {
        stored.clear(table);
    }

    private static Unstated onlyInPresentSnapshot(Unstated earlier, CapturedTable table) {
        return new Unstated(earlier.columns(), earlier.event(), table.snapshot());
    }

    private static Unstated narrowed(Unstated earlier, List<String> columns) {
        List<String> left = earlier.columns().stream().filter(columns::contains).toList();
        return left.isEmpty() ? NONE : new Unstated(left, earlier.event(), null);
    }

    private static void copy(List<String> columns, SourceRecord read, SourceRecord change) {
        Struct from = Objects.requireNonNull(ChangeRecords.after(read));
        Struct to = Objects.requireNonNull(ChangeRecords.after(change));
        for (String column : columns) {
            Field field = from.schema().field(column);
            // DDL may have come between the two.
            if (field != null
                    && field.schema().type()
                            == to.schema().field(column).schema().type()) {
                to.put(column, from.getWithoutDefault(column));
            }
        }
    }

    private List<String> unstatedColumns(SourceRecord change) {
        List<String> unstated = new ArrayList<>();
        Struct after = ChangeRecords.after(change);
        if (after != null) {
            Json.read(json.payload(after), JsonNode.class).forEachEntry((column, value) -> {
                if (UnavailableValue.is(value)) {
                    unstated.add(column);
                }
            });
        }
        return unstated;
    }

    /** A table without a key has REPLICA IDENTITY FULL, so its changes are whole. */
    private static List<SourceRecord> keyed(List<SourceRecord> events) {
        return events.stream().filter(event -> event.key() != null).toList();
    }

    private String keyOf(SourceRecord event) {
        return json.payload((Struct) event.key());
    }
}
