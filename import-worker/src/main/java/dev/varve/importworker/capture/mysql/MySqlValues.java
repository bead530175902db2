package dev.varve.importworker.capture.mysql;

import dev.varve.importworker.capture.mysql.types.MySqlSnapshotQuery;
import dev.varve.importworker.capture.mysql.types.MySqlTypes;
import dev.varve.importworker.capture.source.SourceColumn;
import dev.varve.importworker.capture.source.SourceConnection;
import dev.varve.importworker.capture.source.SourceValues;
import dev.varve.mapping.join.JoinEquality;
import dev.varve.model.Source;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The values of a MySQL or MariaDB source. */
public record MySqlValues(SourceConnection link, Source.Database source) implements SourceValues {
    private static final String ALL_BYTES = IntStream.range(0, 256)
            .mapToObj(value -> HexFormat.of().toHexDigits((byte) value))
            .collect(Collectors.joining("", "X'", "'"));

    /** In rising precedence, all of them above the character sets that are not Unicode. */
    private static final List<String> UNICODE =
            List.of("ucs2", "utf8", "utf8mb3", "utf16", "utf16le", "utf32", "utf8mb4");

    private static final String HEX_DIGITS = IntStream.range(0, 16)
            .mapToObj(digit -> "SELECT " + digit + " AS digit")
            .collect(Collectors.joining(" UNION ALL ", "(", ")"));

    public Map<String, String> engineSettings(boolean readsLog) throws SQLException {
        Map<String, String> settings = new HashMap<>();
        settings.put("bigint.unsigned.handling.mode", "precise");
        settings.put("enable.time.adjuster", "false");
        // In the other modes, a date such as February 30 in any table ends the reading of the log.
        settings.put("time.precision.mode", "structured");
        settings.put("snapshot.query.mode", "custom");
        settings.put("snapshot.query.mode.custom.name", MySqlSnapshotQuery.NAME);
        settings.put("converters", "values");
        settings.put("values.type", MySqlTypes.class.getName());
        settings.put("values." + MySqlTypes.MARIADB, Boolean.toString(isMariaDb()));
        settings.put("values." + MySqlTypes.READS_LOG, Boolean.toString(readsLog));
        if (readsLog && isMariaDb()) {
            labelsWithEmoji().forEach((place, label) -> settings.put("values." + MySqlTypes.LABEL + place, label));
        }
        if (readsLog) {
            for (String characterSet : link.texts("""
                    SELECT character_set_name FROM information_schema.character_sets
                    WHERE maxlen = 1 AND character_set_name <> 'binary'""")) {
                settings.put("values." + MySqlTypes.CHARACTERS + characterSet, characters(characterSet));
            }
        }
        return settings;
    }

    /** The catalog prints a question mark for an emoji, but a variable of the column's type holds the real label. */
    private Map<String, String> labelsWithEmoji() throws SQLException {
        record Labelled(String table, String column, boolean isSet, int mostLabels) {}
        List<Labelled> columns = link.list(
                """
                SELECT table_name, column_name, data_type = 'set', column_type FROM information_schema.columns
                WHERE table_schema = ? AND data_type IN ('enum', 'set') AND column_type LIKE '%?%'
                  AND privileges LIKE '%select%'""",
                row -> new Labelled(
                        row.getString(1),
                        row.getString(2),
                        row.getBoolean(3),
                        StringUtils.countMatches(row.getString(4), "','") + 1),
                source.database());
        link.execute("SET sql_mode = ''");
        Map<String, String> labels = new HashMap<>();
        for (Labelled labelled : columns) {
            List<String> path = List.of(source.database(), labelled.table(), labelled.column());
            String quoted = path.stream().map(MySqlTables::quote).collect(Collectors.joining("."));
            for (int index = 0; index < labelled.mostLabels(); index++) {
                link.execute(
                        "BEGIN NOT ATOMIC DECLARE label TYPE OF %s DEFAULT %s; SET @label = CAST(label AS CHAR); END"
                                .formatted(quoted, labelled.isSet() ? "1 << " + index : index + 1));
                labels.put(String.join(".", path) + '.' + index, link.text("SELECT coalesce(@label, '')"));
            }
        }
        return labels;
    }

    private String characters(String singleByteSet) throws SQLException {
        return link.text("SELECT CONVERT(CONVERT(%s USING `%s`) USING utf8mb4)".formatted(ALL_BYTES, singleByteSet));
    }

    @Override
    public List<SourceColumn> columns(String table) throws SQLException {
        return link.list(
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

    /** The wider character set decides a comparison, and within one set its binary collation. */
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
        link.list("""
                SELECT code, coalesce(%1$s, '')
                FROM (SELECT a.digit << 12 | b.digit << 8 | c.digit << 4 | d.digit AS code
                      FROM %2$s a, %2$s b, %2$s c, %2$s d) codes
                WHERE code NOT BETWEEN 55296 AND 57343""".formatted(weight, HEX_DIGITS), row -> Map.entry(row.getInt(1), row.getString(2)))
                .forEach(character -> weights[character.getKey()] = character.getValue());
        List<String> ofTwoEmoji = link.texts(
                "SELECT DISTINCT %s FROM (SELECT 128512 AS code UNION ALL SELECT 128513) codes".formatted(weight));
        weights[JoinEquality.SUPPLEMENTARY] = ofTwoEmoji.size() == 1 ? ofTwoEmoji.get(0) : null;
        return weights;
    }

    private static String characterSet(String collation) {
        return StringUtils.substringBefore(collation, '_');
    }

    private boolean isMariaDb() {
        return source.engine() == Source.Database.Engine.MARIADB;
    }
}
