package dev.varve.events;

import static dev.varve.events.Fixtures.SOURCE;
import static dev.varve.events.Fixtures.change;
import static dev.varve.events.Fixtures.envelope;
import static dev.varve.events.Fixtures.read;
import static dev.varve.events.Fixtures.row;
import static dev.varve.events.Fixtures.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.Mapping;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, an expected value that starts with an exclamation mark is a part of the row's error. */
class TypesTest {
    private static final Mapping.Column COLUMN = Mapping.Column.named("c");
    private static final String DECIMAL =
            "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Date           | -2                   | DATE      | 1969-12-30
            Date           | 20074                | TEXT      | 2024-12-17
            Date           | 20074                | TIMESTAMP | 2024-12-17 00:00:00
            Date           | 20074                | INTEGER   | !is not an integer
            Date           | -2147472692          | DATE      | 9999-12-31
            Date           | -2147472691          | TEXT      | -infinity
            Date           | -622191234           | TEXT      | infinity
            Date           | 2146033979           | DATE      | 9999-12-31
            Date           | -625821272           | DATE      | 0001-01-01
            Date           | 3000000              | DATE      | !is not a date
            Date           | 1.5                  | DATE      | !its schema
            Time           | 64838001             | TEXT      | 18:00:38.001
            MicroTime      | 86400000000          | TEXT      | 24:00:00
            MicroTime      | -3020399000000       | TEXT      | -838:59:59
            NanoTime       | 100                  | TEXT      | 00:00:00.0000001
            ZonedTime      | '09:00:00Z'          | TEXT      | 09:00:00Z
            Timestamp      | -1                   | TIMESTAMP | 1969-12-31 23:59:59.999
            Timestamp      | 86400000             | DATE      | 1970-01-02
            Timestamp      | 86400001             | DATE      | !has a time of day
            Timestamp      | 9223372036825200000  | TEXT      | infinity
            Timestamp      | -9223372036832400    | TEXT      | -infinity
            MicroTimestamp | 9223372036825200     | TEXT      | 2262-04-11T23:47:16.8252
            MicroTimestamp | 1734544800000000     | TEXT      | 2024-12-18T18:00:00
            MicroTimestamp | 1734544849000001     | TIMESTAMP | 2024-12-18 18:00:49.000001
            MicroTimestamp | 9223372036825200000  | TIMESTAMP | 9999-12-31 00:00:00
            MicroTimestamp | -9223372036832400000 | TIMESTAMP | 0001-01-01 00:00:00
            NanoTimestamp  | 1734544849123456700  | TEXT      | 2024-12-18T18:00:49.1234567
            NanoTimestamp  | 1734544849123456700  | TIMESTAMP | 2024-12-18 18:00:49.123456
            NanoTimestamp  | -9223372036854775808 | TEXT      | -infinity
            ZonedTimestamp | '2026-03-01T18:00:00.5+09:00' | TIMESTAMP | 2026-03-01 09:00:00.5
            ZonedTimestamp | 'infinity'           | DATE      | 9999-12-31
            IsoDate        | '2024-12-17Z'        | DATE      | 2024-12-17
            IsoTimestamp   | '2024-12-17T08:00:00Z' | TIMESTAMP | 2024-12-17 08:00:00
            MicroDuration  | 90500000             | TEXT      | PT1M30.5S
            MicroDuration  | 90500000             | INTEGER   | 90500000
            Interval       | 'P1Y2M3DT4H5M6.78S'  | TEXT      | P1Y2M3DT4H5M6.78S
            Year           | 2024                 | INTEGER   | 2024
            Year           | 2024                 | DATE      | !doesn't say what it counts
            """)
    void readsTimesByTheirSchemas(String name, String json, ValueType type, String expected) {
        assertValue(typed("'type':'int64','name':'io.debezium.time." + name + "'", json), COLUMN, type, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'type':'float'   | 3.140000104904175    | DECIMAL | 3.14
            'type':'float'   | 1.0E10               | TEXT    | 10000000000
            'type':'double'  | 2.0E-3               | DECIMAL | 0.002
            'type':'double'  | 9.999999999999999E22 | DECIMAL | 100000000000000000000000
            'type':'double'  | 'NaN'                | TEXT    | NaN
            'type':'double'  | '-Infinity'          | DECIMAL | !is not a decimal number
            'type':'int16'   | 1                    | BOOLEAN | true
            'type':'int64'   | 9223372036854775807  | INTEGER | 9223372036854775807
            'type':'boolean' | false                | TEXT    | false
            'type':'string'  | '12.50'              | DECIMAL | 12.5
            'type':'bytes'   | 'MTIz'               | TEXT    | MTIz
            'type':'bytes'   | '1234'               | INTEGER | !is binary
            'type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'12'} | 'AwE=' | TEXT | 000100000011
            'type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'12'} | 'AwE=' | INTEGER | 259
            'type':'string','name':'dev.varve.BitText' | '0101' | TEXT    | 0101
            'type':'string','name':'dev.varve.BitText' | '0101' | INTEGER | 5
            'type':'struct','name':'io.debezium.data.VariableScaleDecimal' | {'scale':3,'value':'+DE='} | DECIMAL | -1.999
            'type':'int32','name':'org.apache.kafka.connect.data.Date' | 1 | TEXT | 1970-01-02
            'type':'int64','name':'org.apache.kafka.connect.data.Timestamp' | 1 | TEXT | 1970-01-01T00:00:00.001
            """)
    void readsOtherValuesByTheirSchemas(String schema, String json, ValueType type, String expected) {
        assertValue(typed(schema, json), COLUMN, type, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'B88='                     | DECIMAL | 19.99
            '+DE='                     | DECIMAL | -19.99
            'ZA=='                     | TEXT    | 1.00
            'ZA=='                     | INTEGER | 1
            '1234'                     | DECIMAL | -26588.24
            12345678901234567890123.45 | DECIMAL | 12345678901234567890123.45
            '19.99'                    | DECIMAL | !its schema
            """)
    void readsDecimalsExactly(String json, ValueType type, String expected) {
        assertValue(typed(DECIMAL, json), COLUMN, type, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            20074                      |    |   | DATE      | 2024-12-17
            1734458451000              |    |   | DATE      | !unit
            1734458451000              |    |   | TIMESTAMP | !unit
            20074                      |    |   | TIMESTAMP | !unit
            1734458451                 | S  |   | TIMESTAMP | 2024-12-17 18:00:51
            1734458451.25              | S  |   | TIMESTAMP | 2024-12-17 18:00:51.25
            '1734458451000'            | MS |   | TIMESTAMP | 2024-12-17 18:00:51
            1734458451000000           | US |   | TEXT      | 2024-12-17T18:00:51
            1734458451000000999        | NS |   | TIMESTAMP | 2024-12-17 18:00:51
            1734393600000              | MS |   | DATE      | 2024-12-17
            1734458451000000           | MS |   | TIMESTAMP | !unit
            9223372036825200000        | US |   | TIMESTAMP | 9999-12-31 00:00:00
            '2024-12-17T18:00:51Z'     | MS |   | TIMESTAMP | 2024-12-17 18:00:51
            'B88='                     |    |   | DECIMAL   | !{column: c, scale: N}
            'B88='                     |    | 2 | DECIMAL   | 19.99
            'B88='                     |    | 2 | TEXT      | 19.99
            '19.99'                    |    | 2 | DECIMAL   | !take `scale` out
            19.99                      |    | 2 | DECIMAL   | 19.99
            '19.90'                    |    |   | DECIMAL   | 19.9
            0.10000000000000000000001  |    |   | DECIMAL   | 0.10000000000000000000001
            1.5E3                      |    |   | TEXT      | 1500
            142.0                      |    |   | INTEGER   | 142
            1e999999999                |    |   | DECIMAL   | !limit
            9223372036854775808        |    |   | INTEGER   | !too large
            {'scale':2,'value':'B88='} |    |   | DECIMAL   | 19.99
            '2 kg'                     |    |   | INTEGER   | !'2 kg' is not an integer
            ''                         |    |   | INTEGER   | !'' is not an integer
            '\\u0000'                  |    |   | TEXT      | !NUL
            """)
    void guessesNothingWithoutASchema(String json, Mapping.Unit unit, Integer scale, ValueType type, String expected) {
        assertValue(row("{'c':" + json + "}"), new Mapping.Column(List.of("c"), unit, scale, null), type, expected);
    }

    @Test
    void aSchemaOverrulesTheMapping() {
        Mapping.Column told = new Mapping.Column(List.of("c"), Mapping.Unit.S, 5, null);
        assertValue(typed(DECIMAL, "'B88='"), told, ValueType.DECIMAL, "19.99");
        EventRow millis = typed("'type':'int64','name':'io.debezium.time.Timestamp'", "1000");
        assertValue(millis, told, ValueType.TIMESTAMP, "1970-01-01 00:00:01");
    }

    @Test
    void aNullIsNeverItsDefault() {
        assertThat(text(typed("'type':'string','default':'Bern'", "null"), "c")).isNull();
    }

    @Test
    void containersAreJsonWithTheirValuesRead() {
        String dates = "'type':'array','items':{'type':'int32','name':'io.debezium.time.Date'}";
        String prices = "'type':'map','keys':{'type':'string'},'values':{" + DECIMAL + "}";
        String both = "'type':'struct','fields':[{'field':'d',%s},{'field':'p',%s}]".formatted(dates, prices);
        assertThat(text(typed(both, "{'d':[1,null],'p':{'tea \\'x\\'':'B88='}}"), "c"))
                .isEqualTo("{\"d\":[\"1970-01-02\",null],\"p\":{\"tea \\\"x\\\"\":19.99}}");
        assertThat(text(typed(dates, "[true]"), "c")).startsWith("!");
    }

    @Test
    void aPlaceholderStatesNothingInEachOfItsForms() {
        byte[] bytes = "__debezium_unavailable_value".getBytes(UTF_8);
        assertThat(List.of(
                        "'__debezium_unavailable_value'",
                        "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='",
                        "'5f5f646562657a69756d5f756e617661696c61626c655f76616c7565'",
                        "['__debezium_unavailable_value']",
                        "['X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==']",
                        Arrays.toString(bytes),
                        "['b68a35a7-17ad-35b3-af2a-ae46edb4545a']",
                        "{'__debezium_unavailable_value':'__debezium_unavailable_value'}",
                        "'{\\'__debezium_unavailable_value\\':\\'__debezium_unavailable_value\\'}'",
                        "{'scale':0,'value':'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='}",
                        new BigDecimal(new BigInteger(bytes), 2).toString()))
                .allSatisfy(json -> {
                    assertValue(row("{'c':" + json + "}"), COLUMN, ValueType.TEXT, ValueText.UNSTATED);
                    assertValue(typed(DECIMAL, json), COLUMN, ValueType.DECIMAL, ValueText.UNSTATED);
                });
        assertThat(List.of("'b68a35a7-17ad-35b3-af2a-ae46edb4545a'", "['__debezium_unavailable_value','b']", "[95]"))
                .allMatch(json -> row("{'c':" + json + "}").states(COLUMN));
    }

    private static EventRow typed(String schema, String json) {
        String after = "{'field':'after','type':'struct','fields':[{'field':'c'," + schema + "}]}";
        String payload = envelope("c", "{'c':" + json + "}", SOURCE);
        return change(null, "{'schema':{'type':'struct','fields':[" + after + "]},'payload':" + payload + "}")
                .after();
    }

    private static void assertValue(EventRow row, Mapping.Column column, ValueType type, String expected) {
        for (EventRow form : List.of(row, EventRow.fromBytes(row.toBytes()))) {
            if (expected.startsWith("!")) {
                assertThat(read(form, column, type)).startsWith("!column c: ").contains(expected.substring(1));
            } else {
                assertThat(read(form, column, type)).isEqualTo(expected);
            }
        }
    }
}
