package dev.varve.e2e.capture;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedVarve.class)
class PostgresValuesTest {
    private static final ValueMatrix TYPES = new ValueMatrix()
            .add("smallint", "integer", "-32768", "32767")
            .add("int DEFAULT 7", "integer", "-2147483648", "2147483647")
            .add("bigint", "integer", "-9223372036854775808", "9223372036854775807")
            .add("oid", "integer", "4294967295")
            .add("boolean", "text", "true", "false")
            .add("real", "text", "3.1415927", "'NaN'", "'-Infinity'", "'-0' -> 0", "16777216")
            .add("float8", "text", "0.30000000000000004", "'NaN'", "'Infinity'", "'-0' -> 0")
            .add("numeric", "decimal", "1e-30 -> 0." + "0".repeat(29) + "1", "-123456789012345678901234567890.5")
            .add("numeric", "text", "1.50", "'NaN' -> NAN", "'Infinity' -> POSITIVE_INFINITY")
            .add("numeric(3, -2)", "decimal", "12345 -> 12300")
            .add("money", "decimal", "'92233720368547758.07'", "'-92233720368547758.08'", "'-0.01'")
            .add("char(5)", "text", "'NO'", "' a b'", "''", "'full!'", "E'tab\\t' -> tab\t")
            .add("code", "text", "'NO'")
            .add("varchar(5)", "text", "'NO  '", "'😀'")
            .add("text", "text", "' a '", "''", "'NULL'")
            .add("\"char\"", "text", "'x'")
            .add("name", "text", "'pg_class'")
            .add("citext", "text", "'MiXed'")
            .add("bytea", "text", "'\\x00ff5c' -> AP9c", "''")
            .add("bit(1)", "text", "B'1' -> true")
            .add("bit(10)", "text", "B'0000000101' -> 0000000101", "B'0000000000' -> 0000000000")
            .add("varbit", "text", "B'0010' -> 0010", "B'' -> ")
            .add("date", "date", "'0001-01-01'", "'1582-10-10'", "'9999-12-31'", "'infinity' -> 9999-12-31")
            .add("date", "text", "'0044-03-15 BC' -> -0043-03-15", "'-infinity'", "'5874897-12-31' -> +5874897-12-31")
            .add("date", "text", "'0001-02-29 BC' -> 0000-02-29", "'infinity'")
            .add("timestamp", "timestamp", "'0001-01-01 00:00:00'", "'1582-10-10 12:00:00.000001'")
            .add("timestamp(0)", "timestamp", "'1500-06-01 00:00:00'", "'-infinity' -> 0001-01-01 00:00:00")
            .add("moment", "timestamp", "'1969-12-31 23:59:59.999999'", "'infinity' -> 9999-12-31 00:00:00")
            .add(
                    "timestamp",
                    "text",
                    "'0044-03-15 12:00 BC' -> -0043-03-15T12:00:00",
                    "'294276-12-31 23:59:59' -> 294276-12-31T23:59:59",
                    "'0001-02-29 BC' -> 0000-02-29T00:00:00")
            .add(
                    "timestamptz",
                    "timestamp",
                    "'0001-01-01 00:00Z' -> 0001-01-01 00:00:00",
                    "'1500-06-01 12:00:00.5+02' -> 1500-06-01 10:00:00.5",
                    "'infinity' -> 9999-12-31 00:00:00")
            .add("timestamptz(3)", "text", "'0044-03-15 12:00Z BC' -> -0043-03-15T12:00:00.000Z", "'-infinity'")
            .add("time", "text", "'24:00:00'", "'00:00:00.000001'")
            .add("time(2)", "text", "'23:59:59.99'")
            .add(
                    "timetz",
                    "text",
                    "'01:00+05:30' -> 19:30:00Z",
                    "'24:00+02' -> 22:00:00Z",
                    "'1:00-0:0:30' -> 01:00:30Z")
            .add(
                    "interval",
                    "text",
                    "'-1 year 2 days -00:00:00.000001' -> P-1Y0M2DT0H0M-0.000001S",
                    "'178000000 years' -> P178000000Y0M0DT0H0M0S",
                    "'2562047788:00:54' -> P0Y0M0DT2562047788H0M54S",
                    "'infinity'",
                    "'-infinity'")
            .add("uuid", "text", "'00000000-0000-0000-0000-000000000000'")
            .add("json", "text", "'{\"a\" :  1.0}'", "'null'")
            .add("jsonb", "text", "'{\"a\": [1.0, \"é\"]}'")
            .add("jsonpath", "text", "'$.\"a\"'")
            .add("xml", "text", "'<a>b</a>'")
            .add("hstore", "text", "'a=>NULL, b=>\"c d\"' -> {\"a\":null,\"b\":\"c d\"}")
            .add("tags", "text", "'\"a\"=>\"b\"'")
            .add("inet", "text", "'::ffff:1.2.3.4'", "'10.0.0.1/8'")
            .add("cidr", "text", "'10.0.0.0/8'")
            .add("macaddr", "text", "'08:00:2b:01:02:03'")
            .add("mood", "text", "'it''s' -> it's", "'a,b'", "'back\\slash'", "''")
            .add("mood[]", "text", "'{\"a,b\",NULL}'")
            .add("int[]", "text", "'{}'", "'[0:1]={1,NULL}'", "'{{1,2},{3,4}}'")
            .add("numbers", "text", "'{1,2}'")
            .add("code[]", "text", "'{NO}' -> {\"NO   \"}")
            .add("timestamp[]", "text", "'{\"0001-01-01 00:00:00\",infinity}'")
            .add("pair", "text", "'(1,\"a b\")'", "'(,)'")
            .add("daterange", "text", "'[2026-01-01,infinity)'", "'empty'")
            .add("int4multirange", "text", "'{[1,3),[5,7)}'")
            .add("tsvector", "text", "'a:1' -> 'a':1")
            .add("ltree", "text", "'a.b'")
            .add("point", "text", "'(1.5,-2.5)'")
            .add("box", "text", "'(2.5,2.5),(1.5,1.5)'")
            .add("circle", "text", "'<(1.5,1.5),0.5>'")
            .add("line", "text", "'{1.5,-1.5,0.5}'")
            .add("lseg", "text", "'[(0.5,0.5),(1.5,1.5)]'")
            .add("path", "text", "'[(0.5,0.5),(1.5,1.5)]'")
            .add("polygon", "text", "'((0.5,0.5),(1.5,1.5),(1.5,0.5))'")
            .add("pg_lsn", "text", "'16/B374D848'")
            .add("tid", "text", "'(1,2)'")
            .add("xid8", "text", "'7'");

    private final VarveClient varve;
    private final Shop shop;
    private final DatabaseClient database;

    PostgresValuesTest(VarveClient varve) {
        this.varve = varve;
        this.shop = new Shop(varve);
        this.database = varve.database().create(shop.name);
    }

    @Test
    void everyTypeIsRightInASnapshotAndInTheLog() {
        database.execute("""
                CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION ltree;
                CREATE TYPE mood AS ENUM ('it''s', 'a,b', 'back\\slash', ''); CREATE TYPE pair AS (n int, s text);
                CREATE DOMAIN code AS char(5); CREATE DOMAIN moment AS timestamp; CREATE DOMAIN numbers AS int[];
                CREATE DOMAIN tags AS hstore;
                CREATE TYPE unused AS ENUM (); CREATE DOMAIN unused_list AS unused[]; CREATE TYPE unfinished;
                CREATE TABLE money (id int); CREATE TABLE date (id int); CREATE TABLE "timestamp" (id int);
                ALTER DATABASE %1$s SET bytea_output = escape; ALTER DATABASE %1$s SET IntervalStyle = sql_standard;
                """.formatted(shop.name) + TYPES.create("t") + TYPES.insert("t", 0));
        varve.apply(shop.postgres(database) + shop.entity("t", "public.t", TYPES.properties()));
        shop.catchUp();
        database.execute(TYPES.insert("t", 100));
        shop.catchUp();

        assertSoftly(softly -> {
            TYPES.check(softly, varve, shop.slug("t"), 0, "a snapshot");
            TYPES.check(softly, varve, shop.slug("t"), 100, "the log");
        });
        shop.delete("t");
    }

    /** Debezium asks the catalog about a column only when it reads the change. */
    @Test
    void aNullStaysNullInAColumnThatIsNotNullByNow() throws SQLException {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, n int, day date, city text DEFAULT 'Bern')");
        varve.apply(shop.postgres(database) + shop.entity("t", "public.t", "id:integer", "n", "day", "city"));
        shop.catchUp();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            varve.database().execute("ALTER DATABASE %s ALLOW_CONNECTIONS false".formatted(shop.name));
            statement.execute("""
                    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                    WHERE datname = current_database() AND pid <> pg_backend_pid()""");
            statement.execute("INSERT INTO t VALUES (1, NULL, NULL, NULL)");
            statement.execute("UPDATE t SET n = 1, day = '2026-01-01', city = 'Oslo'");
            statement.execute("ALTER TABLE t ALTER n SET NOT NULL, ALTER day SET NOT NULL, ALTER city SET NOT NULL");
        }
        varve.database().execute("ALTER DATABASE %s ALLOW_CONNECTIONS true".formatted(shop.name));
        eventually().untilAsserted(shop::catchUp);

        assertThat(shop.versions("t", "id, n, day, city"))
                .containsExactly("1|null|null|null|f", "1|1|2026-01-01|Oslo|f");
        shop.delete("t");
    }

    @Test
    void joinsAndReferencesCompareAsTheSourceDoes() {
        database.execute("""
                CREATE EXTENSION citext;
                CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
                CREATE TABLE country (code char(5) PRIMARY KEY, mail citext, city text COLLATE loose, plain text);
                CREATE TABLE site (id int PRIMARY KEY, code varchar(9), mail citext, city text, plain text, via char(3));
                INSERT INTO country VALUES ('NO', 'Post@Oslo', 'Zürich', 'x');
                INSERT INTO site VALUES (1, 'NO ', 'post@OSLO', 'ZURICH', 'x', 'NO'), (2, 'no', 'pöst@oslo', 'Zurig', 'x ', 'no')""");
        varve.apply(
                shop.postgres(database) + shop.entity("country", "public.country", "code") + """
                  - title: %1$s_site
                    properties: [{name: id, type: integer, key: true}, {name: via}, {name: a}, {name: b}, {name: c}, {name: d}]
                    relationships: [{to: %1$s_country, via: [via]}]
                    imports:
                      - name: live
                        source: %1$s
                        from: public.site
                        joins:
                          - {from: public.country, as: by_code, left: code, right: code}
                          - {from: public.country, as: by_mail, left: mail, right: mail}
                          - {from: public.country, as: by_city, left: city, right: city}
                          - {from: public.country, as: by_plain, left: plain, right: plain}
                        mappings: {a: by_code.code, b: by_mail.code, c: by_city.code, d: by_plain.code}
                """.formatted(shop.name));
        shop.catchUp();

        assertThat(shop.current("site", "id, a, b, c, d, %s_sk > 0".formatted(shop.slug("country"))))
                .containsExactly("1|NO|NO|NO|NO|t", "2|null|null|null|null|f");
        shop.delete("site", "country");
    }
}
