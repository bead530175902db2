package dev.varve.modelservice.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.varve.model.Property;
import dev.varve.model.json.Json;
import dev.varve.modelservice.search.FoundRow;
import dev.varve.modelservice.search.SearchedTable;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers with all of a query's rows as one JSON document, which is written as they are read. */
final class StreamedRows {
    private StreamedRows() {}

    static Response answer(SearchedTable table, Consumer<Consumer<FoundRow>> rows) {
        StreamingOutput body = out -> write(table, rows, out);
        return Response.ok(body, MediaType.APPLICATION_JSON).build();
    }

    private static void write(SearchedTable table, Consumer<Consumer<FoundRow>> rows, OutputStream out)
            throws IOException {
        JsonGenerator json = Json.MAPPER.createGenerator(out);
        json.writeStartObject();
        json.writeArrayFieldStart("columns");
        for (Property property : table.entity().properties()) {
            json.writeString(property.name());
        }
        json.writeEndArray();
        json.writeStringField("warning", table.warning());
        json.writeArrayFieldStart("rows");
        rows.accept(row -> write(row, json));
        json.writeEndArray();
        json.writeEndObject();
        // Not closed after a failure, since that would add the brackets that make the document look whole.
        json.close();
    }

    private static void write(FoundRow row, JsonGenerator json) {
        try {
            json.writeStartObject();
            for (Map.Entry<String, @Nullable String> value : row.values().entrySet()) {
                json.writeStringField(value.getKey(), value.getValue());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
