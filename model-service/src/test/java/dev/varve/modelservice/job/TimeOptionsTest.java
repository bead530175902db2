package dev.varve.modelservice.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.model.error.Refusal;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeOptionsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            2014-03-08T172357Z.csv,                 2014-03-08T17:23:57Z
            customers_2026-10-28.csv,               2026-10-28T00:00:00Z
            customers_2026-10-28 (1).csv,           2026-10-28T00:00:00Z
            customers_2026-10-28_v2.csv.gz,         2026-10-28T00:00:00Z
            sp500_20261028.xlsx,                    2026-10-28T00:00:00Z
            export_20261028_0830.csv,               2026-10-28T08:30:00Z
            20261028083015.csv,                     2026-10-28T08:30:15Z
            dump 2026-10-28 08.30.15.csv,           2026-10-28T08:30:15Z
            2026-10-28-08-30-15.csv,                2026-10-28T08:30:15Z
            2026_10_28.csv,                         2026-10-28T00:00:00Z
            2026-10-28T08:30:15.250+02:00.jsonl,    2026-10-28T06:30:15.250Z
            2026-10-28T083015-0500.csv,             2026-10-28T13:30:15Z
            """)
    void aNameGivesItsTime(String file, Instant time) {
        assertThat(TimeOptions.at("name", file)).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            customers.csv,                 no date
            03-04-2026.csv,                no date
            order_120261028999.csv,        no date
            2026-10-28_2026-10-29.csv,     more than one date
            20261028_20261029.csv,         more than one date
            2026-02-30.csv,                is not a time
            """)
    void aNameIsNeverGuessedAt(String file, String why) {
        assertThatThrownBy(() -> TimeOptions.at("name", file))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(file, why);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2026-10-28,                    2026-10-28T00:00:00Z
            2026-10-28 08:00,              2026-10-28T08:00:00Z
            2026-10-28T08:00:00+02:00,     2026-10-28T06:00:00Z
            2026-10-28T08:00:00.5Z,        2026-10-28T08:00:00.500Z
            2026-10-28T08:00:00.123456Z,   2026-10-28T08:00:00.123456Z
            20261028T080000Z,              2026-10-28T08:00:00Z
            """)
    void isoFormsAreRead(String text, Instant time) {
        assertThat(TimeOptions.at(text, "file.csv")).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource({"yesterday, is not a time", "1900-01-01, is not between", "9999-12-31, is not between"})
    void aTimeOutsideHistoryIsRefused(String text, String why) {
        assertThatThrownBy(() -> TimeOptions.at(text, "file.csv")).hasMessageContainingAll("--at", why);
    }
}
