package dev.varve.e2e.table;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.DatabaseNames;
import dev.varve.model.Entity;
import dev.varve.model.Model;
import dev.varve.model.Settings;
import dev.varve.model.Settings.HashAlgorithm;
import dev.varve.model.json.Json;
import dev.varve.platform.table.EntityTable;
import dev.varve.platform.table.MigrationSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The view {@code _current} and the function {@code _at}. */
@ExtendWith(SharedVarve.class)
class AsOfTest {
    /** A time so near that a session's time zone would move it into the past, if the views depended on that zone. */
    private final Instant soon = Instant.now().plus(Duration.ofHours(2)).truncatedTo(ChronoUnit.SECONDS);

    private final VarveClient varve;
    private final String name = fresh("t");
    private final String table = "cor.cor_en_" + name;

    AsOfTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aKeyCountsFromWhenItWasSeenAndWhileItIsNotDeleted() {
        varve.apply(model("", "{name: city}"));
        varve.load(name, "id,city\n1,Oslo\n2,Graz\n", day(2), "--clear");
        varve.load(name, "id,city\n1,Rome\n3,Lima\n", day(4), "--clear");
        varve.load(name, "id,city\n1,Rome\n2,Graz\n3,Lima\n", day(6), "--clear");

        assertThat(at(day(1))).isEmpty();
        assertThat(at(day(2))).containsExactly("1|Oslo", "2|Graz");
        assertThat(at(day(4))).containsExactly("1|Rome", "3|Lima");
        assertThat(at("infinity")).containsExactly("1|Rome", "2|Graz", "3|Lima");
        assertThat(varve.get("/api/entities/" + name + "/rows?at=2026-01-03").body())
                .contains("Oslo", "Graz")
                .doesNotContain("Lima");

        JsonNode late = varve.load(name, "id,city\n3,Lima\n", day(1));
        assertThat(at(day(1))).containsExactly("3|Lima");
        varve.run("undo", late.get("id"));
        assertThat(at(day(1))).isEmpty();
    }

    @Test
    void currentGoesByTheClockInAnySession() throws SQLException {
        varve.apply(model("", "{name: city}"));
        varve.load(name, "id,city\n1,Oslo\n2,Graz\n", day(1), "--clear");
        varve.load(name, "id,city\n1,Rome\n3,Lima\n", soon, "--clear");

        try (Connection session = varve.database().connect();
                Statement statement = session.createStatement()) {
            session.setAutoCommit(false);
            statement.execute("SET TIME ZONE 'Asia/Tokyo'");
            String current = "SELECT city FROM " + table + "_current ORDER BY id";
            assertThat(texts(statement, current)).containsExactly("Oslo", "Graz");

            varve.run("load", name, varve.file(".csv", "id,city\n1,Bern\n"));
            assertThat(texts(statement, current)).containsExactly("Bern", "Graz");
        }
        assertThat(at(soon)).containsExactly("1|Rome", "3|Lima");
        assertThat(varve.get("/api/entities/" + name + "/rows").body())
                .contains("Bern")
                .doesNotContain("Rome", "Lima");
        String page = varve.get("/history/" + name + "/key?key=1").body();
        assertThat(page).contains("id=\"version-2\" class=\"current\"", "in the future");
        assertThat(page).doesNotContain("id=\"version-3\" class=\"current\"");
    }

    @Test
    void withoutVersionsValuesAreTheLatestAndAFactCountsFromItsEffectiveValue() {
        String properties = "{name: city, scd: 1}, {name: sold, type: date, scd: 1}";
        varve.apply(model("", properties));
        varve.load(name, "id,city,sold\n1,Oslo,2026-01-01\n2,Graz,9000-01-01\n3,Lund,\n", day(3));
        varve.load(name, "id,city,sold\n1,Rome,2026-01-01\n4,Lima,2026-01-02\n", soon);

        assertThat(at(day(2))).isEmpty();
        assertThat(at(day(3))).containsExactly("1|Rome", "2|Graz", "3|Lund").isEqualTo(current());
        assertThat(varve.get("/history/" + name + "?at=2026-01-03").body())
                .contains("Rome")
                .doesNotContain("Lima");

        varve.apply(model("effective: sold, ", properties));
        assertThat(at(day(2))).containsExactly("1|Rome", "4|Lima");
        assertThat(at(day(3))).containsExactly("1|Rome", "3|Lund", "4|Lima");
        assertThat(current()).containsExactly("1|Rome", "2|Graz", "3|Lund", "4|Lima");
    }

    @Test
    void usersViewsOnTheFunctionOutlastAddedAndRenamedProperties() {
        varve.apply(model("", "{name: city}, {name: size, type: integer}"));
        varve.load(name, "id,city,size\n1,Oslo,7\n", day(1));
        varve.database().execute("CREATE VIEW public.%s AS SELECT * FROM %s_at('2026-02-01')".formatted(name, table));

        varve.apply(model("", "{name: town, was: city}, {name: size, type: integer}, {name: zip}"));
        assertThat(varve.rows("SELECT city, size FROM public." + name)).containsExactly("Oslo|7");
        assertThat(varve.rows("SELECT town, zip FROM " + table + "_at('2026-02-01')"))
                .containsExactly("Oslo|null");

        String narrower = model("", "{name: town}, {name: size, type: decimal}");
        assertThat(varve.refusal("apply", varve.file(".yaml", narrower), "--force"))
                .contains("view public." + name, "left as they were");
        varve.database().execute("DROP VIEW public." + name);
        varve.apply(narrower, "--force");
        assertThat(varve.rows("SELECT town, size FROM " + table + "_at('2026-02-01')"))
                .containsExactly("Oslo|7");

        varve.run("delete", name, "--force");
        assertThat(varve.rows("SELECT FROM pg_proc WHERE proname = 'cor_en_" + name + "_at'"))
                .isEmpty();
    }

    /** It uses a database of its own, because the settings hold for all entities. */
    @Test
    void theFunctionIsInlinedUnderEachSettingAndUsesTheKeysIndex() {
        varve.apply(model("", "{name: city}"));
        Model stored = Json.read(varve.rows("SELECT document FROM cor.model").get(0), Model.class);
        DatabaseClient own = varve.database().create(name);
        own.execute("CREATE SCHEMA cor; ALTER DATABASE " + name + " SET enable_seqscan = off");

        Entity entity = stored.entity(name).orElseThrow();
        Model before = new Model(1, 1, Settings.DEFAULT, stored.sources(), List.of(entity), List.of());
        MigrationSql.of(Model.EMPTY, before).forEach(own::execute);
        new EntityTable(entity, Settings.DEFAULT).indexes().forEach(index -> own.execute(index.create()));
        for (Settings settings : List.of(
                new Settings(HashAlgorithm.SHA1, false, true),
                new Settings(HashAlgorithm.SHA1, true, false),
                Settings.DEFAULT)) {
            Model next = new Model(1, 1, settings, stored.sources(), List.of(entity), List.of());
            MigrationSql.of(before, next).forEach(own::execute);
            assertThat(String.join("\n", own.rows("EXPLAIN SELECT * FROM " + table + "_at('2026-01-02') WHERE id = 1")))
                    .containsPattern("Index Cond: \\(+id = 1")
                    .doesNotContain("Function Scan");
            before = next;
        }
    }

    @Test
    void aLongNameIsFittedAndAnEntityMayHaveAFunctionsName() {
        String longest = StringUtils.rightPad(name, DatabaseNames.LONGEST_TITLE, 'x');
        varve.apply("""
                entities:
                  - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}]}
                  - {title: %1$s_at, properties: [{name: id, type: integer, key: true}, {name: city}]}
                  - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}]}
                """.formatted(name, longest));
        varve.load(name, "id,city\n1,Oslo\n", day(1));

        assertThat(at(day(1))).containsExactly("1|Oslo");
        assertThat(varve.rows("SELECT FROM cor." + DatabaseNames.atFunction(longest) + "('2026-01-01')"))
                .isEmpty();
    }

    private List<String> at(Object time) {
        return varve.rows("SELECT id, city FROM %s_at('%s') ORDER BY id".formatted(table, time));
    }

    private List<String> current() {
        return varve.rows("SELECT id, city FROM " + table + "_current ORDER BY id");
    }

    private static List<String> texts(Statement statement, String query) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                texts.add(result.getString(1));
            }
        }
        return texts;
    }

    private String model(String fields, String properties) {
        return "entities: [{title: %s, %sproperties: [{name: id, type: integer, key: true}, %s]}]"
                .formatted(name, fields, properties);
    }
}
