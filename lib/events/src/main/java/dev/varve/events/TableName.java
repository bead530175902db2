package dev.varve.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A source table as a Debezium event names it. A part that the event lacks is empty, as is MySQL's schema. */
public record TableName(String database, String schema, String table) {
    /** For an event that names no table. */
    public static final TableName NONE = new TableName("", "", "");

    public boolean isNamed() {
        return !table.isEmpty();
    }

    /**
     * Whether one of the patterns gives this name whole, or without its leading parts: {@code shop.public.orders},
     * {@code public.orders} or {@code orders}. A {@code *} stands for any text. Where the event gives only the table's
     * own name, as flattening may, a pattern's last part decides.
     */
    public boolean matches(List<String> patterns) {
        List<String> names = List.of(toString(), dotted(schema, table), table);
        boolean unqualified = database.isEmpty() && schema.isEmpty() && !table.contains(".");
        return patterns.stream()
                .map(pattern -> unqualified ? pattern.substring(pattern.lastIndexOf('.') + 1) : pattern)
                .map(TableName::regex)
                .anyMatch(regex ->
                        names.stream().anyMatch(name -> regex.matcher(name).matches()));
    }

    public long digest() {
        return Hashing.murmur3_128()
                .hashString(String.join("\0", database, schema, table), UTF_8)
                .asLong();
    }

    @Override
    public String toString() {
        return dotted(database, schema, table);
    }

    private static Pattern regex(String pattern) {
        return Pattern.compile(
                Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")), Pattern.DOTALL);
    }

    private static String dotted(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining("."));
    }
}
