package dev.varve.files.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.varve.files.content.CellMarkers;
import dev.varve.files.content.CellStyle;
import dev.varve.files.content.FileColumns;
import dev.varve.files.content.FileContent;
import dev.varve.files.content.FileLimits;
import dev.varve.files.content.FileRow;
import dev.varve.files.content.FileRowReader;
import dev.varve.model.NestedName;
import dev.varve.model.NestedValue;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import java.io.IOException;
import java.io.StringWriter;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects, one after the other or in an array. The columns are the fields that any of them has, followed by
 * the nested values that the import reads.
 */
final class JsonLinesFormat extends AbstractIterator<FileRow> {
    private static final Pattern START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+[\"}]");
    private static final Pattern FILE_NAME = Pattern.compile("(?i)\\.(jsonl?|ndjson)(\\.gz)?$");

    /** Python writes NaN for a missing number. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(FileLimits.CELL)
                    .build())
            .build();

    private final FileContent content;
    private final Map<String, Integer> fields;
    private final List<NestedName> nested;
    private final CellMarkers markers;
    private final JsonParser parser;
    private long line = 1;

    private JsonLinesFormat(FilePass file, Map<String, Integer> fields, List<NestedName> nested) throws IOException {
        this.nested = nested;
        this.markers = file.markers();
        this.content = file.content();
        this.fields = fields;
        this.parser = JSON.createParser(content.text());
    }

    /** Reads the file twice, since the columns are known only after its last object. */
    static Optional<FileRowReader> open(FilePass file) throws IOException {
        String name = file.content().name();
        if (!START.matcher(file.start().get()).lookingAt()
                && !FILE_NAME.matcher(name).find()) {
            return Optional.empty();
        }
        Map<String, Integer> fields = new LinkedHashMap<>();
        boolean hasRows = new JsonLinesFormat(file, fields, List.of()).collectFields();
        Map<String, NestedName> nested = nestedColumns(file, fields);
        List<String> names = hasRows
                ? Stream.concat(fields.keySet().stream(), nested.keySet().stream())
                        .toList()
                : file.wanted().stream().distinct().toList();
        JsonLinesFormat rows = new JsonLinesFormat(file, fields, List.copyOf(nested.values()));
        return Optional.of(new FileRowReader(
                FileColumns.of(
                        name,
                        null,
                        names,
                        CellStyle.DECIMAL_POINT,
                        file.content().quotes()),
                rows,
                () -> IOUtils.closeQuietly(rows.parser)));
    }

    @Override
    protected @Nullable FileRow computeNext() {
        try {
            return nextObject() ? row() : endOfData();
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    /**
     * The wanted names that reach into the fields, without those that the file shows to be unknown. To tell, it reads
     * rows until each name has had a value, which mostly takes one.
     */
    private static Map<String, NestedName> nestedColumns(FilePass file, Map<String, Integer> fields)
            throws IOException {
        Map<String, NestedName> nested = new LinkedHashMap<>();
        for (String name : file.wanted()) {
            List<NestedName> meanings = NestedName.among(name, fields.keySet());
            if (meanings.size() == 1) {
                nested.put(name, meanings.get(0));
            }
        }
        if (nested.isEmpty()) {
            return nested;
        }
        SetMultimap<NestedName, NestedValue.Kind> found = HashMultimap.create();
        Set<NestedName> sought = new HashSet<>(nested.values());
        JsonLinesFormat rows = new JsonLinesFormat(file, fields, List.of());
        try (rows.parser) {
            while (!sought.isEmpty() && rows.hasNext()) {
                FileRow row = Objects.requireNonNull(rows.next());
                Map<String, NestedValue> parents = new HashMap<>();
                sought.forEach(
                        name -> found.put(name, rows.member(row, name, parents).kind()));
                sought.removeIf(name -> found.get(name).stream().anyMatch(NestedValue.Kind::exists));
            }
        }
        nested.values().removeIf(name -> NestedValue.isUnknown(found.get(name)));
        return nested;
    }

    /** Numbers the fields of all objects, and returns whether there is any object. */
    private boolean collectFields() {
        boolean hasRows = false;
        try (parser) {
            while (nextObject()) {
                hasRows = true;
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    if (fields.putIfAbsent(name, fields.size()) == null && fields.size() > FileLimits.COLUMNS) {
                        throw content.refusal(line, FileLimits.PAST_COLUMNS + ".");
                    }
                    parser.nextToken();
                    parser.skipChildren();
                }
            }
        } catch (IOException e) {
            throw refusal(e);
        }
        return hasRows;
    }

    private boolean nextObject() throws IOException {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
            token = parser.nextToken();
        }
        line = parser.currentTokenLocation().getLineNr();
        if (token != null && token != JsonToken.START_OBJECT) {
            throw content.refusal(line, "a row must be a JSON object, such as {\"id\": 1}.");
        }
        return token != null;
    }

    private FileRow row() throws IOException {
        @Nullable String[] cells = new String[fields.size() + nested.size()];
        BitSet typed = new BitSet();
        BitSet seen = new BitSet();
        String defect = null;
        int length = 0;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            int column = fields.getOrDefault(name, -1);
            if (seen.get(column)) {
                defect = "the object has the field " + BadValue.quote(name) + " twice";
            }
            seen.set(column);
            JsonToken token = parser.nextToken();
            if (token != JsonToken.VALUE_NULL) {
                String cell = token.isStructStart() ? json() : parser.getText();
                cells[column] = markers.json(cell);
                typed.set(column, token.isNumeric());
                length += cell.length();
                content.checkLengths(line, cell.length(), length);
            }
        }
        FileRow row = new FileRow(line, cells, typed, defect, List.of());
        if (!nested.isEmpty()) {
            fillNested(row);
        }
        return row;
    }

    private void fillNested(FileRow row) {
        Map<String, NestedValue> parents = new HashMap<>();
        int column = fields.size();
        for (NestedName name : nested) {
            NestedValue member = member(row, name, parents);
            String value = member.value();
            if (value != null) {
                row.cells()[column] = markers.json(value);
                row.typed().set(column, member.kind() == NestedValue.Kind.NUMBER);
            } else if (member.kind() == NestedValue.Kind.UNREADABLE) {
                row.cells()[column] = FileRow.unreadableCell(member.text());
            }
            column++;
        }
    }

    /** {@code parents} keeps the row's fields that have been parsed. */
    private NestedValue member(FileRow row, NestedName name, Map<String, NestedValue> parents) {
        return parents.computeIfAbsent(name.column(), field -> NestedValue.of(row.cell(fields.getOrDefault(field, -1))))
                .at(name.path());
    }

    /** An object or an array is a cell that holds its JSON. */
    private String json() throws IOException {
        StringWriter json = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(json)) {
            int depth = 0;
            do {
                JsonToken token = parser.currentToken();
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (token.isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (depth > 0 && json.getBuffer().length() <= FileLimits.CELL && parser.nextToken() != null);
        }
        return json.toString();
    }

    private Refusal refusal(IOException failure) {
        if (!(failure instanceof JsonProcessingException invalid)) {
            return content.refusal(failure);
        }
        // The parser notices a cut-off object only where the next one starts, so name the line of the object.
        long at = parser.getParsingContext().inRoot() ? parser.currentLocation().getLineNr() : line;
        String cause = StringUtils.substringBefore(invalid.getOriginalMessage(), "\n");
        return content.refusal(
                at,
                invalid instanceof StreamConstraintsException
                        ? "a value is past a limit: " + StringUtils.substringBefore(cause, ", from `") + ")."
                        : "this is not valid JSON: " + content.quotes().text(StringUtils.substringBefore(cause, ": "))
                                + ". Each line must hold one object.");
    }
}
