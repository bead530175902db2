package dev.varve.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.expression.function.FunctionCatalog;
import dev.varve.expression.function.FunctionDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any text gives an expression that runs, or a message with a caret. Set {@code fuzz.seed} to try other texts. */
class FuzzTest {
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final int TEXTS = Integer.getInteger("fuzz.texts", 5_000);
    private static final String[] VALUES = {
        "12", "-0.5", "0", "1e999", "2027-01-03 04:05", "a😀ß b\n", "\ud83d", "", null
    };
    private static final List<String> PIECES = List.of(
            "`",
            "`t`",
            "'",
            "\"",
            "r'",
            "\\",
            "\\N{",
            "\\U",
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            ",",
            ":",
            ".",
            "=",
            "#",
            "\n",
            " ",
            "+",
            "-",
            "*",
            "//",
            "%",
            "~",
            "&",
            "|",
            "<",
            "==",
            "0",
            "1e",
            "99999999999",
            "-2147483648",
            ".str",
            ".dt",
            "pd",
            "re.I",
            "None",
            "True",
            "😀",
            "\ud83d",
            "\0");
    private static final List<String> PATTERN_PIECES = List.of(
            "a", "ß", "😀", ".", "\\\\", "\\w", "\\W", "\\b", "\\B", "\\Z", "\\1", "\\x", "^", "$", "|", "(", ")", "()",
            "(?:", "(?i)", "(?x)", "(?P<n>", "(?#)", "[", "[^", "]", "-", "*", "+", "?", "{", "}", "{0}", "{2,}",
            "{,9}", " ", "#");
    private static final List<String> OPERANDS = List.of(
            "`t`",
            "`t`.isna()",
            "`t`.str.split()",
            "`t`.astype('int')",
            "pd.to_datetime(`t`)",
            "pd.to_datetime(`t`).dt.date",
            "pd.to_datetime(`t`).dt.tz_localize('Europe/Oslo')",
            "pd.to_timedelta(`t`, 'D')",
            "pd.DateOffset(months=`t`)",
            "'UTC'",
            "`t`.fillna(0)",
            "`t`.str.split().fillna('x')",
            "None",
            "True",
            "2",
            "-1.5",
            "'x'",
            "''",
            "'float'",
            "'bool'",
            "'datetime64[s]'",
            "[1, None]",
            "{'12': 1}");

    private final Random random = new Random(SEED);

    @Test
    void damagedExpressions() throws IOException {
        List<String> sound = PandasTest.groups().stream()
                .flatMap(group -> group.results().keySet().stream())
                .toList();
        fuzz(() -> {
            StringBuilder text = new StringBuilder(pick(sound));
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                text.replace(at, at + random.nextInt(3), random.nextInt(4) == 0 ? "" : pick(PIECES));
            }
            return text.toString();
        });
    }

    @Test
    void randomTokens() {
        fuzz(() -> several(PIECES, 6, ""));
    }

    @Test
    void randomPatterns() {
        fuzz(() -> "`t`.str.replace(r'" + several(PATTERN_PIECES, 6, "") + "', r'\\g<0>', regex=True)");
    }

    @Test
    void everyFunctionAndOperatorOnEveryType() {
        List<String> operators = List.of("+", "-", "*", "/", "//", "%", "==", "<", "&");
        fuzz(() -> {
            FunctionDefinition function = pick(FunctionCatalog.all());
            String arguments = function.parameters() == null ? "" : "(" + several(OPERANDS, 3, ", ") + ")";
            String call =
                    (function.isModuleFunction() ? "" : "(" + pick(OPERANDS) + ").") + function.name() + arguments;
            return random.nextBoolean()
                    ? call
                    : pick(OPERANDS) + pick(operators) + (random.nextBoolean() ? call : pick(OPERANDS));
        });
    }

    private void fuzz(Supplier<String> texts) {
        int compiled = 0;
        for (int i = 0; i < TEXTS; i++) {
            String text = texts.get();
            try {
                Expression expression = Expression.compile(text);
                expression.evaluate(
                        expression.inputs().stream().collect(Collectors.toMap(name -> name, name -> VALUES)),
                        VALUES.length);
                compiled++;
            } catch (ExpressionException refusal) {
                assertThat(refusal.getMessage()).as(text).hasLineCount(3).endsWith("^");
            } catch (RuntimeException crash) {
                throw new AssertionError("Seed " + SEED + ": " + text, crash);
            }
        }
        assertThat(compiled).isBetween(TEXTS / 100, TEXTS - TEXTS / 100);
    }

    private String several(List<String> choices, int most, String separator) {
        return Stream.generate(() -> pick(choices))
                .limit(random.nextInt(most + 1))
                .collect(Collectors.joining(separator));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
