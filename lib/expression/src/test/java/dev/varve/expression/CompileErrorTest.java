package dev.varve.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The messages for mistakes in an expression, and where they point. */
class CompileErrorTest {
    /** Each expression has a ▸ where the caret must point. */
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            ▸ => is empty
            '😀' + ▸`citty` => Did you mean 'city'?
            `a`.str.▸stirp() => Did you mean 'strip'?
            `a`.▸lower() => Did you mean 'str.lower'?
            `a`.str.▸trim() => Did you mean 'str.strip'?
            `a`.▸srt.lower() => Did you mean 'str'?
            `a`.▸getClass() => The choices are astype,
            `a`.▸str => needs a function after it
            `a`.str.▸lower => needs parentheses
            pd.to_datetime(`a`).dt.▸year() => takes no parentheses
            pd.▸read_csv('x') => There is no function 'pd.read_csv'
            ▸open('x').read() => The word 'open' has no meaning
            `a`.str.contains('x', case=▸false) => Write False
            `a`.str.slice(▸stp=2) => Did you mean 'stop'?
            `a`.str.slice(1, ▸start=2) => given twice
            `a`.str.slice(stop=1, ▸2) => can't follow one with a name
            `a`.str.slice(▸step=0) => can't be 0
            `a`.str.▸zfill() => 'width' is missing
            `a`.str.zfill(▸'3') => must be an integer
            `a`.str.zfill(▸2000000000) => limit of 10000
            `a`.str.upper(▸1) => one argument too many
            `a`.str.pad(3, ▸'rigth') => Did you mean 'right'?
            `a`.str.ljust(3, ▸'ab') => exactly one character
            `a`.astype(▸'flaot') => Did you mean 'float'?
            `a`.where(▸`a`) => must be a condition
            `a`.isin(['x', ▸`a`]) => only fixed values
            `a`.▸replace('x') => needs the new value
            `a`▸[1:] => .str.slice
            `a`.str.split()▸[0] => .str[0]
            `a`.str.split(▸expand=True) => gives one column
            `a`.dt.▸year => .astype('datetime64[ns]')
            `a`.round().str.▸len() => .astype('str')
            pd.to_datetime(`a`, ▸format='%m %m') => %M the minute
            pd.to_datetime(`a`).dt.strftime(▸'%Q') => '%Q'
            pd.to_datetime(`a`) ▸> 'May' => 'May' is not an ISO date
            pd.to_datetime(`a`) ▸- 1 => such as pd.Timedelta(days=1)
            `a` ▸+ pd.Timedelta(days=1) => Read the text with pd.to_datetime
            pd.to_datetime(`a`) ▸+ pd.to_datetime(`b`) => can't take a timestamp and a timestamp
            pd.to_timedelta(`a`) ▸> 30 => Can't compare a duration with an integer
            pd.to_datetime(`a`).dt.▸days => Subtract one time from another
            pd.to_datetime(`a`).dt.tz_localize(▸'Europe/Olso') => Did you mean 'Europe/Oslo'?
            pd.to_datetime(`a`).dt.tz_localize('UTC', ▸ambiguous='infer') => Each row is computed alone
            pd.to_datetime(`a`, utc=True).dt.tz_localize(▸'UTC') => .dt.tz_convert
            pd.to_datetime(`a`).dt.floor(▸'MS') => a month's first day
            pd.Timedelta(▸'1M') => pd.DateOffset(months=1)
            pd.Timestamp.▸now() => has no clock
            `a` ▸* 'x' => 'x' is not a number
            `a` ▸== True => Can't compare text with a truth value
            `a` ▸& `a` => needs truth values
            `a` > 1 & `a` ▸< 5 => Put each in parentheses
            `a`.isna() ▸and `a`.isna() => (...) & (...)
            `a` ▸= 'x' => write ==
            `a` ▸'x' => Expected an operator
            (`a` + 'x'▸ => needs ')'
            `a` + ▸'x => no closing '
            `a` + ▸`b => no closing backtick
            `a` + ▸“x” => straight quotes
            `a` + '▸\\x4' => incomplete
            `a` + ▸007 => can't start with 0
            `a` * ▸1e99999 => limit of 1000 digits
            `a`.str.contains(▸'(x') => ( that is not closed
            `a`.str.contains(▸'*x') => nothing for its * to repeat
            `a`.str.contains(▸'x(?=y)') => linear time
            `a`.str.contains(▸r'(x)\\1') => linear time
            `a`.str.contains(▸'(x{999}){999}') => limit of 1000 parts
            `a`.str.extract(▸'x') => needs a group
            `a`.str.extract(▸'(x)(y)') => Pick one
            `a`.str.replace('(x)', ▸r'\\2', regex=True) => no group for \\2
            """)
    void pointsAtThePlaceAndSaysWhy(String marked, String words) {
        String text = marked.replace("▸", "");
        List<String> lines = refusal(text).lines().toList();
        assertThat(lines.get(0)).contains(words);
        assertThat(lines.subList(1, lines.size()))
                .containsExactly(text, " ".repeat(marked.codePointCount(0, marked.indexOf('▸'))) + "^");
    }

    @Test
    void showsOnlyTheLineOfTheMistake() {
        assertThat(refusal("`a` # first\n\t+ `b`\n+ `a`")).endsWith("\n + `b`\n   ^");
    }

    @Test
    void namesTheLimitsInAShortMessage() {
        assertThat(refusal("'" + "x".repeat(10_000) + "'"))
                .contains("limit of 10000 characters")
                .hasSizeLessThan(400);
        assertThat(refusal("(".repeat(51) + "1" + ")".repeat(51))).contains("limit of 50");
        assertThat(refusal("-".repeat(5000) + "1")).contains("limit of 50");
        assertThat(refusal("1" + "+1".repeat(4000)))
                .contains("limit of 300 steps")
                .hasSizeLessThan(400);
        assertThat(refusal("`a`" + ".abs()".repeat(1000))).contains("limit of 300 steps");
    }

    @Test
    void refusesABatchWithoutAnInput() {
        assertThatThrownBy(() -> Expression.compile("`town`").evaluate(Map.of("Town", new String[1]), 1))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining("Did you mean 'Town'?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`a` + `b`",
                "`a` + 1",
                "`a` * 2 + `b`",
                "(`a` + `b`).round(2)",
                "(`a` + `b`) / 2",
                "`c`.fillna(`a` + `b`)",
                "`a`.fillna(0) + 1"
            })
    void aJoinIsNoNumber(String text) {
        assertThatThrownBy(Expression.compile(text)::requireNumber)
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining(".astype('float') + ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`a`",
                "`a` * 2 + 1",
                "`a`.astype('int') + `b`.astype('int')",
                "(`a` + '.' + `b`).astype('float')",
                "(`a` + `b`).str.len()",
                "`c`.where(`a` + `b` == 'x')"
            })
    void anythingElseMayBeANumber(String text) {
        assertThatCode(Expression.compile(text)::requireNumber).doesNotThrowAnyException();
    }

    @Test
    void aCheckMustGiveATruthValue() {
        assertThatCode(Expression.compile("`a`.notna() & (`a` > 1)")::requireTruth)
                .doesNotThrowAnyException();
        assertThatThrownBy(Expression.compile("`a`.str.len()")::requireTruth).hasMessageContaining("gives a number");
    }

    private static String refusal(String text) {
        return catchThrowableOfType(ExpressionException.class, () -> Expression.compile(text, List.of("a", "city")))
                .getMessage();
    }
}
