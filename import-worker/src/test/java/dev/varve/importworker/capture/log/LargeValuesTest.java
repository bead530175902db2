package dev.varve.importworker.capture.log;

import static dev.varve.importworker.capture.CaptureFixture.change;
import static dev.varve.importworker.capture.CaptureFixture.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.importworker.capture.CaptureFixture;
import dev.varve.importworker.capture.engine.ChangeRecords;
import dev.varve.importworker.capture.state.CapturedTable;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeValuesTest {
    private static final String UNSTATED = "__debezium_unavailable_value";

    @AutoClose
    private final CaptureFixture capture = new CaptureFixture();

    private final CapturedTable table = capture.table().withNextSnapshot();
    private final LargeValues values = new LargeValues(capture.owned);

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 4096})
    void completesAKeysFirstChangeUnlessTheValueWasOverwrittenBeforeTheQuery(int batchSize) {
        List<SourceRecord> changes = List.of(
                change(1, "", UNSTATED, 10),
                change(1, "", UNSTATED, 11),
                change(2, "", UNSTATED, 12),
                change(2, "", "new", 13),
                change(3, "", "new", 14),
                change(3, "", UNSTATED, 15));
        Lists.partition(changes, batchSize).forEach(batch -> values.note(table, batch, false));

        assertThat(values.complete(table, List.of(read(1, "old"), read(2, "new"), read(3, "new"), read(4, "old"))))
                .map(change -> CaptureFixture.describe(change) + " at " + ChangeRecords.time(change))
                .containsExactly("1 old at 10");
    }

    @Test
    void aValueThatIsOverwrittenAfterTheQueryBeganIsShownByThatSnapshotAlone() {
        values.note(table, List.of(change(1, "", UNSTATED, 10)), false);
        values.note(table, List.of(change(1, "", "new", 11)), true);

        assertThat(values.complete(table, List.of(read(1, "old"))))
                .map(CaptureFixture::describe)
                .containsExactly("1 old");
        assertThat(values.complete(table.withNextSnapshot(), List.of(read(1, "new"))))
                .isEmpty();
    }
}
