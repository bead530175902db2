package dev.varve.e2e.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedVarve.class)
class MariaDbValuesTest extends MariaDbForClass {
    private static final String LABELS = "'it''s', 'back\\\\slash', 'a\\\\''b', 'two\\nlines', 'é\"'";

    private static final ValueMatrix TYPES = new ValueMatrix()
            .add("tinyint", "integer", "-128", "127")
            .add("tinyint unsigned", "integer", "255")
            .add("boolean", "integer", "0", "1", "2")
            .add("smallint unsigned", "integer", "65535")
            .add("mediumint", "integer", "-8388608")
            .add("mediumint unsigned", "integer", "16777215")
            .add("int(12) zerofill", "text", "4294967295", "7")
            .add("bigint", "integer", "-9223372036854775808")
            .add("bigint unsigned", "decimal", "18446744073709551615")
            .add("decimal(65, 30)", "decimal", "-" + "9".repeat(35) + "." + "9".repeat(30), "0")
            .add("decimal(6, 2) zerofill", "text", "1.50")
            .add("float", "decimal", "3.1415927", "16777216", "-0e0 -> 0", "1e-7 -> 0.0000001")
            .add("float unsigned DEFAULT 0.1", "decimal", "1234567.9")
            .add("float(9, 4)", "decimal", "3.14159 -> 3.1416")
            .add("float(30)", "decimal", "0.30000000000000004")
            .add("double", "decimal", "0.30000000000000004", "1e22 -> 1" + "0".repeat(22))
            .add("double(20, 2)", "decimal", "1.1")
            .add("real", "decimal", "0.123456789012")
            .add("bit(1)", "text", "1 -> true", "0 -> false")
            .add("bit(10)", "text", "b'101' -> 0000000101", "0 -> 0000000000")
            .add("bit(64)", "decimal", "18446744073709551615")
            .add("date", "date", "'0001-01-01'", "'1582-10-10'", "'0000-00-00' -> null", "'2026-00-07' -> null")
            .add("date DEFAULT '0000-00-00'", "text", "'2026-02-30'", "'0000-01-01' -> null", "'9999-12-31'")
            .add("date DEFAULT '2026-02-31'", "date", "'2026-03-00' -> null")
            .add("datetime", "timestamp", "'0001-01-01 00:00:00'", "'1582-10-10 01:02:03'", "0 -> null")
            .add("datetime(3) DEFAULT 0", "text", "'2026-02-30 01:02:03' -> 2026-02-30T01:02:03")
            .add("datetime(6)", "timestamp", "'9999-12-31 23:59:59.999999'", "'1969-12-31 23:59:59.000001'")
            .add("timestamp(6) NULL DEFAULT 0", "timestamp", "'1970-01-01 00:00:01.000007'", "0 -> null")
            .add("timestamp NULL DEFAULT now()", "timestamp", "'2038-01-19 03:14:07'")
            .add("time", "text", "'-838:59:59'", "'838:59:59'", "'00:00:00'", "'-00:00:01'")
            .add("time(1)", "text", "'-00:00:00.5'", "'-01:02:03.9'")
            .add("time(4)", "text", "'-00:00:00.0001'", "'24:00:00.1234'")
            .add("time(6)", "text", "'-838:59:58.999999'", "'00:00:00.000001'")
            .add("year", "integer", "1901", "2155", "0 -> null")
            .add("char(5)", "text", "'NO  ' -> NO", "''", "' 😀'")
            .add("varchar(300)", "text", "'NO  '", "'😀'")
            .add("nchar(5)", "text", "'é'")
            .add("text", "text", "'é\r\n'")
            .add("varchar(9) CHARACTER SET latin1", "text", "'é€'", "X'C381' -> Ã\u0081")
            .add("tinytext CHARACTER SET dec8", "text", "'Œé'")
            .add("char(9) COLLATE cp1251_bin", "text", "'Жук'")
            .add("varchar(9) CHARACTER SET utf8mb3", "text", "'é€'")
            .add("char(9) CHARACTER SET ucs2", "text", "'é€'")
            .add("varchar(9) CHARACTER SET utf16", "text", "'é😀'")
            .add("varchar(9) CHARACTER SET utf16le", "text", "'é😀'")
            .add("char(9) CHARACTER SET utf32", "text", "'é😀'")
            .add("varchar(9) CHARACTER SET sjis", "text", "'日本'")
            .add("varchar(9) CHARACTER SET cp932", "text", "'日本①'")
            .add("varchar(9) CHARACTER SET ujis", "text", "'日本'")
            .add("varchar(9) CHARACTER SET eucjpms", "text", "'日本①'")
            .add("varchar(9) CHARACTER SET gbk", "text", "'中文'")
            .add("varchar(9) CHARACTER SET big5", "text", "'中文'")
            .add("varchar(9) CHARACTER SET euckr", "text", "'한똠'")
            .add("text COMPRESSED", "text", "''", "'é'", "'" + "é😀".repeat(200) + "'")
            .add("varchar(255) COMPRESSED CHARACTER SET latin1", "text", "'é'", "'" + "é".repeat(255) + "'")
            .add("blob COMPRESSED", "text", "X'00' -> AA==", "REPEAT(X'00', 300) -> " + "A".repeat(400))
            .add("binary(4)", "text", "X'01' -> AQAAAA==", "'' -> AAAAAA==", "'a ' -> YSAAAA==")
            .add("varbinary(4)", "text", "X'ff00' -> /wA=", "''")
            .add("blob", "text", "X'ff00' -> /wA=")
            .add(
                    "enum(" + LABELS + ", 'a,b', 'spaced ') DEFAULT 'a,b'",
                    "text",
                    "1 -> it's",
                    "2 -> back\\slash",
                    "3 -> a\\'b",
                    "4 -> two\nlines",
                    "5 -> é\"",
                    "'a,b'",
                    "'spaced'",
                    "'unknown' -> ")
            .add("enum('👍', '👎', '?') COLLATE utf8mb4_bin", "text", "'👍'", "'👎'", "'?'")
            .add("set('a', '👍') COLLATE utf8mb4_bin", "text", "'a,👍'")
            .add("set(" + LABELS + ")", "text", "3 -> it's,back\\slash", "''", "28 -> a\\'b,two\nlines,é\"")
            .add("json", "text", "'\n{\"a\" :  1.0}'", "'null'")
            .add("uuid", "text", "'123e4567-e89b-12d3-a456-426614170000'", "'00000000-0000-0000-0000-000000000000'")
            .add("inet4", "text", "'10.0.0.0'", "'255.1.2.3'")
            .add("inet6 DEFAULT '::1'", "text", "'::'", "'2001:db8::'", "'::ffff:1.2.3.4'", "'1::3:4:5:6:7:8'", "'::1'")
            .add(
                    "point",
                    "text",
                    "POINT(1, 2) -> {\"x\":1,\"y\":2,\"wkb\":\"AQEAAAAAAAAAAADwPwAAAAAAAABA\",\"srid\":null}")
            .add(
                    "geometry",
                    "text",
                    "ST_GeomFromText('POINT(1 2)', 4326) -> {\"wkb\":\"AQEAAAAAAAAAAADwPwAAAAAAAABA\",\"srid\":4326}");

    MariaDbValuesTest(VarveClient varve) throws SQLException {
        super(varve);
    }

    @Test
    void everyTypeIsRightInASnapshotAndInTheLog() throws SQLException {
        execute(TYPES.create("t") + TYPES.insert("t", 0));
        varve.apply(source("") + shop.entity("t", "t", TYPES.properties()));
        shop.catchUp();
        execute(TYPES.insert("t", 100));
        shop.catchUp();
        assertSoftly(softly -> {
            TYPES.check(softly, varve, shop.slug("t"), 0, "a snapshot");
            TYPES.check(softly, varve, shop.slug("t"), 100, "the log");
        });

        // Now Debezium knows the types as they were typed, and not as the server prints them.
        execute("DROP TABLE t;" + TYPES.create("t") + TYPES.insert("t", 0) + TYPES.insert("t", 100));
        shop.catchUp();
        assertThat(shop.versions("t", "id")).doesNotHaveDuplicates();
        shop.delete("t");
    }

    @Test
    void anOddValueCostsAtMostItsRow() throws SQLException {
        execute("""
                CREATE TABLE orders (id int PRIMARY KEY, due date NOT NULL, unread datetime);
                INSERT INTO orders VALUES (1, '2026-02-30', NULL), (2, 0, '2026-02-30')""");
        varve.apply(source("") + shop.entity("orders", "orders", "id:integer", "due:date"));
        varve.attempt("wait", "--timeout", 90);
        execute("""
                CREATE TABLE uncaptured (day date, address inet6, body text COMPRESSED, orders int)
                    SEQUENCE = 0;
                INSERT INTO uncaptured VALUES ('2026-02-30', '::1', REPEAT('x', 999), 1);
                INSERT INTO orders VALUES (3, '2026-04-31', NULL), (4, 0, '2026-02-30'), (5, '2026-03-01', NULL)""");
        varve.attempt("wait", "--timeout", 90);

        assertThat(shop.current("orders", "id, due")).containsExactly("2|null", "4|null", "5|2026-03-01");
        assertThat(varve.json("rejects", shop.slug("orders")))
                .hasSize(2)
                .allSatisfy(reject -> assertThat(reject.toString()).contains(".orders.", "column due"));
        shop.delete("orders");
    }

    /** The first table stands in for what the first release made of the second. */
    @Test
    void keysThatTheFirstReleaseMisspelledKeepTheirHistory() throws SQLException {
        execute("""
                CREATE TABLE t (label varchar(9), ratio double, day date, n int, PRIMARY KEY (label, ratio, day));
                INSERT INTO t VALUES ('a\\\\,b', 1, '2026-01-01', 0), ('c,d', 3.14159, '1970-01-01', 0);
                CREATE TABLE real_t (label enum('a,b', 'c,d'), ratio float, day date, n int, PRIMARY KEY (label, ratio, day));
                INSERT INTO real_t VALUES ('a,b', 1, '2026-01-01', 0), ('c,d', 3.1415927, 0, 0)""");
        varve.apply(source("") + """
                  - title: %1$s_t
                    properties:
                      - {name: label, key: true}
                      - {name: ratio, type: decimal, key: true}
                      - {name: day, type: date, key: true}
                      - {name: n}
                    imports: [{name: live, source: %1$s, from: t}]
                """.formatted(shop.name));
        shop.catchUp();
        varve.database()
                .execute("UPDATE stg.entity SET has_former_keys = true WHERE slug = '%s'".formatted(shop.slug("t")));
        execute("RENAME TABLE t TO old_t, real_t TO t");
        shop.catchUp();
        execute("UPDATE t SET n = 1; INSERT INTO t VALUES ('a,b', 2, '2026-01-01', 0)");
        shop.catchUp();

        assertThat(shop.versions("t", "label, ratio, day, n"))
                .containsExactlyInAnyOrder(
                        "a\\,b|1|2026-01-01|0|f",
                        "a\\,b|1|2026-01-01|1|f",
                        "c,d|3.14159|1970-01-01|0|f",
                        "c,d|3.14159|1970-01-01|1|f",
                        "a,b|2|2026-01-01|0|f");
        shop.delete("t");
    }

    /** The server's own join is the oracle. */
    @Test
    void joinsCompareAsTheSourceDoes() throws SQLException {
        List<String> collations = List.of(
                "utf8mb4_general_ci",
                "utf8mb4_unicode_ci",
                "utf8mb4_general_nopad_ci",
                "utf8mb4_uca1400_as_ci",
                "utf8mb4_bin",
                "latin1_swedish_ci",
                "latin1_general_cs");
        String columns = each(collations, "c%1$d varchar(9) COLLATE %2$s");
        execute("CREATE TABLE word (" + columns + ", PRIMARY KEY (c0)); CREATE TABLE t (id serial, " + columns + ")");
        for (String word : List.of("no", "é", "ß", "å", "y", "😀")) {
            execute("INSERT INTO word VALUES (" + each(collations, "'" + word + "'") + ")");
        }
        for (String word : List.of("no", "NO", "no ", " no", "nö", "E", "É", "ss", "s", "A", "ü", "😁")) {
            execute("INSERT INTO t VALUES (NULL, " + each(collations, "'" + word + "'") + ")");
        }
        varve.apply(source("")
                + """
                  - title: %1$s_t
                    properties: [{name: id, type: integer, key: true}, %2$s]
                    imports: [{name: live, source: %1$s, from: t, joins: [%3$s], mappings: {%4$s}}]
                """.formatted(
                                shop.name,
                                each(collations, "{name: p%d}"),
                                each(collations, "{from: word, as: w%1$d, left: c%1$d, right: c%1$d}"),
                                each(collations, "p%1$d: w%1$d.c0")));
        shop.catchUp();
        execute("UPDATE word SET c0 = 'NO' WHERE c0 = 'no'");
        shop.catchUp();

        String joined = server.text("SELECT group_concat(concat_ws('|', id, %s) ORDER BY id) FROM %s.t"
                .formatted(
                        each(
                                collations,
                                "coalesce((SELECT c0 FROM " + shop.name + ".word w WHERE w.c%1$d = t.c%1$d), 'null')"),
                        shop.name));
        assertThat(shop.current("t", "id, " + each(collations, "p%d")))
                .containsExactly(joined.split(","))
                .contains("2|NO|NO|NO|NO|null|NO|null");
        shop.delete("t");
    }

    /** The pattern filled with each collation's number and name. */
    private static String each(List<String> collations, String pattern) {
        return IntStream.range(0, collations.size())
                .mapToObj(i -> pattern.formatted(i, collations.get(i)))
                .collect(Collectors.joining(", "));
    }

    @Override
    void execute(String script) throws SQLException {
        super.execute("SET sql_mode = ALLOW_INVALID_DATES, time_zone = '+00:00'; " + script);
    }
}
