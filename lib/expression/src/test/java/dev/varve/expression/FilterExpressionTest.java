package dev.varve.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterExpressionTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            `a` == True;                   True False False
            False == `a`;                  False True False
            `a` != True;                   False True True
            `a`.isin([False, None]);       False True True
            `a`.fillna(True) == True;      True False True
            `a`.astype('bool') & True;     True False False
            """)
    void aColumnThatIsTreatedAsABooleanIsReadAsOne(String text, String results) {
        FilterExpression filter = FilterExpression.compile(text);

        String[] values = Expression.compileWithBooleans(text, filter.booleans())
                .evaluate(Map.of("a", new String[] {"true", "false", null}), 3)
                .values();

        assertThat(filter.booleans()).containsExactly("a");
        assertThat(Arrays.stream(values))
                .map(value -> value == null ? "False" : value)
                .containsExactly(results.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            `a`;                       (`a` == True)
            ~`a`;                      (`a` != True)
            (`b` > 1) & `a`;           (`a` == True)
            `a`.str.upper();           A filter must give True or False
            `a` = 1;                   ==
            `a` > 1 & `b` < 2;         parentheses
            (`a` > 1) and (`b` < 2);   &
            status == 'x';             backticks
            """)
    void whatIsNoConditionIsRefusedWithARemedy(String text, String remedy) {
        assertThatThrownBy(() -> FilterExpression.compile(text))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining(remedy);
    }

    @Test
    void numbersThatWouldBeTakenForTextAreDoubted() {
        assertThat(FilterExpression.compile("(`a` > '100') | (`a` <= `b`) | (`a` + `b` > 5)")
                        .doubts())
                .hasSize(3);
        assertThat(FilterExpression.compile("(`a` > 100) & (`day` >= '2026-01-01') & (`zip` < '0500') & (`a` == `b`)")
                        .doubts())
                .isEmpty();
    }
}
