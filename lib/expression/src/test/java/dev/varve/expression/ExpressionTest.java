package dev.varve.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What pandas can't vouch for: exact numbers, text read as a number, and the errors of single rows. */
class ExpressionTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', nullValues = "null", textBlock = """
            `a` * 3 => 1.1 => 3.3
            `a` - 0.9 => 1 => 0.1
            `a` * 2 => 9223372036854775807 => 18446744073709551614
            `a`.astype('int') + 1 => 9223372036854775807 => 9223372036854775808
            -`a` => -9223372036854775808 => 9223372036854775808
            `a` // -1 => -9223372036854775808 => 9223372036854775808
            `a` % 7 => -100000000000000000000 => 5
            `a` * 1 => 98765432109876543210.50 => 98765432109876543210.5
            `a` / 3 => 2 => 0.6666666666666667
            `a` * -1 => 0.0 => 0.0
            `a`.round(2) => 1.015 => 1.02
            `a`.round(2) => 8 => 8
            `a`.round(-99999999999) => 8 => 0
            `a`.round(99999999999) => 8.25 => 8.25
            `a`.clip(1, 9) => 12.5 => 9.0
            `a` > 9 => 10 => True
            `a` > '9' => 10 => False
            `a` != 1 => null => True
            `a`.isin([7]) => 007 => True
            `a`.isin([7]) => seven => False
            `a` + 1 => 4 => 41
            'n' + `a` / 2 => 4 => n2.0
            `a`.fillna(0) * 2 => null => 0
            `a`.astype('int').fillna(0) => null => 0
            (10 / `a`).where(`a` != 0, 0) => 0 => 0.0
            `a`.str.isdigit() & (`a` > 3) => few => False
            (`a` == '-') | (`a` > 3) => - => True
            `a`.astype('datetime64[ns]') => 9999-12-31 => 9999-12-31 00:00:00
            `a`.astype('datetime64[ns]') => 2027-01-01T00:30:00+01:00 => 2026-12-31 23:30:00
            `a`.astype('datetime64[s]') => 2027-01-01 00:30:00.75 => 2027-01-01 00:30:00
            pd.to_datetime(`a`).dt.date == '2027-01-01' => 2027-01-01 09:00 => True
            'shop' => null => shop
            (pd.to_datetime(`a`).dt.date - '2026-01-01').dt.days => 2026-01-03 23:00 => 2
            pd.to_timedelta(`a`, unit='D') => 1.5 => 1 days 12:00:00
            pd.to_timedelta(`a`) => P0Y0M1DT-1H-30M0S => 0 days 22:30:00
            pd.Timestamp('2026-01-31') + pd.DateOffset(months=`a`) => 13 => 2027-02-28 00:00:00
            pd.to_datetime(`a`).dt.tz_localize('Pacific/Chatham', nonexistent='shift_forward') => 2026-09-27 02:50 => 2026-09-27 03:45:00+13:45
            """)
    void gives(String text, String value, String expected) {
        ExpressionResult result = evaluate(text, value);
        assertThat(result.errors()).isEmpty();
        assertThat(result.values()).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            `a`.abs() => 1,5 => '1,5' is not a number.
            `a`.abs() => inf => 'inf' is not a number.
            `a`.astype('int').fillna(0) => 2.5 => '2.5' is not an integer.
            `a`.astype('float').isna() => - => '-' is not a number.
            'x'.where(`a` > 1) => many => 'many' is not a number.
            7 / `a` => 0.0 => Division by zero: '7'
            7 // `a` => 0 => Division by zero: '7'
            7 % `a` => 0 => Division by zero: '7'
            `a`.round() => 1e999999999 => limit of 1000 digits
            `a`.round() => 1e-999999999 => limit of 1000 digits
            `a` * `a` => 1e600 => limit of 1000 digits
            `a`.astype('datetime64[ns]') => 03/04/2027 => '03/04/2027' is not an ISO date
            `a`.astype('datetime64[ns]') => 2027-02-29 => '2027-02-29' is not a date and time that exists.
            pd.to_datetime(`a`, format='%d.%m.%Y') => 1.2. => '1.2.' doesn't have the format '%d.%m.%Y'.
            pd.to_datetime(`a`, unit='s') => 1700000000000 => '1700000000000' is outside the years
            pd.to_datetime(`a`).dt.tz_localize('Europe/Oslo') => 2026-10-25 02:30 => ambiguous=True
            pd.to_datetime(`a`).dt.tz_localize('Europe/Oslo') => 2026-03-29 02:30 => nonexistent='shift_forward'
            pd.to_datetime(`a`).dt.tz_localize('UTC') => 2026-03-29 02:30Z => has a zone already
            pd.to_datetime(`a`).dt.tz_convert('UTC') => 2026-03-29 => has no zone to convert from
            pd.to_datetime(`a`) - pd.Timestamp('2026-01-01') => 2026-03-29 02:30Z => Only one of
            pd.to_datetime(`a`) + pd.Timedelta(days=1) => 9999-12-31 => outside the years 1 to 9999
            pd.to_timedelta(`a`, unit='D') => 1e9 => past the limit of 100000000 days
            pd.to_timedelta(`a`) => P1M => 'P1M' is not a duration
            pd.Timedelta(days=1) / `a` => 0 => Division by zero
            `a`.str.zfill(9000) + `a`.str.zfill(9000) => 1 => grows past the limit
            `a`.str.zfill(9000).str.replace('0', '00') => 1 => grows past the limit
            `a`.str.zfill(9000).str.replace('.', r'\\g<0>-', regex=True) => 1 => grows past the limit
            `a`.str.zfill(9000).str.split('(((0+)))') => 1 => grows past the limit
            `a`.str.zfill(9000).str.count('0*x|0') => 1 => past the limit of work
            """)
    void failsTheRow(String text, String value, String sentence) {
        ExpressionResult result = evaluate(text, value);
        assertThat(result.values()).containsOnlyNulls();
        assertThat(result.errors().get(0)).contains(sentence);
    }

    @Test
    void aBadValueCostsOnlyItsRowOnAnyThread() {
        String[] column = IntStream.range(0, 3000)
                .mapToObj(row -> row % 700 == 699 ? "n" + row : "n " + row)
                .toArray(String[]::new);
        String[] original = column.clone();
        Expression doubled = Expression.compile("`a`.str.replace(r'n\\s', '', regex=True) * 2");
        List<ExpressionResult> results = IntStream.range(0, 8)
                .parallel()
                .mapToObj(i -> doubled.evaluate(Map.of("a", column), 2500))
                .toList();
        assertThat(results).allSatisfy(result -> {
            assertThat(result.errors())
                    .containsOnlyKeys(699, 1399, 2099)
                    .containsEntry(1399, "'n1399' is not a number.");
            assertThat(result.values())
                    .containsExactly(IntStream.range(0, 2500)
                            .mapToObj(row -> row % 700 == 699 ? null : String.valueOf(2 * row))
                            .toArray(String[]::new));
        });
        assertThat(column).isEqualTo(original);
    }

    @Test
    void aLargeInputHasRoomToGrow() {
        assertThat(evaluate("`a`.str.replace('x', 'yz') + `a`", "x".repeat(100_000))
                        .values()[0])
                .hasSize(300_000);
    }

    @Test
    void anErrorShowsOnlyTheStartOfALongValueAndNoControlCharacter() {
        assertThat(evaluate("-`a`", "\033" + "x".repeat(500)).errors().get(0))
                .startsWith("'\\x1bxx")
                .hasSizeLessThan(150);
    }

    @Test
    void patternsThatWouldBacktrackEnd() {
        assertThat(evaluate("`a`.str.contains('(x+x+)+y')", "x".repeat(50_000)).values())
                .containsExactly("False");
        assertThat(evaluate("`a`.str.fullmatch('(?:x?){500}')", "x".repeat(400)).values())
                .containsExactly("True");
        assertThat(evaluate("`a`.str.fullmatch('.{0,1000}')", "x".repeat(1001)).values())
                .containsExactly("False");
    }

    @Test
    void theLongestChainsRun() {
        assertThat(evaluate("`a`" + " + `a`".repeat(299), "x").values()).containsExactly("x".repeat(300));
        assertThat(evaluate("`a`" + ".between(0, 1)".repeat(100), "1").values()).containsExactly("True");
    }

    @Test
    void listsItsInputsOnceInOrder() {
        assertThat(Expression.compile("`b`.where(`c d` > 1, `a`) + `b` # `e`").inputs())
                .containsExactly("b", "c d", "a");
    }

    private static ExpressionResult evaluate(String text, String value) {
        return Expression.compile(text).evaluate(Map.of("a", new String[] {value}), 1);
    }
}
