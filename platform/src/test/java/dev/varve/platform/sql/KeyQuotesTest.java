package dev.varve.platform.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.core.value.BadValue;
import dev.varve.core.value.Keys;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyQuotesTest {
    @Test
    void findsAKeyOnlyAsAWordOfItsOwn() {
        KeyQuotes quotes = new KeyQuotes("a.b+(1)");

        assertThat(List.of("key 'a.b+(1)' is repeated", "of_a.b+(1).csv")).allMatch(quotes::foundIn);
        assertThat(List.of("axb+(1)", "ba.b+(1)", "")).noneMatch(quotes::foundIn);
    }

    @Test
    void findsEachPartAndAKeyThatAMessageHasCutShort() {
        String longKey = "x".repeat(200);

        assertThat(new KeyQuotes(Keys.join(List.of("a|b", "7"))).foundIn("shop a|b"))
                .isTrue();
        assertThat(new KeyQuotes(longKey).foundIn("key " + BadValue.quote(longKey)))
                .isTrue();
    }
}
