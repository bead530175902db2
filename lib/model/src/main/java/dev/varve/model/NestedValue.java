package dev.varve.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueType;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A column's JSON, or a member of it at any depth. Members are found as columns are, and an array's by their positions
 * from 0. Text that holds JSON has that JSON's members. Each level is parsed when it is first asked for, so an instance
 * serves one thread.
 */
public final class NestedValue {
    public enum Kind {
        /** An object or an array. Its text is its JSON. */
        CONTAINER,
        STRING,
        /** Its text is as the JSON spells it. */
        NUMBER,
        BOOLEAN,
        NULL,
        /** There is no value, since something on the way is null or an array is too short. */
        VOID,
        /** There is no value, since an object on the way lacks the member. */
        MISSING,
        /** Something on the way can't have members. Its text says so, and can follow a column's name. */
        UNREADABLE;

        public boolean exists() {
            return this != VOID && this != MISSING && this != UNREADABLE;
        }

        /** Whether it speaks against the name that was asked for, which may be mistyped. A null parent doesn't. */
        public boolean isLack() {
            return this == MISSING || this == UNREADABLE;
        }
    }

    private static final int LONGEST_LISTED_PATH = 200;

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(2 * ValueType.MOST_DIGITS + 2)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final Kind kind;
    private final String text;
    private final String path;
    private @Nullable Map<String, NestedValue> members;
    private boolean array;

    private NestedValue(Kind kind, String text, String path) {
        this.kind = kind;
        this.text = text;
        this.path = path;
    }

    /** A column's value. */
    public static NestedValue of(@Nullable String json) {
        return json == null ? new NestedValue(Kind.NULL, "", "") : new NestedValue(Kind.STRING, json, "");
    }

    /** Whether some rows show that their source has no such member, given the kinds of what a path gave in them. */
    public static boolean isUnknown(Collection<Kind> found) {
        return found.stream().noneMatch(Kind::exists) && found.stream().anyMatch(Kind::isLack);
    }

    public Kind kind() {
        return kind;
    }

    /** Empty if it is null or there is no value. */
    public String text() {
        return text;
    }

    /** Its text; null if it is null, there is no value, or it is unreadable. */
    public @Nullable String value() {
        return kind.exists() && kind != Kind.NULL ? text : null;
    }

    /** The way from the column to here, as the JSON spells it and with a dot before each step: {@code .0.sku}. */
    public String path() {
        return path;
    }

    /** The member at the end of a {@link NestedName#path}. */
    public NestedValue at(String rest) {
        if (kind == Kind.NULL || text.isBlank() || StringUtils.strip(text).equals("null")) {
            return none(Kind.VOID);
        }
        Map<String, NestedValue> own = members();
        if (own == null) {
            return unreadable("is no valid JSON object or array, so it has no " + BadValue.quote(rest)
                    + "; mend the value, or read the column whole");
        }
        return array ? element(own, rest) : member(own, rest);
    }

    /** Adds the {@link #path} of each member that has none itself, until there are that many. Of an array it takes the first. */
    public void addLeafPaths(Set<String> paths, int most) {
        if (paths.size() >= most || path.length() > LONGEST_LISTED_PATH) {
            return;
        }
        Map<String, NestedValue> own = kind == Kind.CONTAINER || path.isEmpty() ? members() : null;
        if (own != null) {
            own.values().stream().limit(array ? 1 : most).forEach(member -> member.addLeafPaths(paths, most));
        } else if (!path.isEmpty()) {
            paths.add(path);
        }
    }

    private NestedValue element(Map<String, NestedValue> elements, String rest) {
        String position = StringUtils.substringBefore(rest, '.');
        NestedValue element = elements.get(position);
        if (element != null) {
            return position.equals(rest) ? element : element.at(rest.substring(position.length() + 1));
        }
        // Some producers write an empty object as an empty array.
        return elements.isEmpty() || position.matches("0|[1-9]\\d*")
                ? none(Kind.VOID)
                : unreadable("is an array, so it has no " + BadValue.quote(position)
                        + "; name an element by its position, from 0");
    }

    /** Exact names are tried first at every dot, since comparing loosely costs far more. */
    private NestedValue member(Map<String, NestedValue> own, String rest) {
        NestedValue exact = own.get(rest);
        if (exact != null) {
            return exact;
        }
        List<NestedName> deeper = NestedName.cut(rest, start -> own.containsKey(start) ? List.of(start) : List.of());
        List<String> names = deeper.isEmpty()
                ? NestedName.columnsRead(rest, own.keySet())
                : List.of(deeper.get(0).column());
        if (names.size() > 1) {
            return unreadable("has several members that match " + BadValue.quote(rest) + "; give the exact name");
        }
        NestedValue found = names.isEmpty() ? null : own.get(names.get(0));
        if (found == null) {
            return none(Kind.MISSING);
        }
        deeper = deeper.isEmpty() ? NestedName.among(rest, names) : deeper;
        return deeper.isEmpty() ? found : found.at(deeper.get(0).path());
    }

    /** Null unless the text is one object or array. */
    private @Nullable Map<String, NestedValue> members() {
        if (members == null) {
            try (JsonParser parser = JSON.createParser(text.toCharArray())) {
                members = read(parser);
            } catch (IOException invalid) {
                return null;
            }
        }
        return members;
    }

    private @Nullable Map<String, NestedValue> read(JsonParser parser) throws IOException {
        JsonToken start = parser.nextToken();
        if (start == null || !start.isStructStart()) {
            return null;
        }
        array = start == JsonToken.START_ARRAY;
        Map<String, NestedValue> found = new LinkedHashMap<>();
        for (JsonToken token = parser.nextValue(); !token.isStructEnd(); token = parser.nextValue()) {
            String name = array ? Integer.toString(found.size()) : parser.currentName();
            found.put(name, current(parser, token, path + "." + name));
        }
        return parser.nextToken() == null ? found : null;
    }

    private NestedValue current(JsonParser parser, JsonToken token, String at) throws IOException {
        if (token.isStructStart()) {
            int from = (int) parser.currentTokenLocation().getCharOffset();
            int to = (int) parser.skipChildren().currentLocation().getCharOffset();
            return new NestedValue(Kind.CONTAINER, text.substring(from, to), at);
        }
        if (token == JsonToken.VALUE_NULL) {
            return new NestedValue(Kind.NULL, "", at);
        }
        return new NestedValue(
                token.isNumeric() ? Kind.NUMBER : token.isBoolean() ? Kind.BOOLEAN : Kind.STRING, parser.getText(), at);
    }

    private NestedValue none(Kind why) {
        return new NestedValue(why, "", path);
    }

    private NestedValue unreadable(String complaint) {
        return new NestedValue(Kind.UNREADABLE, "can't be read: " + BadValue.quote(text) + " " + complaint, path);
    }
}
