package dev.varve.platform.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.value.BadValue;
import dev.varve.model.value.KeyText;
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
    void findsAShortKeyOnlyInQuotes() {
        KeyQuotes quotes = new KeyQuotes("1");

        assertThat(List.of("at the key '1'.", "invalid input: \"1\"")).allMatch(quotes::foundIn);
        assertThat(List.of("Left out 1 row", "export-2026-1-1.csv", "line 1: the key '2'", "the key '1|2'"))
                .noneMatch(quotes::foundIn);
    }

    @Test
    void passesOverAnotherKeyThatSharesAPart() {
        KeyQuotes quotes = new KeyQuotes(KeyText.join(List.of("Oslo", "7")));

        assertThat(quotes.foundIn("the key 'Oslo|7'")).isTrue();
        assertThat(List.of("the key 'Oslo|8'", "the key 'Rome|7'")).noneMatch(quotes::foundIn);
    }

    @Test
    void findsEachPartAndAKeyThatAMessageHasCutShort() {
        String longKey = "x".repeat(200);

        assertThat(new KeyQuotes(KeyText.join(List.of("a|b", "7"))).foundIn("shop a|b"))
                .isTrue();
        assertThat(new KeyQuotes(longKey).foundIn("key " + BadValue.quote(longKey)))
                .isTrue();
    }
}
