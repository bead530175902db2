package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Building an entity that reads others, without a model file. */
@ExtendWith({Chromium.class, SharedVarve.class})
class ReadingEntitiesTest {
    private static final String LINES_BEHIND_BOXES = """
            () => {
              const boxes = [...document.querySelectorAll('.node')].map(node => node.getBoundingClientRect());
              const isHidden = ({ x, y }) => boxes.some(box => box.left < x && x < box.right && box.top < y && y < box.bottom);
              return [...document.querySelectorAll('#sheet path.near')].filter(line => [...Array(19).keys()].some(step =>
                isHidden(line.getPointAtLength(line.getTotalLength() * (step + 1) / 20).matrixTransform(line.getScreenCTM())))).length;
            }""";

    private final VarveClient varve;
    private final String crm = fresh("crm");
    private final String erp = fresh("erp");
    private final String merged = crm + "_mart";

    ReadingEntitiesTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void twoSystemsAreMergedWithAPreviewOfTheirHistory(Visitor user) {
        String source = fresh("own");
        varve.apply("""
                entities:
                  - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}]}
                  - {title: %s, properties: [{name: id, type: integer, key: true}, {name: city}, {name: tier}]}
                """.formatted(crm, erp));
        varve.load(crm, "id,city\n1,Oslo\n2,\n", day(1));
        varve.load(erp, "id,city,tier\n2,Graz,a\n3,Bern,a\n", day(1));
        varve.load(erp, "id,city,tier\n2,Wien,a\n3,Bern,b\n", day(2));

        user.open(varve, "/sources");
        user.choose("Add a source", "Entities of this model");
        user.field("Name").fill(source);
        user.fitsBothWidths("source-of-entities");
        user.saving(() -> user.press("Add"));
        assertThat(varve.post("/api/model/preview", "{\"source\": \"%s\", \"from\": \"%s\"}".formatted(source, erp))
                        .body())
                .contains("Wien")
                .doesNotContain("Graz");

        user.open(varve, "/model");
        user.choose("Add new", "Entity that reads another");
        user.field("Entity to read").selectOption(crm);
        user.fitsBothWidths("draft-of-a-reader");
        user.press("Continue");
        user.sees("Not saved yet.");
        user.saving(() -> user.press("Save"));

        user.open(varve, "/model/imports/" + merged + "?name=main");
        user.sees("2 rows would load.");
        assertThat(user.page.locator("#from-0 option[value=" + merged + "]")).hasCount(0);
        assertThat(user.page.getByText("Column that dates each row")).isHidden();
        user.press("Add a join");
        user.select("#from-1", erp);
        assertThat(user.field("Equals its column")).hasValue("id");
        user.field("Alias").fill("erp");
        user.field("Without a partner").selectOption("inner");
        user.sees("finds no partner for 1 row, which is left out");

        user.field("Equals its column").fill("tier");
        user.field("Where this column").fill("town");
        user.sees("which is no property of " + crm);
        user.field("Where this column").fill("city");
        user.sees("finds no partner for 2 rows");

        user.field("Where this column").fill("id");
        user.field("Equals its column").fill("id");
        user.field("Without a partner").selectOption("full");
        user.press("Auto-map");
        user.sees("4 rows would load.");
        assertThat(user.page.locator("table.results tbody tr").allInnerTexts())
                .map(row -> row.strip().replaceAll("\\s+", " ").replace(" 00:00:00", ""))
                .containsExactlyInAnyOrder(
                        crm + " 1 from 2026-01-01 1 Oslo",
                        crm + " 2 from 2026-01-01 until 2026-01-02 2 Graz",
                        crm + " 2 from 2026-01-02 2 Wien",
                        erp + " (as erp) 3 from 2026-01-01 3 Bern");
        user.fitsBothWidths("reading-editor");
        user.saving(() -> user.press("Save"));
        VarveClient.eventually()
                .untilAsserted(() -> assertThat(varve.rows(
                                "SELECT city FROM cor.cor_en_%s WHERE id > 0 ORDER BY id, bg_validfromtimestamp"
                                        .formatted(merged)))
                        .containsExactly("Oslo", "Graz", "Wien", "Bern"));

        user.open(varve, "/model/imports/" + merged + "?name=main");
        assertThat(user.field("Without a partner")).hasValue("full");
        user.field("Column or expression for id").fill("7");
        user.sees("give this key different values");

        user.follow("Cancel");

        assertThat(user.page.locator("#sheet path.reads.near")).hasCount(2);
        user.fitsBothWidths("reading-canvas");
        user.page.locator("#panel .lineage").getByText(erp).click();
        user.sees("Read by " + crm + " Mart");
        user.choose("Actions", "Delete entity");
        user.sees("can't be deleted while these entities read it");

        user.open(varve, "/history/" + erp);
        user.page.locator(".lineage a").click();
        user.sees("Reads " + crm + ", " + erp);
        user.fitsBothWidths("reader-table");
    }

    @Test
    @Tag("long")
    void aJoinFollowsARelationshipAndItsLinePassesTheBoxBetween(Visitor user) {
        varve.apply("""
                sources: [{name: %1$s, entities: {}}]
                entities:
                  - {title: %1$s, properties: [{name: id, type: integer, key: true}, {name: city}]}
                  - title: %2$s
                    properties: [{name: no, key: true}, {name: buyer, type: integer}]
                    relationships: [{to: %1$s, via: [buyer]}]
                  - {title: %3$s, properties: [{name: no, key: true}, {name: city}]}
                """.formatted(crm, erp, merged));
        varve.load(crm, "id,city\n1,Oslo\n2,Graz\n", day(1));
        varve.load(erp, "no,buyer\nA,1\nB,2\n", day(1));

        user.open(varve, "/model/imports/" + merged);
        user.field("Name").fill("main");
        user.chooseSource(crm);
        user.sees("Choose an entity to see its columns");
        user.select("#from-0", erp);
        user.press("Add a join");
        user.sees("has no mapping for 'city'");
        user.select("#from-1", crm);
        assertThat(user.field("Where this column")).hasValue("buyer");
        user.press("Auto-map");
        user.page.locator("#where").fill("`" + crm + ".city` != 'Graz'");
        user.sees("1 row would load. The filter leaves out 1 row.");
        user.saving(() -> user.press("Save"));

        assertThat(user.page.locator("#sheet.ready path.reads.near")).hasCount(2);
        assertThat(user.page.evaluate(LINES_BEHIND_BOXES)).isEqualTo(0);
        user.fitsBothWidths("passage");
    }

    @Test
    @Tag("long")
    void aLargeInputIsSearchedInPartButLookedUpWhole(Visitor user) {
        varve.apply("""
                sources: [{name: %1$s, entities: {}}]
                entities:
                  - {title: %1$s, properties: [{name: id, type: integer, key: true}]}
                  - title: %2$s
                    properties: [{name: no, type: integer, key: true}, {name: twin, type: integer}, {name: all, type: integer}]
                  - {title: %3$s, properties: [{name: id, type: integer, key: true}]}
                """.formatted(crm, erp, merged));
        varve.load(crm, "id\n1\n205000\n", day(1));
        varve.load(
                erp,
                IntStream.rangeClosed(1, 210_000)
                        .mapToObj(no -> no + "," + no + ",1\n")
                        .collect(Collectors.joining("", "no,twin,all\n", "")),
                day(1));

        user.open(varve, "/model/imports/" + merged);
        user.chooseSource(crm);
        user.select("#from-0", crm);
        user.press("Add a join");
        user.select("#from-1", erp);
        user.field("Where this column").fill("id");
        user.field("Equals its column").fill("twin");
        user.sees("For 1 row the partner may lie elsewhere");
        user.sees("In the sample, 1 row would load.");
        user.field("Equals its column").fill("no");
        user.sees("2 rows would load.");
        user.field("Equals its column").fill("all");
        user.sees("too many versions and partners for a preview");
    }
}
