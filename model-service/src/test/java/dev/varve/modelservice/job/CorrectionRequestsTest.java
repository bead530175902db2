package dev.varve.modelservice.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.model.Entity;
import dev.varve.model.value.Times;
import dev.varve.protocol.api.Requests;
import dev.varve.protocol.message.Task;
import dev.varve.testing.TestModels;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectionRequestsTest {
    private static final Entity LINE = TestModels.of("""
            entities:
              - title: Line
                properties:
                  - {name: sale, type: integer, key: true}
                  - {name: place, type: integer, key: true}
                  - {name: price, type: decimal}
                  - {name: note}
                  - {name: label, scd: 1}
            """).entities().get(0);
    private static final Instant NOW = Instant.parse("2026-06-01T00:00:00Z");

    @Test
    void valuesAndKeysBecomeCanonicalAndThePeriodEndsNow() {
        var request = new Requests.Correct(
                List.of("007", "1"), Map.of("Price", "1.50"), List.of("note"), "2026-03-01", null, " typo ", false);

        Task.Correct task = CorrectionRequests.task(LINE, request, NOW);

        assertThat(task.key()).isEqualTo("7|1");
        assertThat(task.values()).extracting(Task.Correct.Value::text).containsExactly("1.5", null);
        assertThat(task.to()).isEqualTo(NOW);
        assertThat(task.reason()).isEqualTo("typo");
    }

    @Test
    void aPropertyWithoutHistoryIsCorrectedForAllTime() {
        assertThat(task("label", "x", "1900-01-01", "9999-12-31").to()).isEqualTo(Times.instant(Times.END));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prize | 1  | 2026-03-01 |            | has no property 'prize'. Did you mean
            price | x  | 2026-03-01 |            | Property price: 'x' is not a decimal
            price | '' | 2026-03-01 |            | --unset price gives null
            place | 2  | 2026-03-01 |            | part of the business key
            label | x  | 2026-03-01 | 9999-12-31 | --from 1900-01-01 --to 9999-12-31
            note  | x  | spring     |            | --from: 'spring'
            note  | x  | 1899-01-01 |            | not between 1900-01-01 and 9999-12-31
            note  | x  | 2026-03-01 | 2026-03-01 | --to: the period must end after it starts
            note  | x  | 2026-07-01 |            | give its end with --to
            """)
    void refusesWithThePlaceAndTheRemedy(String property, String value, String from, String to, String message) {
        assertThatThrownBy(() -> task(property, value, from, to)).hasMessageContaining(message);
    }

    private static Task.Correct task(String property, String value, String from, String to) {
        var request = new Requests.Correct(List.of("7", "1"), Map.of(property, value), null, from, to, null, false);
        return CorrectionRequests.task(LINE, request, NOW);
    }
}
