package dev.varve.importworker.capture.topic;

import static dev.varve.importworker.capture.CaptureFixture.change;
import static dev.varve.importworker.capture.CaptureFixture.read;
import static dev.varve.importworker.capture.CaptureFixture.truncate;
import static dev.varve.importworker.capture.CaptureFixture.withoutKey;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.importworker.capture.CaptureFixture;
import dev.varve.importworker.capture.engine.ConnectJson;
import dev.varve.importworker.capture.state.CapturedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LivingKeyChangesTest {
    @AutoClose
    private final CaptureFixture capture = new CaptureFixture();

    private final CapturedTable table = capture.table();

    @ParameterizedTest
    @CsvSource({"1, true", "7, true", "5000, true", "1, false", "7, false", "5000, false"})
    void theLivingKeysAreThoseOfTheSourcesRows(int batchSize, boolean keyed) {
        Random random = new Random(batchSize);
        Map<Integer, String> rows = new TreeMap<>();
        List<SourceRecord> changes = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            if (i == 60) {
                rows.clear();
                changes.add(truncate());
            }
            int id = random.nextInt(30);
            String after = rows.containsKey(id) && random.nextBoolean() ? null : "c" + random.nextInt(3);
            SourceRecord change = change(id, after == null ? rows.remove(id) : rows.put(id, after), after, i);
            changes.add(keyed ? change : withoutKey(change));
        }

        Lists.partition(changes, batchSize).forEach(batch -> save(table, false, batch));

        String payload = keyed ? "{\"id\":%d}" : "{\"id\":%d,\"city\":\"%s\"}";
        assertThat(vanished(table.withNextSnapshot(), batchSize))
                .containsExactlyInAnyOrderElementsOf(rows.entrySet().stream()
                        .map(row -> payload.formatted(row.getKey(), row.getValue()))
                        .toList());
    }

    @Test
    void aKeyHasVanishedIfNeitherTheSnapshotNorTheLogShowedItMeanwhile() {
        save(table, false, List.of(read(1, "a"), read(2, "a"), read(3, "a"), read(4, "a")));
        CapturedTable next = table.withNextSnapshot();

        save(next, true, List.of(read(1, "a"), change(2, "a", "b", 1), change(3, "a", null, 2)));

        assertThat(vanished(next, LivingKeyStore.PAGE_SIZE)).containsExactly("{\"id\":4}");
    }

    /** Key 2 went to another value in the log, and back by a cascade that the log lacks. */
    @Test
    void aRowsDigestHoldsOnlyUntilItsNextUpdate() {
        LivingKeyStore keys = store(LivingKeyStore.PAGE_SIZE);
        Map<String, UUID> digests = Map.of("{\"id\":1}", new UUID(0, 1), "{\"id\":2}", new UUID(0, 2));
        save(table, true, List.of(read(1, "a"), read(2, "a")));
        keys.saveRowDigests(table, digests);

        save(table, true, List.of(change(2, "a", "b", 1)));

        assertThat(keys.keepUnchanged(table.withNextSnapshot(), digests)).containsExactly("{\"id\":1}");
    }

    private void save(CapturedTable target, boolean addsUpdated, List<SourceRecord> batch) {
        LivingKeyChanges changes = new LivingKeyChanges(new ConnectJson(), target, addsUpdated);
        batch.forEach(changes::note);
        changes.save(store(LivingKeyStore.PAGE_SIZE));
    }

    private List<String> vanished(CapturedTable snapshot, int pageSize) {
        LivingKeyStore keys = store(pageSize);
        return Stream.iterate(
                        keys.vanished(snapshot, List.of()),
                        page -> !page.isEmpty(),
                        page -> keys.vanished(snapshot, page))
                .flatMap(List::stream)
                .map(LivingKeyStore.Key::payload)
                .toList();
    }

    private LivingKeyStore store(int pageSize) {
        return new LivingKeyStore(capture.owned.handle(), pageSize);
    }
}
