package dev.varve.model.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The canonical text of each type's values. */
class ValueTypeTest {
    @ParameterizedTest
    @CsvSource({
        "INTEGER, 007, 7",
        "INTEGER, 142.0, 142",
        "INTEGER, -0, 0",
        "INTEGER, 1e3, 1000",
        "INTEGER, -9223372036854775808, -9223372036854775808",
        "DECIMAL, 1.50, 1.5",
        "DECIMAL, -0.00, 0",
        "DECIMAL, 1200.0, 1200",
        "BOOLEAN, YES, true",
        "DATE, 2026-10-28T00:00:00, 2026-10-28",
        "DATE, 2026-10-28T00:00:00+02:00, 2026-10-28",
        "TIMESTAMP, 2026-10-28, 2026-10-28 00:00:00",
        "TIMESTAMP, 2026-10-28 08:00, 2026-10-28 08:00:00",
        "TIMESTAMP, 2026-03-01T18:00:00+09:00, 2026-03-01 09:00:00",
        "TIMESTAMP, 2026-03-01 18:00:00+09, 2026-03-01 09:00:00",
        "TIMESTAMP, 2026-03-01 18:00:00 -0530, 2026-03-01 23:30:00",
        "TIMESTAMP, 2026-03-01 18:00:00 UTC, 2026-03-01 18:00:00",
        "TIMESTAMP, 1969-12-31T23:59:59.250000999Z, 1969-12-31 23:59:59.25"
    })
    void aValueHasOneText(ValueType type, String written, String canonical) {
        assertThat(type.canonical(written)).isEqualTo(canonical);
        assertThat(type.canonical(canonical)).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource({
        "INTEGER, 1.5, a decimal property",
        "INTEGER, 9223372036854775808, 64-bit",
        "DECIMAL, NaN, not a decimal",
        "DECIMAL, 1e999999999, limit",
        "BOOLEAN, 2, not a boolean",
        "DATE, 2026-02-30, not a date",
        "DATE, 2026-10-28 08:00:00, time of day",
        "TIMESTAMP, 0000-01-01, years 1 to 9999"
    })
    void aBadValueIsNamed(ValueType type, String written, String complaint) {
        assertThatThrownBy(() -> type.canonical(written)).hasMessageContainingAll(written, complaint);
    }

    @Test
    void textThatPostgresqlCannotStoreIsRefused() {
        assertThat(ValueType.TEXT.canonical(" 😀 ")).isEqualTo(" 😀 ");
        for (String text : List.of("a\0", "a" + (char) 0xD83D, (char) 0xDE00 + "a")) {
            assertThatThrownBy(() -> ValueType.TEXT.canonical(text)).isInstanceOf(BadValue.class);
        }
    }

    @Test
    void thePartsOfAKeyStayApart() {
        for (var parts : List.of(List.of("a|b", "c"), List.of("a", "b|c"), List.of("a\\", "|"), List.of("", ""))) {
            assertThat(KeyText.split(KeyText.join(parts), 2)).isEqualTo(parts);
        }
    }
}
