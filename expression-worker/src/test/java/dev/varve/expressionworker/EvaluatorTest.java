package dev.varve.expressionworker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.Evaluation.Result;
import dev.varve.mapping.evaluation.Evaluation.Step;
import dev.varve.mapping.evaluation.EvaluationWire;
import dev.varve.model.value.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest {
    @Test
    void aResultBecomesItsTypesCanonicalTextOrItsRowsError() {
        Result result = evaluate(column("4", "5", null), new Step("`a` / 2", Map.of("a", 0), ValueType.INTEGER))
                .get(0);

        assertThat(result.values()).containsExactly("2", null, null);
        assertThat(result.errors()).containsOnlyKeys(1);
        assertThat(result.errors().get(1)).startsWith("'2.5' is not an integer");
    }

    @Test
    void anErrorNullsTheStepsThatDependOnItAndNoOthers() {
        List<Result> results = evaluate(
                column("1", "x"),
                new Step("`a` * 2", Map.of("a", 0), ValueType.INTEGER),
                new Step("`b`.fillna('none')", Map.of("b", 1), ValueType.TEXT),
                new Step("`c`.isna()", Map.of("c", 2), ValueType.BOOLEAN),
                new Step("`a`.str.upper()", Map.of("a", 0), ValueType.TEXT));

        assertThat(results)
                .extracting(result -> Arrays.toString(result.values()))
                .containsExactly("[2, null]", "[2, null]", "[false, null]", "[1, X]");
        assertThat(results).extracting(result -> result.errors().size()).containsExactly(1, 0, 0, 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
                    `a`;                                        BOOLEAN; [true, false, null]
                    'is ' + `a`;                                TEXT;    [is True, is False, null]
                    `a` == 'True';                              BOOLEAN; [true, false, false]
                    `a` == 'true';                              BOOLEAN; [true, false, false]
                    'FALSE' != `a`;                             BOOLEAN; [true, false, true]
                    `a` == 1;                                   BOOLEAN; [true, false, false]
                    `a`.fillna('true') == 'true';               BOOLEAN; [true, false, true]
                    `a`.astype('bool');                         BOOLEAN; [true, false, null]
                    `a`.astype(int);                            INTEGER; [1, 0, null]
                    `a`.astype(str).str.lower();                TEXT;    [true, false, null]
                    `a` * 5;                                    INTEGER; [5, 0, null]
                    `a`.isin(['true']);                         BOOLEAN; [true, false, false]
                    `a`.map({'true': 'on', 'False': 'off'});    TEXT;    [on, off, null]
                    `a`.map({True: 'on', False: 'off'});        TEXT;    [on, off, null]
                    `a`.where(`a` == 'true', 'other');          TEXT;    [True, other, other]
                    `a`.notna();                                INTEGER; [1, 1, 0]
                    `a`.notna();                                TEXT;    [True, True, False]
                    """)
    void truthValuesGoInAndComeOutAsUsersWriteThem(String expression, ValueType type, String expected) {
        Result result = evaluate(
                        column("true", "false", null), new Step(expression, Map.of("a", 0), Set.of("a"), type, null))
                .get(0);

        assertThat(result.errors()).isEmpty();
        assertThat(Arrays.toString(result.values())).isEqualTo(expected);
    }

    @Test
    void errorsKeepTheirRowsInALongBatch() {
        String[] numbers = IntStream.range(0, 2_000).mapToObj(Integer::toString).toArray(String[]::new);
        numbers[1_300] = "many";

        Result result = evaluate(numbers, new Step("`a` * 2", Map.of("a", 0), ValueType.INTEGER))
                .get(0);

        assertThat(result.errors()).containsOnlyKeys(1_300);
        assertThat(result.values()[1_999]).isEqualTo("3998");
    }

    @Test
    void anExpressionThatDoesNotCompileStillGetsAReply() {
        Result result = evaluate(column("1"), new Step("`a`.later()", Map.of("a", 0), ValueType.TEXT))
                .get(0);

        assertThat(result.errors().get(0)).contains("later");
    }

    @Test
    void resultsThatOutgrowAMessageAreNotSent() {
        String[] wide = new String[1_000];
        Arrays.fill(wide, "x".repeat(10_000));

        assertThat(evaluate(wide, new Step("`a` + `a`", Map.of("a", 0), ValueType.TEXT)))
                .isNull();
    }

    @Test
    void onlyATimestampThatNothingTiesToUtcIsInTheSourcesZone() {
        assertThat(inOslo("pd.to_datetime(`a`, format='%d.%m.%Y %H:%M')", "01.07.2026 12:00"))
                .containsExactly("2026-07-01 10:00:00");
        assertThat(inOslo("`a`.astype('datetime64[s]')", "2026-07-01 12:00", "2026-07-01 12:00+01:00"))
                .containsExactly("2026-07-01 10:00:00", "2026-07-01 11:00:00");
        assertThat(inOslo("pd.to_datetime(`a`, unit='s')", "60")).containsExactly("1970-01-01 00:01:00");
    }

    @Test
    void aTimeThatWasGivenAZoneIsThatMomentWhateverTheSourcesZoneIs() {
        String inNewYork = "pd.to_datetime(`a`).dt.tz_localize('America/New_York')";
        assertThat(List.of(
                        inNewYork,
                        inNewYork + ".dt.tz_convert('Asia/Kathmandu')",
                        inNewYork + ".dt.tz_convert(None).dt.floor('h') + pd.Timedelta(0) + pd.DateOffset(days=0)",
                        inNewYork + ".dt.tz_convert('UTC').dt.tz_localize(None)",
                        inNewYork + ".dt.tz_convert('Europe/Oslo').dt.tz_localize(None)"))
                .map(expression -> inOslo(expression, "2026-07-01 12:00")[0])
                .containsOnly("2026-07-01 16:00:00");
        assertThat(inOslo(inNewYork, "1880-01-01")).containsExactly("1880-01-01 04:56:02");
        assertThat(inOslo("pd.to_datetime(`a`).dt.tz_localize(None)", "2026-07-01 12:00Z"))
                .containsExactly("2026-07-01 10:00:00");
    }

    private static String[] inOslo(String expression, String... cells) {
        Step step = new Step(expression, Map.of("a", 0), Set.of(), ValueType.TIMESTAMP, "Europe/Oslo");
        return evaluate(cells, step).get(0).values();
    }

    private static String[] column(String... values) {
        return values;
    }

    /** Through the encoding, both ways. */
    private static List<Result> evaluate(String[] column, Step... steps) {
        Evaluation evaluation = new Evaluation(column.length, List.<String[]>of(column), List.of(steps));
        EvaluationWire.Request request = EvaluationWire.read(
                EvaluationWire.write(new EvaluationWire.Request(0, evaluation)), EvaluationWire.Request.class);
        return EvaluationWire.read(
                        EvaluationWire.write(new GuardedEvaluator().evaluate(request.evaluation())),
                        EvaluationWire.Reply.class)
                .results();
    }
}
