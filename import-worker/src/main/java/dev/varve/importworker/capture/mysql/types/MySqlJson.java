package dev.varve.importworker.capture.mysql.types;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** Spells MySQL's JSON the same in a snapshot and in the log, which differ in spaces, escapes and exponents. */
final class MySqlJson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private MySqlJson() {}

    static String text(Object value) {
        try {
            if (value instanceof byte[] logged) {
                // The server reads an empty value, as INSERT IGNORE leaves in a NOT NULL column, as JSON's null.
                return logged.length == 0 ? "null" : compact(JsonBinary.parseAsString(logged));
            }
            return compact((String) value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String compact(String json) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonParser parser = JSON.createParser(json);
                JsonGenerator generator = JSON.createGenerator(text)) {
            while (parser.nextToken() != null) {
                if (parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                    generator.writeNumber(
                            parser.getDecimalValue().stripTrailingZeros().toPlainString());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            }
        }
        return text.toString();
    }
}
