package dev.varve.modelservice.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleResponsesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"//example.com", "/\\example.com", "/\t/example.com", "https://example.com", "javascript:0", ""})
    void aFormLeadsToNoOtherSite(String wanted) {
        assertThat(ConsoleResponses.ownPath(wanted)).isEqualTo("/");
    }

    @Test
    void aFormLeadsToAPageWithItsQuery() {
        assertThat(ConsoleResponses.ownPath("/history/a/key?key=x%2Fy")).isEqualTo("/history/a/key?key=x%2Fy");
    }
}
