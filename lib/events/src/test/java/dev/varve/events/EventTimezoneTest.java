package dev.varve.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.events.cell.CellReader;
import dev.varve.events.format.JsonReader;
import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.model.Source.Topics.Format;
import dev.varve.model.value.ValueType;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each value spells midnight on 1 January 2026, when Oslo is an hour ahead of UTC. */
class EventTimezoneTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DEBEZIUM | io.debezium.time.Timestamp              | 1767225600000          | true
            DEBEZIUM | io.debezium.time.MicroTimestamp         | 1767225600000000       | true
            DEBEZIUM | io.debezium.time.NanoTimestamp          | 1767225600000000000    | true
            DEBEZIUM | io.debezium.time.IsoTimestamp           | '2026-01-01T00:00:00Z' | true
            DEBEZIUM | io.debezium.time.Date                   | 20454                  | true
            DEBEZIUM | io.debezium.time.ZonedTimestamp         | '2026-01-01T00:00:00Z' | false
            DEBEZIUM | org.apache.kafka.connect.data.Timestamp | 1767225600000          | true
            JSON     | org.apache.kafka.connect.data.Timestamp | 1767225600000          | false
            JSON     | timestamp-micros                        | 1767225600000000       | false
            JSON     | local-timestamp-micros                  | 1767225600000000       | true
            DEBEZIUM | a.plain.bigint                          | 1767225600000          | false
            """)
    void theSchemaTellsWhetherATimeIsLocal(Format format, String logicalType, String value, boolean local) {
        String document = """
                {'schema': {'type': 'struct', 'fields': [{'field': 'at', 'type': '%s', 'name': '%s'}]},
                 'payload': {'at': %s}}""".formatted(value.startsWith("'") ? "string" : "int64", logicalType, value);
        assertThat(readInOslo(format, document, "at")).isEqualTo(midnight(local));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            JSON     | at             | '2026-01-01 00:00'     | true
            JSON     | at             | '2026-01-01T00:00:00Z' | false
            JSON     | at             | 1767225600000          | false
            JSON     | at             | '1767225600000'        | false
            DEBEZIUM | at             | 1767225600000          | true
            DEBEZIUM | __source_ts_ms | 1767225600000          | false
            """)
    void withoutASchemaOnlyDebeziumsCountsAreLocal(Format format, String column, String value, boolean local) {
        assertThat(readInOslo(format, "{'%s': %s}".formatted(column, value), column))
                .isEqualTo(midnight(local));
    }

    @ParameterizedTest
    @CsvSource({"9223372036825200000, 9999-12-31 00:00:00", "-9223372036832400000, 0001-01-01 00:00:00"})
    void infinityStays(String count, String expected) {
        assertThat(readInOslo(Format.DEBEZIUM, "{'at': " + count + "}", "at")).isEqualTo(expected);
    }

    private static String midnight(boolean local) {
        return local ? "2025-12-31 23:00:00" : "2026-01-01 00:00:00";
    }

    /** The row passes through the form in which a join keeps it. */
    private static String readInOslo(Format format, String document, String column) {
        EventRow row = new EventRowReader(new CellReader(format == Format.DEBEZIUM))
                .read(new JsonReader().read(Fixtures.bytes(document)));
        Source.Topics source = new Source.Topics("cdc", format, null, null, null, null, "Europe/Oslo");
        Mapping.Column inMillis = new Mapping.Column(List.of(column), Mapping.Unit.MS, null, null);
        return new EventRows(List.of(EventRow.fromBytes(row.toBytes())), source)
                .read(inMillis, ValueType.TIMESTAMP, new RowErrors())[0];
    }
}
