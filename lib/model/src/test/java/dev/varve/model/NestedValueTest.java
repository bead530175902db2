package dev.varve.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestedValueTest {
    private static final String ORDER = """
            {"Ship To": {"city": "Bod\\u00f8", "zip": null}, "items": [{"n": 1.50}, [true], null], "none": [],
             "a.b": {"c.d": 1e3}, "0": "zero", "text": "{\\"in\\": 7}", "Id": 1, "ID": 2}""";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Ship To.city   | STRING     | Bodø
            ship_to.CITY   | STRING     | Bodø
            ship_to.zip    | NULL       |
            ship_to.zip.x  | VOID       |
            ship_to.land   | MISSING    |
            bill_to.city   | MISSING    |
            items.0        | CONTAINER  | {"n": 1.50}
            items.0.n      | NUMBER     | 1.50
            items.1.0      | BOOLEAN    | true
            items.2.n      | VOID       |
            items.3.n      | VOID       |
            none.n         | VOID       |
            a.b.c.d        | NUMBER     | 1e3
            0              | STRING     | zero
            text.in        | NUMBER     | 7
            ID             | NUMBER     | 2
            id             | UNREADABLE |
            items.n        | UNREADABLE |
            items.-1       | UNREADABLE |
            ship_to.city.x | UNREADABLE |
            """)
    void findsAMember(String path, NestedValue.Kind kind, String value) {
        NestedValue member = NestedValue.of(ORDER).at(path);
        assertThat(member.kind()).isEqualTo(kind);
        assertThat(member.value()).isEqualTo(value);
    }

    @Test
    void whatIsNoWholeObjectIsUnreadable() {
        assertThat(List.of("{\"a\":1", "{\"a\":1} 2", "{\"a\":1,\"a\":2}", "{a,b}", "7", "[".repeat(5_000)))
                .allSatisfy(
                        json -> assertThat(NestedValue.of(json).at("a").text()).contains("no valid JSON", "'a'"));
    }

    @Test
    void aMemberOfALargeValueIsCutOutExactly() {
        String json = "{\"pad\":\"" + "é😀".repeat(50_000) + "\",\n\"a\" : [ {\"b\":[ 1 ]} ] }";
        assertThat(NestedValue.of(json).at("a.0.b").value()).isEqualTo("[ 1 ]");
    }

    @Test
    void listsItsLeavesUpToALimit() {
        Set<String> paths = new LinkedHashSet<>();
        NestedValue.of(ORDER).addLeafPaths(paths, 4);
        assertThat(paths).containsExactly(".Ship To.city", ".Ship To.zip", ".items.0.n", ".a.b.c.d");
    }

    @Test
    void aColumnWithTheWholeNameGoesFirstAndThenTheLongestStart() {
        assertThat(NestedName.among("a.b.c", List.of("a", "A_B_C"))).isEmpty();
        assertThat(NestedName.among("a.b.c", List.of("a", "a.b"))).containsExactly(new NestedName("a.b", "c"));
        assertThat(NestedName.columnsRead("a.b.c", List.of("A", "b"))).containsExactly("A");
    }
}
