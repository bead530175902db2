package dev.varve.importworker.capture.snapshot;

import static dev.varve.importworker.capture.CaptureFixture.change;
import static dev.varve.importworker.capture.CaptureFixture.read;
import static dev.varve.importworker.capture.CaptureFixture.withoutKey;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.varve.importworker.capture.CaptureFixture;
import dev.varve.importworker.capture.engine.ChangeRecords;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableSnapshotTest {
    private static final long INSTANT = 1_000_000;
    private static final int KEYS = 40;

    @AutoClose
    private final CaptureFixture capture = new CaptureFixture();

    /** The snapshot's events, whether it sends them itself or returns them. */
    private final List<SourceRecord> written = new ArrayList<>();

    /** A key's row is written at most once, and then as it was at the snapshot's instant, whatever the query saw. */
    @ParameterizedTest
    @CsvSource({"1, true", "7, true", "4096, true", "1, false", "7, false", "4096, false"})
    void writesRowsAsTheyWereAtItsInstant(int batchSize, boolean logHasWholeRows) {
        Random random = new Random(batchSize);
        Map<Integer, String> atInstant = new TreeMap<>();
        IntStream.range(0, KEYS).filter(id -> id % 5 > 0).forEach(id -> atInstant.put(id, "first"));
        Map<Integer, String> table = new TreeMap<>(atInstant);
        List<SourceRecord> early = new ArrayList<>(changeRandomly(table, random));
        List<SourceRecord> reads = table.entrySet().stream()
                .map(row -> read(row.getKey(), row.getValue()))
                .toList();
        early.addAll(changeRandomly(table, random));
        Iterator<List<SourceRecord>> late =
                Lists.partition(changeRandomly(table, random), batchSize).iterator();

        TableSnapshot snapshot = snapshot(logHasWholeRows);
        Lists.partition(early, batchSize).forEach(snapshot::noteChanges);
        snapshot.passQueryStart();
        for (List<SourceRecord> batch : Lists.partition(reads, batchSize)) {
            if (late.hasNext()) {
                snapshot.noteChanges(late.next());
            }
            written.addAll(snapshot.sendChangedRows(batch));
        }

        if (!logHasWholeRows) {
            early.forEach(change -> atInstant.remove(((Struct) change.key()).getInt32("id")));
        }
        assertThat(written.stream().map(CaptureFixture::describe))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        atInstant.keySet().stream().map(id -> id + " first").toList());
        assertThat(written).allMatch(event -> ChangeRecords.time(event) == INSTANT);
    }

    /** The caller stores the keys of the returned rows as living, which would undo the log's delete. */
    @Test
    void sendsTheRowOfAKeyThatWasDeletedLaterButDoesNotReturnIt() {
        TableSnapshot snapshot = snapshot(false);
        snapshot.passQueryStart();
        snapshot.noteChanges(List.of(change(1, "Oslo", null, INSTANT + 1)));

        assertThat(snapshot.sendChangedRows(List.of(read(1, "Oslo"), read(2, "Rome"))))
                .map(CaptureFixture::describe)
                .containsExactly("2 Rome");
        assertThat(written).map(CaptureFixture::describe).containsExactly("1 Oslo");
    }

    /** Its transaction took its time before the snapshot did, so the snapshot's row would count as the later one. */
    @Test
    void leavesAKeyToALateChangeThatIsDatedBeforeTheSnapshot() {
        TableSnapshot snapshot = snapshot(true);
        snapshot.passQueryStart();
        snapshot.noteChanges(List.of(change(1, "Oslo", "Rome", INSTANT - 1)));

        assertThat(snapshot.sendChangedRows(List.of(read(1, "Oslo")))).isEmpty();
        assertThat(written).isEmpty();
    }

    @Test
    void knowsARowWithoutAKeyByItsOldAndItsNewValues() {
        TableSnapshot snapshot = snapshot(false);
        snapshot.noteChanges(List.of(withoutKey(change(1, "Oslo", "Rome", INSTANT + 1))));
        snapshot.passQueryStart();

        written.addAll(snapshot.sendChangedRows(List.of(withoutKey(read(1, "Rome")), withoutKey(read(1, "Graz")))));

        assertThat(written).map(CaptureFixture::describe).containsExactly("1 Oslo", "1 Graz");
    }

    @Test
    void placesItsDeletesBeforeItsRows() {
        SnapshotEvents events = snapshot(true).events();
        SourceRecord read = read(1, "Oslo");
        Struct delete = events.delete((Struct) read.key()).getStruct("source");
        Struct row = ChangeRecords.origin(events.row(read, ChangeRecords.after(read)));

        assertThat(delete.getInt32("row")).isLessThan(row.getInt32("row"));
        assertThat(row.schema().fields())
                .map(field -> field.name() + " " + field.schema().type())
                .containsExactly(
                        "connector STRING",
                        "table STRING",
                        "snapshot STRING",
                        "ts_ms INT64",
                        "ts_us INT64",
                        "pos INT64",
                        "row INT32");
    }

    private TableSnapshot snapshot(boolean logHasWholeRows) {
        return new TableSnapshot(
                capture.table(),
                new SnapshotEvents("t", INSTANT, step -> ImmutableMap.of("connector", "mysql", "pos", 3L, "row", step)),
                logHasWholeRows,
                new ChangedKeyTable(capture.owned.handle()),
                written::add);
    }

    private static List<SourceRecord> changeRandomly(Map<Integer, String> table, Random random) {
        List<SourceRecord> changes = new ArrayList<>();
        for (int i = 0; i < 15; i++) {
            int id = random.nextInt(KEYS);
            String after = table.containsKey(id) && random.nextInt(3) == 0 ? null : "city " + random.nextInt();
            changes.add(change(id, after == null ? table.remove(id) : table.put(id, after), after, INSTANT + 1));
        }
        return changes;
    }
}
