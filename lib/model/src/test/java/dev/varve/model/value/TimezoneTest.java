package dev.varve.model.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a source's time zone applies to its values. */
class TimezoneTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            winter        | Europe/Oslo      | TIMESTAMP | 2026-01-01 12:00:00     | 2026-01-01 11:00:00
            summer        | Europe/Oslo      | TIMESTAMP | 2026-07-01T12:00:00.25  | 2026-07-01 10:00:00.25
            a bare date   | Europe/Oslo      | TIMESTAMP | 2026-07-01              | 2026-06-30 22:00:00
            repeated hour | Europe/Oslo      | TIMESTAMP | 2026-10-25 02:30        | 2026-10-25 00:30:00
            skipped hour  | Europe/Oslo      | TIMESTAMP | 2026-03-29 02:30        | 2026-03-29 01:30:00
            an offset     | Europe/Oslo      | TIMESTAMP | 2026-07-01 12:00-01:00  | 2026-07-01 13:00:00
            Z             | Europe/Oslo      | TIMESTAMP | 2026-07-01T12:00:00Z    | 2026-07-01 12:00:00
            the word UTC  | Europe/Oslo      | TIMESTAMP | 2026-07-01 12:00:00 utc | 2026-07-01 12:00:00
            always        | Europe/Oslo      | TIMESTAMP | 0001-01-01              | 0001-01-01 00:00:00
            never         | America/New_York | TIMESTAMP | 9999-12-31 23:59:59     | 9999-12-31 23:59:59
            a date        | Europe/Oslo      | DATE      | 2026-07-01 00:00        | 2026-07-01
            """)
    void onlyATimestampWithoutAnOffsetIsInTheZone(
            String kind, ZoneId zone, ValueType type, String written, String expected) {
        assertThat(type.canonical(written, zone)).as(kind).isEqualTo(expected);
    }
}
