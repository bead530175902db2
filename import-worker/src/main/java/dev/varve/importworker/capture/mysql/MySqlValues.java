package dev.varve.importworker.capture.mysql;

import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.Source;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Asks MySQL or MariaDB how it spells and compares the values of a column. */
record MySqlValues(SourceConnection server, Source.Database source) implements SourceValues {

    /** The Unicode character sets in rising precedence. All other sets rank below them. */
    private static final List<String> UNICODE =
            List.of("ucs2", "utf8", "utf8mb3", "utf16", "utf16le", "utf32", "utf8mb4");

    private static final String HEX_DIGITS = IntStream.range(0, 16)
            .mapToObj(digit -> "SELECT " + digit + " AS digit")
            .collect(Collectors.joining(" UNION ALL ", "(", ")"));

    @Override
    public List<SourceColumn> columns(String table) throws SQLException {
        return server.list(
                """
                SELECT column_name, data_type, is_nullable = 'NO', collation_name FROM information_schema.columns
                WHERE table_schema = ? AND table_name = ?""",
                row -> column(row.getString(1), kind(row.getString(2), row.getBoolean(3)), row.getString(4)),
                source.database(),
                table);
    }

    private static SourceColumn.Kind kind(String type, boolean required) {
        return switch (type) {
            case "enum" -> SourceColumn.Kind.ENUM;
            case "set" -> SourceColumn.Kind.SET;
            case "float" -> SourceColumn.Kind.FLOAT;
            case "date", "datetime", "timestamp" ->
                required ? SourceColumn.Kind.REQUIRED_DATE : SourceColumn.Kind.OTHER;
            case "year" -> required ? SourceColumn.Kind.REQUIRED_YEAR : SourceColumn.Kind.OTHER;
            default -> SourceColumn.Kind.OTHER;
        };
    }

    /**
     * Of two columns, the one with the wider character set decides a comparison; within one set, a binary collation
     * does.
     */
    private static SourceColumn column(String name, SourceColumn.Kind kind, @Nullable String collation) {
        if (collation == null || collation.equals("binary")) {
            return new SourceColumn(name, kind, 0, false, null);
        }
        boolean exact = collation.endsWith("_bin");
        boolean padSpace = !collation.contains("_nopad_") && !collation.contains("_0900_");
        int precedence = 2 * (UNICODE.indexOf(characterSet(collation)) + 1) + (exact ? 2 : 1);
        return new SourceColumn(name, kind, precedence, padSpace, exact ? null : collation);
    }

    @Override
    public @Nullable String[] weights(String collation) throws SQLException {
        String weight = "HEX(WEIGHT_STRING(CONVERT(CHAR(code USING utf32) USING `%s`) COLLATE `%s`))"
                .formatted(characterSet(collation), collation);
        @Nullable String[] weights = new String[JoinEquality.CHARACTERS];
        server.pairs("""
                SELECT code, coalesce(%1$s, '')
                FROM (SELECT a.digit << 12 | b.digit << 8 | c.digit << 4 | d.digit AS code
                      FROM %2$s a, %2$s b, %2$s c, %2$s d) codes
                WHERE code NOT BETWEEN 55296 AND 57343""".formatted(weight, HEX_DIGITS))
                .forEach((code, value) -> weights[Integer.parseInt(code)] = value);
        List<String> ofTwoEmoji = server.texts(
                "SELECT DISTINCT %s FROM (SELECT 128512 AS code UNION ALL SELECT 128513) codes".formatted(weight));
        weights[JoinEquality.SUPPLEMENTARY] = ofTwoEmoji.size() == 1 ? ofTwoEmoji.get(0) : null;
        return weights;
    }

    private static String characterSet(String collation) {
        return StringUtils.substringBefore(collation, '_');
    }
}
