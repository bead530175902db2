package dev.varve.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.model.value.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records for tests. Their JSON is written with single quotes, which become double ones. */
public final class Fixtures {
    /** 2026-01-01, in milliseconds. */
    static final long NEW_YEAR = 1_767_225_600_000L;

    static final long PRODUCED = NEW_YEAR + 5000;
    static final String SOURCE = "{'ts_ms':" + NEW_YEAR + ",'lsn':7}";

    private Fixtures() {}

    static EventDecoder decoder(Source.Topics.Format format) {
        return new EventDecoder(new Source.Topics("cdc", format, null, null, null, null, null), null);
    }

    static EventDecoder debezium() {
        return decoder(Source.Topics.Format.DEBEZIUM);
    }

    static EventDecoder plain() {
        return decoder(Source.Topics.Format.JSON);
    }

    static byte[] bytes(String json) {
        return json == null ? null : json.replace('\'', '"').getBytes(UTF_8);
    }

    /** Headers are names and values in turn. */
    static RawRecord record(String key, String value, String... headers) {
        Map<String, byte[]> byName = new HashMap<>();
        for (int i = 0; i < headers.length; i += 2) {
            byName.put(headers[i], bytes(headers[i + 1]));
        }
        return new RawRecord(bytes(key), bytes(value), byName, PRODUCED);
    }

    static String envelope(String op, String after, String source) {
        return "{'before':null,'after':%s,'source':%s,'op':'%s','ts_ms':%d}".formatted(after, source, op, NEW_YEAR + 9);
    }

    static Event.Change change(EventDecoder decoder, RawRecord record) {
        Event event = decoder.decode(record);
        assertThat(event).isInstanceOf(Event.Change.class);
        return (Event.Change) event;
    }

    static Event.Change change(String key, String value, String... headers) {
        return change(debezium(), record(key, value, headers));
    }

    static String reason(EventDecoder decoder, RawRecord record) {
        Event event = decoder.decode(record);
        assertThat(event).isInstanceOf(Event.Bad.class);
        return ((Event.Bad) event).reason();
    }

    /** The row of an event without a schema. */
    static EventRow row(String json) {
        return change(null, envelope("u", json, SOURCE)).after();
    }

    /** The column's value, or its error after an exclamation mark. */
    static String read(EventRow row, Mapping.Column column, ValueType type) {
        RowErrors errors = new RowErrors();
        String value = new EventRows(List.of(row)).read(column, type, errors)[0];
        if (!errors.has(0)) {
            return value;
        }
        assertThat(value).isNull();
        return "!" + errors.byRow().get(0);
    }

    static String text(EventRow row, String column) {
        return read(row, Mapping.Column.named(column), ValueType.TEXT);
    }
}
