package dev.varve.importworker.capture.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.capture.CaptureFixture;
import dev.varve.importworker.capture.state.CapturedTable;
import dev.varve.importworker.capture.state.CapturedTableStore;
import dev.varve.importworker.capture.state.StaleCause;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RereadScheduleTest {
    @AutoClose
    private final CaptureFixture capture = new CaptureFixture();

    private final CapturedTableStore tables = capture.owned.tables();
    private final CapturedTable table = capture.table();
    private final RereadSchedule schedule = new RereadSchedule(tables, name -> false);

    @Test
    void aTableIsDueFromItsFirstLostChangeUntilItIsRead() {
        assertThat(schedule.isDue(table, true)).isFalse();

        tables.markStale(table, StaleCause.STATEMENT, 5);
        tables.markStale(table, StaleCause.CASCADE, 9);
        tables.markStale(table, StaleCause.STATEMENT, 12);
        assertThat(schedule.isDue(table, false)).isTrue();
        assertThat(tables.staleness(table))
                .contains(new CapturedTableStore.Staleness(5, List.of(StaleCause.STATEMENT, StaleCause.CASCADE)));

        tables.markRead(table);
        assertThat(schedule.isDue(table, true)).isFalse();
    }

    @Test
    void theSourceRestsAfterARereadUnlessAUserWaits() {
        tables.markStale(table, StaleCause.CASCADE, 5);
        schedule.restAfter(Duration.ofMinutes(1));

        assertThat(schedule.isDue(table, false)).isFalse();
        assertThat(schedule.isDue(table, true)).isTrue();
    }

    @Test
    void aTableWithCascadesIsDueEveryHour() {
        RereadSchedule withCascades = new RereadSchedule(tables, name -> true);
        tables.markRead(table);
        assertThat(withCascades.isDue(table, false)).isFalse();

        capture.owned
                .handle()
                .execute("UPDATE stg.captured_table SET read_at = now() - interval '61 min' WHERE id = ?", table.id());

        assertThat(withCascades.isDue(table, false)).isTrue();
        assertThat(schedule.isDue(table, false)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"REVISION, DDL", "LISTING, PUBLICATION"})
    void aChangedStampMakesATableDueButItsFirstDoesNot(CapturedTableStore.Stamp stamp, StaleCause cause) {
        tables.updateStamp(table, stamp, "a", 1);
        tables.updateStamp(table, stamp, "a", 2);
        assertThat(schedule.isDue(table, true)).isFalse();

        tables.updateStamp(table, stamp, "", 3);
        assertThat(tables.staleness(table)).contains(new CapturedTableStore.Staleness(3, List.of(cause)));

        tables.markRead(table);
        tables.updateStamp(table, stamp, "", 4);
        assertThat(schedule.isDue(table, true)).isFalse();
    }

    @Test
    void onlyAnUnknownDefinitionTakesATableOutOfTheStream() {
        tables.markStale(table, StaleCause.DDL, 1);
        assertThat(capture.table().isStreamed()).isTrue();

        tables.markStale(table, StaleCause.UNKNOWN_DEFINITION, 2);
        tables.requireSnapshots();
        assertThat(capture.table().isStreamed()).isFalse();
    }
}
