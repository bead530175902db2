package dev.varve.expression.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Which known name is suggested for a mistyped one. */
class SuggestionsTest {
    private static final List<String> KNOWN = List.of("title", "properties", "imports");

    @Test
    void suggestsACloseName() {
        assertThat(Suggestions.didYouMean("Propertys", KNOWN)).isEqualTo(" Did you mean 'properties'?");
    }

    @Test
    void suggestsNothingThatIsFarOff() {
        assertThat(Suggestions.didYouMean("zzz", KNOWN)).isEmpty();
    }
}
