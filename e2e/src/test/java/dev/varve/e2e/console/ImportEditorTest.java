package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.console.Visitor.csv;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The import editor's preview, and what it saves. */
@ExtendWith({Chromium.class, SharedVarve.class})
class ImportEditorTest {
    private final VarveClient varve;
    private final String slug = fresh("previewed");

    ImportEditorTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aPreviewOfFilesFollowsEachEditAndEndsAsTheLoadWould(Visitor user) {
        varve.apply("""
                sources: [{name: %1$s, files: {decimal: ',', null_values: [n/a]}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}, {name: rate, type: integer}]
                """.formatted(slug));
        String places = IntStream.rangeClosed(1, 500)
                .mapToObj(no -> no + ";Town " + no + ";" + no / 200 + "\n")
                .collect(Collectors.joining("", "no;city;zone\n", ""));
        open(user);
        user.page
                .locator("#editor")
                .getByLabel("File to preview")
                .first()
                .setInputFiles(csv(
                        "people.csv",
                        "People in March\n\nid;place;Discount %\n1;1.0;0,5\n2;499;n/a\n3;777;3\n4;2\n5;2;5\n"));
        user.sees("people.csv has no column 'rate'");

        user.press("Add a join");
        user.press("Save");
        assertThat(refusal(user)).containsText("Join 1, \"Where this column\": fill it in.");
        user.field("Alias").fill("at");
        user.field("Where this column").fill("place");
        user.field("Equals its column").fill("nr");
        user.page.getByLabel("Joined file to preview").setInputFiles(csv("places.csv", places));
        user.sees("Join 1, \"Equals its column\": places.csv has no column 'nr'");
        user.field("Equals its column").fill("no");
        mapping(user, "city").fill("upper(at.city)");
        assertThat(user.field("How city is filled")).hasValue("expression");
        user.sees("If this is the name of a column");
        mapping(user, "city").fill("at.city");
        mapping(user, "rate").fill("Discount %");
        assertThat(user.page.locator("#values-1")).hasText("Town 1 Town 499 null Town 2");
        assertThat(user.page.locator("#values-2")).containsText(Pattern.compile("null 3 5\\s+Line 4: .*0,5"));
        user.sees("A load would fail because of 2 rows.");
        user.fitsBothWidths("import-editor");

        user.field("A bad row").selectOption("reject");
        user.field("Without a partner").selectOption("inner");
        user.sees("2 rows would load, and 2 would be rejected.");
        user.sees("finds no partner for 1 row, which is left out");
        user.field("Equals its column").fill("zone");
        user.sees("the join at finds several partners");

        user.press("Remove join 1");
        user.press("Save");
        assertThat(refusal(user))
                .containsText("The mapping of city: city reads 'at.city', but the join 'at' is no longer");
        mapping(user, "city").fill("'Bern'");
        assertThat(user.page.locator("#values-1")).containsText("Bern");

        varve.run("forget", slug, "1");
        mapping(user, "city").fill("'Thun'");
        user.sees("The file is no longer kept");
        user.page.getByLabel("File to preview").setInputFiles(csv(slug, "id;Discount %\n2;1\n"));
        user.sees("1 row would load.");
        user.saving(() -> user.press("Save"));
        assertThat(varve.get("/model/yaml?entity=" + slug).body()).contains("expression:", "Thun", "Discount %");
        assertThat(varve.rows("SELECT count(*) FROM cor.cor_en_" + slug + "_current"))
                .containsExactly("0");
        VarveClient.eventually()
                .until(() -> varve.rows("SELECT id FROM model.upload WHERE name = '" + slug + "'")
                        .isEmpty());
    }

    @Test
    void aFilterIsTriedOnThePreviewAndSaved(Visitor user) {
        varve.apply("""
                sources: [{name: %1$s, files: {}}]
                entities: [{title: %1$s, properties: [{name: id, key: true}, {name: city}]}]
                """.formatted(slug));
        open(user);
        user.page
                .getByLabel("File to preview")
                .first()
                .setInputFiles(csv("people.csv", "id,city,active\n1,Oslo,TRUE\n2,Rome,false\n"));
        user.sees("2 rows would load");
        Locator filter = user.page.locator("#where");

        filter.fill("`active`");
        assertThat(user.page.locator("#filter")).containsText("(`active` == True)");
        filter.fill("`activ` == True");
        assertThat(user.page.locator("#filter")).containsText("people.csv has no column 'activ'");
        filter.fill("`active` == True");
        user.sees("1 row would load. The filter leaves out 1 row.");
        assertThat(results(user)).containsExactly("line 2|1|Oslo", "line 3|Left out by the filter: the key '2'");
        user.fitsBothWidths("import-filter");

        user.saving(() -> user.press("Save"));
        user.sees("`active` == True");
    }

    @Test
    void tablesAreJoinedByTheirCollationAndEnterStartsNothing(Visitor user) {
        DatabaseClient shop = varve.database().create(slug);
        shop.execute("""
                CREATE EXTENSION citext;
                CREATE TABLE person (id int PRIMARY KEY, land citext, vip bool, seen timestamptz, born timestamp, f real);
                INSERT INTO person VALUES (1, 'ch', true, '2026-03-01 10:00+02', '2000-01-02 03:04:05.5', 0.1),
                                          (2, 'xx', NULL, NULL, NULL, NULL);
                CREATE TABLE land (code citext PRIMARY KEY, name char(9));
                INSERT INTO land SELECT 'c' || n, 'other' FROM generate_series(1, 100) n;
                INSERT INTO land VALUES ('CH', 'Suisse');
                CREATE TABLE large AS SELECT 'c' || n AS code, 'other' AS name FROM generate_series(1, 26000) n""");
        varve.secret(slug, shop.password());
        varve.apply("""
                sources:
                  - {name: %1$s, postgres: {host: 127.0.0.1, port: %2$d, database: %1$s, user: %3$s, password_secret: %1$s}}
                entities:
                  - title: %1$s
                    properties: [{name: id, key: true}, {name: name}, {name: vip}, {name: seen}, {name: born}, {name: f}]
                """.formatted(slug, shop.port(), shop.user()));
        open(user);
        user.page.locator("#from-0").fill("person");
        for (Locator field : List.of(user.field("Name"), mapping(user, "id"), user.page.locator("#from-0"))) {
            field.press("Enter");
        }
        user.sees("public.person has no column 'name'");
        assertThat(varve.get("/model/yaml?entity=" + slug).body()).doesNotContain("imports");

        join(user, "land", "land", "code");
        user.press("Auto-map");
        user.sees("2 rows would load.");
        assertThat(results(user))
                .containsExactly(
                        "row 1|1|Suisse|true|2026-03-01T08:00:00.000000Z|2000-01-02T03:04:05.5|0.1",
                        "row 2|2|null|null|null|null|null");
        user.page.locator("#from-1").fill("large");
        user.sees("For 2 rows the partner may lie elsewhere");
        assertThat(results(user)).isEmpty();
    }

    @Test
    @Tag("long")
    void topicsAreJoinedByTheirRowsLatestStates(Visitor user) {
        String places = fresh("places");
        varve.kafka()
                .produce(
                        slug,
                        List.of(
                                TopicRecord.create(TopicRecord.row("id", "1", "place", "7"), day(1), 1),
                                TopicRecord.create(TopicRecord.row("id", "2", "place", "8"), day(2), 2),
                                TopicRecord.create(TopicRecord.row("id", "3", "place", "9"), day(3), 3)));
        varve.kafka()
                .produce(
                        places,
                        List.of(
                                TopicRecord.create(TopicRecord.row("id", "1", "no", "7", "city", "Biel"), day(1), 1),
                                TopicRecord.update(TopicRecord.row("id", "1", "no", "7", "city", "Bienne"), day(2), 2),
                                TopicRecord.create(TopicRecord.row("id", "2", "no", "8", "city", "Sion"), day(1), 3),
                                TopicRecord.create(
                                        TopicRecord.row("id", "3", "no", "8", "city", "Sitten"), day(1), 4)));
        varve.apply("""
                sources: [{name: %1$s, kafka: {format: debezium}}]
                entities: [{title: %1$s, properties: [{name: id, key: true}, {name: city}]}]
                """.formatted(slug));
        open(user);
        user.page.locator("#from-0").fill(slug);
        user.press("Preview");
        user.sees("has no recent event with the column 'city'");

        join(user, places, "place", "no");
        user.field("Without a partner").selectOption("inner");
        mapping(user, "city").fill("`at.city`.str.upper()");
        assertThat(user.page.locator("#values-1")).hasText("BIENNE");
        user.sees("1 row would load, and 1 would be rejected.");
        user.sees("the join at finds several rows for the key '2'");
        user.sees("finds no partner for 1 row, which is left out");
    }

    @Test
    void aDerivedPropertyIsTriedAsItsType(Visitor user) {
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}, {name: half}]}]".formatted(slug));
        varve.load(slug, "id,half\n1,\n", day(1));
        user.open(varve, "/model/entities/" + slug);
        user.chooseFor("half", "Edit");
        user.field("Expression").fill("`id` / 2");
        assertThat(user.front().locator(".trial")).containsText("0.5");

        user.field("Type").selectOption("integer");
        assertThat(user.front().locator(".trial")).containsText("is not an integer");
    }

    private void open(Visitor user) {
        user.open(varve, "/model/imports/" + slug);
        user.field("Name").fill("main");
        user.chooseSource(slug);
    }

    private static void join(Visitor user, String from, String left, String right) {
        user.press("Add a join");
        user.page.locator("#from-1").fill(from);
        user.field("Alias").fill("at");
        user.field("Where this column").fill(left);
        user.field("Equals its column").fill(right);
    }

    private static Locator mapping(Visitor user, String property) {
        return user.field("Column or expression for " + property);
    }

    private static Locator refusal(Visitor user) {
        return user.page.locator("#editor [role=alert]");
    }

    private static List<String> results(Visitor user) {
        return user.page.locator(".results tbody tr").all().stream()
                .map(row -> String.join("|", row.locator("td").allTextContents()))
                .toList();
    }
}
