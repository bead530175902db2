package dev.varve.e2e.mirror.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import dev.varve.model.Mirror;
import dev.varve.model.Mirror.SqlDatabase.Engine;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** What is particular to a mirror in MariaDB. */
@EnabledIf("dev.varve.e2e.mirror.sql.MariaDbSite#isInstalled")
class MariaDbMirrorTest extends SqlFixture {
    @Override
    Engine engine() {
        return Engine.MARIADB;
    }

    @Test
    void namesEachMissingRight() {
        String user = sql().target().user();
        for (String right : Splitter.on(", ").split(MariaDbSite.RIGHTS.replace(", SHOW VIEW", ""))) {
            sql().execute("REVOKE %s ON %s.* FROM %2$s@localhost".formatted(right, user));
            reconnect();
            assertThat(catchThrowable(target::checkAccess))
                    .as(right)
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(" " + right + " on ");
            sql().execute("GRANT %s ON %s.* TO %2$s@localhost".formatted(right, user));
        }
        assertThat(sql().texts("SHOW TABLES FROM " + user)).isEmpty();
    }

    @Test
    void aQueryTellsTextsApart() {
        long key = 10;
        for (String code : List.of("A", "a ", "á")) {
            put(key++, Map.of("code", code));
        }
        copy();
        assertThat(sql().texts("SELECT thing_sk FROM " + sql().table("thing") + " WHERE code = 'a'"))
                .containsExactly("1");
    }

    @Test
    void anIndexOutlastsAChangeOfItsColumnsType() {
        copy();
        sql().execute("CREATE INDEX mine ON " + sql().table("thing") + " (note(10), born)");
        changeModel("""
                entities:
                  - {title: Thing, properties: [{name: code, key: true}, {name: note, type: integer}, {name: born, type: timestamp}]}
                """);
        copy();
        assertThat(sql().indexedColumns("cor_en_thing", "mine")).containsExactly("note", "born");
    }

    @Test
    void aGrantOnAColumnPassesToNoOtherColumn() {
        copy();
        String reader = sql().target().user() + "_reader@localhost";
        String grant = "SELECT (note) ON " + sql().table("thing") + "_current";
        sql().execute("CREATE USER " + reader, "GRANT " + grant + " TO " + reader);
        changeModel("""
                entities:
                  - {title: Thing, properties: [{name: code, key: true}, {name: note}, {name: amount, type: decimal}, {name: more}]}
                """);
        copy();

        changeModel(CHANGED);
        put(1, Map.of("code", "a", "note", BigDecimal.TEN));
        expectRefusal("Revoke the grants on note");
        assertThat(sql().texts("SELECT note FROM " + sql().table("thing") + "_current"))
                .isEmpty();

        sql().execute("REVOKE " + grant + " FROM " + reader);
        copy();
        expectEqual();
    }

    @Test
    void aGrantThatHasOutlastedItsColumnPassesToNoNewOne() {
        copy();
        sql().execute("GRANT SELECT (note) ON " + sql().table("thing") + " TO " + sql().reader());
        String thing = "entities: [{title: Thing, properties: [{name: code, key: true}, %s]}]";
        changeModel(thing.formatted("{name: memo, was: note}"));
        copy();
        changeModel(thing.formatted("{name: memo}, {name: note}"));
        String user = sql().target().user() + "@localhost";
        sql().execute("REVOKE " + MariaDbSite.RIGHT_TO_SEE_GRANTS + " FROM " + user);
        expectRefusal(MariaDbSite.RIGHT_TO_SEE_GRANTS);

        sql().execute("GRANT " + MariaDbSite.RIGHT_TO_SEE_GRANTS + " TO " + user);
        expectRefusal("Revoke the grants on note");
    }

    @Test
    void namesWhatIsTooLargeForTheServer() {
        copy();
        put(3, Map.of("code", "huge", "note", "x".repeat(9 << 20)));
        assertThatThrownBy(this::send)
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("huge", "note", "max_allowed_packet");

        changeModel(IntStream.range(0, 500)
                .mapToObj(i -> "{name: text " + i + "}")
                .collect(joining(", ", "entities: [{title: Thing, properties: [{name: id, key: true}, ", "]}]")));
        target.drop("thing", position);
        position = null;
        assertThatThrownBy(this::copy).isInstanceOf(Refusal.class).hasMessageContainingAll("cor_en_thing", "Row size");
    }

    @Test
    void withTlsItVerifiesTheServer() throws IOException {
        Files.writeString(folder.resolve("secrets/ca"), MariaDbSite.server().pem("certificate"));
        connectTo(withTls("localhost", "ca"));
        target.checkAccess();

        for (Mirror.SqlDatabase unverified : List.of(withTls("127.0.0.1", "ca"), withTls("localhost", null))) {
            connectTo(unverified);
            assertThat(catchThrowable(target::checkAccess)).hasMessageContaining("no connection could be made");
        }
    }

    private void expectRefusal(String words) {
        assertThatThrownBy(this::copy).isInstanceOf(Refusal.class).hasMessageContaining(words);
        position = target.position("thing").orElseThrow();
    }

    private Mirror.SqlDatabase withTls(String host, String authority) {
        Mirror.SqlDatabase own = sql().target();
        return new Mirror.SqlDatabase(
                own.engine(),
                host,
                own.port(),
                own.database(),
                own.schema(),
                own.user(),
                own.passwordSecret(),
                new Source.Tls(authority, null, null));
    }
}
