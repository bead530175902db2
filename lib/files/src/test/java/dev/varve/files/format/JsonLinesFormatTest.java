package dev.varve.files.format;

import static dev.varve.files.format.Samples.file;
import static dev.varve.files.format.Samples.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.files.content.FileLimits;
import dev.varve.model.error.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesFormatTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"id\":1}\n{\"id\":2,\"city\":\"Bodø\"}\n",
                "\uFEFF\r\n{\"id\":1,\"city\":null}\r\n \r\n{\"city\":\"Bod\\u00f8\",\"id\":2}",
                "[\n  {\"id\": 1},\n  {\n    \"id\": 2,\n    \"city\": \"Bodø\"\n  }\n]\n"
            })
    void aFieldThatARowLacksIsNull(String text) {
        assertThat(lines(file(text))).containsExactly("id|city", "1|null", "2|Bodø");
    }

    @Test
    void keepsEveryDigitAndGivesNestedValuesAsJson() {
        assertThat(lines(file(
                        "{\"n\": 0.12345678901234567890, \"b\": true, \"e\": \"\", \"o\": {\"a\": [1.50, \"x\"]}}")))
                .containsExactly("n|b|e|o", "0.12345678901234567890|true||{\"a\":[1.50,\"x\"]}");
    }

    @Test
    void aRepeatedFieldIsABadRow() {
        assertThat(lines(file("{\"id\":1}\n{\"id\":2,\"id\":3}")))
                .endsWith("line 2: the object has the field 'id' twice");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"id\":2\n{\"id\":3}", "{\"id\":2,}", "{\"id\":", "2", "Total"})
    void namesTheLineThatIsNoObject(String second) {
        assertThatThrownBy(() -> lines(file("{\"id\":1}\n" + second)))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("sample, line 2:");
    }

    @Test
    void refusesACellPastTheLimit() {
        assertThatThrownBy(() -> lines(file("{\"a\":\"" + "x".repeat(FileLimits.CELL + 1) + "\"}")))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("line 1", "limit");
    }
}
