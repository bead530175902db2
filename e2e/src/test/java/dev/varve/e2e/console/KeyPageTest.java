package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A key's page, and the same history in the API and the command. */
@ExtendWith({Chromium.class, SharedVarve.class})
class KeyPageTest {
    private static final Instant FUTURE = Instant.parse("2999-01-01T00:00:00Z");
    private static final String FILLER = "and so on ".repeat(1200);

    private final VarveClient varve;
    private final String parent = fresh("customer");
    private final String child = fresh("order");

    KeyPageTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void eachValueIsCreditedToTheLineThatStatedIt(Visitor user) {
        String model = """
                entities:
                  - title: %s
                    properties: [{name: id, key: true}, {name: name, scd: 1}, {name: city}, {name: terms, scd: 1},
                                 {name: joined, type: timestamp, scd: 0}, {name: rate, type: decimal},
                                 {name: active, type: boolean}%s]
                """;
        String head = "id,name,city,terms,joined,rate,active";
        String rest = ",2020-01-01 08:00:00.5,1.50,yes";
        varve.apply(model.formatted(parent, ""));
        load(parent, head + "\n1,Ann,Oslo," + FILLER + "pay 1200 francs" + rest, day(1));
        varve.apply(model.formatted(parent, ", {name: phone}"));
        load(
                parent,
                head + ",phone\n2,Bob,Bern,net" + rest + ",1\n1,Ann,Oslo," + FILLER + "pay 1300 francs" + rest + ",555",
                day(5));
        load(parent, head + ",phone\n1,Anna,Rome," + FILLER + "pay 1300 francs" + rest + ",555", day(9));
        load(parent, head + ",phone\n1,Anna,Lima," + FILLER + "pay 1300 francs" + rest + ",555", FUTURE);

        user.open(varve, "/history/" + parent + "/key?key=1");
        assertThat(user.page.locator(".versions h2"))
                .hasText(new String[] {"v3 · Changed", "v2 · Changed", "Overwritten", "v1 · First seen"});
        assertThat(user.page.locator(".versions > .current")).hasId("version-2");
        assertThat(user.page.locator("#version-3")).containsText("in the future");
        assertThat(value(user, 1, "city")).containsText("2026-01-01 00:00:00");
        assertThat(value(user, 1, "name")).containsText("2026-01-09 00:00:00");
        assertThat(value(user, 1, "phone")).containsText("2026-01-05 00:00:00");
        assertThat(value(user, 1, "phone")).containsText("line 3");
        assertThat(user.page.locator("#version-2 del")).hasText(new String[] {"Oslo", "Ann"});
        assertThat(user.page.locator(".timeline circle")).hasCount(1);
        assertThat(user.page.locator(".amended mark")).hasText(new String[] {"1200", "1300"});
        user.page.locator(".amended del summary").click();
        user.fitsBothWidths("key-origins");
        user.onPhone(() -> {
            Locator change = user.page.locator("#version-2 del").first();
            assertThat(change.boundingBox().height).isLessThan(30);
            change.scrollIntoViewIfNeeded();
        });
        user.page.locator(".amended del").getByText("Open the whole value").click();
        assertThat(user.page.locator("body")).hasText(FILLER + "pay 1200 francs");

        JsonNode first = varve.json("history", parent, 1).at("/versions/0");
        assertThat(first.at("/origin/observed_at").asText()).isEqualTo("2026-01-01 00:00:00");
        assertThat(first.at("/value_origins").fieldNames())
                .toIterable()
                .containsExactly("name", "city", "terms", "joined", "rate", "active", "phone");
        assertThat(first.at("/amendments").findValuesAsText("property")).containsExactly("terms", "phone");
        assertThat(varve.run("history", parent, 1).out())
                .containsSubsequence(
                        "+ name: Anna  (stated 2026-01-09 00:00:00, job ",
                        "+ city: Oslo\n",
                        "amended 2026-01-05 00:00:00, job ",
                        "+ phone: 555  (filled in)",
                        "~ city: Oslo -> Rome\n",
                        "~ name: Ann -> Anna  (overwritten)",
                        "(in the future)");

        varve.database().execute("UPDATE cor.cor_en_%s SET city = 'Graz' WHERE city = 'Oslo'".formatted(parent));
        user.open(varve, "/history/" + parent + "/key?key=1");
        assertThat(value(user, 1, "city")).containsText("no source stated this value");
    }

    @Test
    void referencesLeadToTheParentsVersionAndBackToItsChildren(Visitor user) {
        applyFamily();
        load(parent, "id,city,name\n1,Oslo,Ann\n2,Bern,<b>Bob</b>", day(1));
        load(child, "no,line,customer\n" + lines(35, no -> no + ",a|b,1") + "\n36,x,9", day(2));
        load(parent, "id,city,name\n1,Rome,Ann", day(3));
        load(child, "no,line,customer\n1,a|b,2\n36,x,1", day(4));

        user.open(varve, "/history/" + child + "/key?key=1&key=a%7Cb");
        assertThat(user.page.locator("#version-3 :is(del, ins) a")).hasText(new String[] {"1 · Ann", "2 · <b>Bob</b>"});
        assertThat(user.page.locator("#version-2 del")).containsText("first version");
        assertThat(user.page.locator("#version-2 ins")).containsText("version of 2026-01-03");
        user.fitsBothWidths("key-references");
        assertThat(varve.run("history", child, 1, "a|b").out())
                .contains("_sk: 3 (key 1: Ann) -> 2 (key 2: <b>Bob</b>)");

        user.page.locator("#version-2 del a").click();
        assertThat(user.page.locator("article:target h2")).hasText("v1 · First seen");
        Locator children = user.page.locator(".children li");
        assertThat(children).hasCount(30);
        assertThat(children.first()).hasText("1, a|b formerly");
        user.follow("More children");
        assertThat(children).hasText(new String[] {"31, a|b", "32, a|b", "33, a|b", "34, a|b", "35, a|b", "36, x"});
        user.fitsBothWidths("key-children");

        user.follow("36, x");
        user.follow("the unknown member");
        assertThat(children).hasText("36, x formerly");
        user.fitsBothWidths("unknown-member");

        assertThat(children(2, 10)).containsExactly("1");
        assertThat(varve.get("/api/entities/" + parent + "/children?key=2&child=other")
                        .body())
                .contains("child " + child);
    }

    @Test
    void aKeyWithoutVersionsShowsItsOverwritesPageByPageAndIsNotCurrentBeforeItsTime(Visitor user) {
        varve.apply("""
                sources: [{name: %1$s, files: {}}]
                entities:
                  - title: %1$s
                    scd: 1
                    properties: [{name: id, key: true}, {name: score, type: integer}]
                    imports: [{name: scores, source: %1$s, from: a.csv, time: at}]
                """.formatted(parent));
        load(
                parent,
                "id,score,at\n2,7,2999-01-01\n" + lines(105, n -> "1," + n + "," + day(1).plusSeconds(3600L * n)),
                day(9));

        user.open(varve, "/history/" + parent + "/key?key=1");
        assertThat(user.page.locator(".amended")).hasCount(100);
        assertThat(user.page.locator(".amended ins").first()).hasText("105");
        assertThat(user.page.locator(".versions > .current:first-child")).containsText("line 107");
        user.fitsBothWidths("key-overwrites");
        user.follow("Earlier changes");
        assertThat(user.page.locator(".amended ins")).hasText(new String[] {"5", "4", "3", "2"});

        user.open(varve, "/history/" + parent + "/key?key=2");
        user.sees("in the future");
        assertThat(user.page.locator(".versions > .current")).hasCount(0);
    }

    @Test
    @Tag("long")
    void aParentWithManyChildrenIsPagedInTheirOrderWhereverTheyLie(Visitor user) {
        applyFamily();
        load(parent, "id,city,name\n1,Oslo,Ann\n2,Bern,Bob", day(1));
        load(
                child,
                "no,line,customer\n"
                        + lines(130_000, no -> no + ",a," + (no == 7 || no > 118_000 ? 2 : no == 99_999 ? 9 : 1)),
                day(2));

        assertThat(children(2, 5000))
                .isEqualTo(IntStream.concat(IntStream.of(7), IntStream.rangeClosed(118_001, 130_000))
                        .mapToObj(Integer::toString)
                        .toList());
        user.open(varve, "/history/" + parent + "/unknown-member");
        while (user.page.locator(".children li").count() == 0) {
            user.follow("Search on");
        }
        assertThat(user.page.locator(".children li")).hasText("99999, a");
    }

    @Test
    @Tag("long")
    void factsAndHierarchiesCanBeWalkedToo(Visitor user) {
        varve.apply("""
                entities:
                  - title: %1$s
                    properties: [{name: id, key: true}, {name: grade}, {name: last name}, {name: boss, scd: 1}]
                    relationships: [{to: %1$s, role: boss, via: [boss], scd: 1}]
                  - title: %2$s
                    scd: 1
                    effective: sold
                    properties: [{name: id, key: true}, {name: sold, type: date}, {name: seller}]
                    relationships: [{to: %1$s, via: [seller]}]
                """.formatted(parent, child));
        String staff = "id,grade,last name,boss\na,1,Alt,\nb,1,Berg,a\n";
        load(parent, staff + "c,1,Cruz,a\nd,1,Dahl,a", day(1));
        varve.load(parent, staff.replace("a,1", "a,2") + "c,1,Cruz,b\n", day(5), "--clear");
        load(parent, "id,grade,last name,boss\ne,1,Ek,a", FUTURE);
        load(child, "id,sold,seller\n1,2026-01-02,a\n2,,a\n3,2999-01-01,a", day(9));

        user.open(varve, "/history/" + child + "/key?key=1");
        user.sees("found by seller, as of sold");
        user.follow("a · Alt");
        assertThat(user.page.locator("article:target h2")).hasText("v1 · First seen");
        assertThat(user.page.locator("#children-1 li"))
                .hasText(new String[] {"b · Berg", "d · Dahl deleted", "e · Ek in the future"});
        assertThat(user.page.locator("#children-2 li")).hasText(new String[] {"1", "3"});
        user.fitsBothWidths("key-hierarchy");

        user.follow("b · Berg");
        user.follow("c · Cruz");
        user.page.locator(".amended del a").click();
        assertThat(user.page).hasURL(Pattern.compile("key\\?key=a"));
        user.open(varve, "/history/" + parent + "/unknown-member");
        assertThat(user.page.locator(".children li")).hasText(new String[] {"a · Alt", "2"});
    }

    @Test
    void aPeriodIsCorrectedAfterADryRunAndTakesItsPlaceInTheTimeline(Visitor user) {
        applyFamily();
        load(parent, "id,city,name\n1,Oslo,Ann", day(10));
        load(parent, "id,city,name\n1,Rome,Ann", day(30));
        user.open(varve, "/history/" + parent + "/key?key=1");

        user.press("Correct");
        user.field("city").fill("Bern");
        user.field("Set to null: name").check();
        user.field("From").fill("2026-01-05");
        user.field("Until").fill("2026-01-02");
        user.field("Reason").fill("<i>reported</i> late");
        user.press("Correct the key");
        user.sees("Until: the period must end after it starts");
        user.field("Until").fill("2026-01-20");
        user.field("Dry run").check();
        user.press("Correct the key");
        user.sees("2 inserted");
        user.fitsBothWidths("key-correct");
        user.field("Dry run").uncheck();
        user.press("Correct the key");

        assertThat(user.page.locator(".versions h2"))
                .hasText(new String[] {"v4 · Changed", "v3 · Changed", "v2 · Corrected", "v1 · Before the correction"});
        assertThat(user.page.locator("#version-2 .why")).containsText("by token: <i>reported</i> late");
        assertThat(user.page.locator("#version-3")).containsText("started by the end of a correction");
        user.fitsBothWidths("key-corrected");
        user.page.locator(".corrections a").click();
        user.sees("<i>reported</i> late");
        assertThat(user.button("Undo")).isVisible();
        user.fitsBothWidths("job-correct");
    }

    private void applyFamily() {
        varve.apply("""
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: city}, {name: name}]
                  - title: %2$s
                    properties: [{name: 'no', type: integer, key: true}, {name: line, key: true}, {name: customer, type: integer}]
                    relationships: [{to: %1$s, via: [customer]}]
                """.formatted(parent, child));
    }

    /** The numbers of all children of that key, from the API in pages of that size. */
    private List<String> children(int key, int limit) {
        List<String> numbers = new ArrayList<>();
        String path = "/api/entities/%s/children?key=%d&child=%s&limit=%d".formatted(parent, key, child, limit);
        while (path != null) {
            HttpResponse<String> page = varve.get(path);
            Json.read(page.body(), JsonNode.class)
                    .forEach(one -> numbers.add(one.at("/version/key/0").asText()));
            path = StringUtils.substringBetween(
                    page.headers().firstValue("Link").orElse(""), "<", ">");
        }
        return numbers;
    }

    private void load(String entity, String csv, Instant at) {
        varve.load(entity, csv + "\n", at);
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    private static Locator value(Visitor user, int version, String property) {
        return user.page.locator(
                "#version-%d details .values > div:has(dt:has-text('%s'))".formatted(version, property));
    }
}
