package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.console.Visitor.csv;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.harness.VarveProcess;
import java.io.IOException;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** From an empty model to a loaded history, by the pages alone. */
@ExtendWith(Chromium.class)
@Tag("long")
class FirstHistoryTest {
    private static final String MARCH = "no,name,town,region\n1,Mara,Bern,BE\n2,Jonas,Basel,BS\n";
    private static final String APRIL = "no,name,town,region\n1,Mara,Thun,BE\n";

    @Test
    void anEmptyModelBecomesAHistory(Visitor user) throws IOException {
        try (VarveProcess process = VarveProcess.started()) {
            VarveClient varve = process.varve();
            VarveClient.eventually().until(() -> process.console().contains("Kafka"));
            assertThat(process.console()).doesNotContain(varve.connection("token"));
            user.page.navigate(StringUtils.substringBetween(process.console(), "Console", "\n")
                    .strip());
            assertThat(user.page).hasURL(varve.connection("url") + "/model");
            user.sees("No entities yet");

            draftRegionFromAFile(user);
            makeCustomerByHand(user);
            addAnImport(user);
            load(user, MARCH, "2026-03-01", false);
            load(user, APRIL, "2026-04-01", true);
            readTheHistory(user);

            assertThat(varve.run("export").out())
                    .contains(
                            "{name: id, type: integer, key: true}",
                            "{to: region, via: [region]}",
                            "city: {expression:");
            assertThat(
                            varve.rows(
                                    "SELECT id, city, bg_isdeleted FROM cor.cor_en_customer WHERE customer_sk > 0 ORDER BY 1, bg_validfromtimestamp"))
                    .containsExactly("1|BERN|f", "1|THUN|f", "2|BASEL|f", "2|BASEL|t");

            user.page.locator(".versions").getByText("job ").first().click();
            user.page.waitForLoadState();
            user.press("Undo");
            user.press("Undo the job");
            user.sees("undo customer");
            assertThat(user.page.locator("main .state")).hasText("succeeded");
            assertThat(varve.rows("SELECT city FROM cor.cor_en_customer_current ORDER BY id"))
                    .containsExactly("BERN", "BASEL");
        }
    }

    private static void draftRegionFromAFile(Visitor user) {
        user.press("Start from a file");
        user.field("File").setInputFiles(csv("Region.csv", "code,manager\nBE,Ida\nBS,Ida\n"));
        user.press("Read the file");
        user.sees("Not saved yet");
        user.saving(() -> user.press("Save"));
    }

    private static void makeCustomerByHand(Visitor user) {
        user.choose("Add new", "Entity");
        user.field("Title").fill("Customer");
        user.press("Continue");
        assertThat(user.button("Save")).isDisabled();
        user.field("Type of the new property").selectOption("integer");
        user.field("New property").fill("id");
        user.field("New property").press("Enter");
        assertThat(user.page.locator("#panel td .name")).hasText("id");
        user.choose("Actions", "Bulk add properties");
        user.field("Names").fill("name\ncity\n\nName\nid\nregion");
        user.press("Add properties");
        assertThat(user.page.locator("#panel td .name")).hasText(new String[] {"id", "name", "city", "region"});
        user.chooseFor("id", "Set as business key");
        user.saving(() -> user.press("Save"));

        user.press("Add a relationship");
        user.field("Parent").selectOption("region");
        user.field("Property that holds its code").selectOption("region");
        user.saving(() -> user.press("Add the relationship"));
        assertThat(user.page.locator("#canvas g path")).hasCount(1);
    }

    private static void addAnImport(Visitor user) {
        user.choose("Actions", "Add an import");
        user.sees("New import");
        user.page.waitForLoadState();
        user.field("Name").fill("export");
        user.page.waitForFileChooser(() -> user.press("Preview a file")).setFiles(csv("customers.csv", MARCH));
        user.sees("customers.csv has no column 'city'");
        user.press("Auto-map");
        assertThat(user.field("Column or expression for name")).hasValue("name");
        user.field("Column or expression for id").fill("no");
        user.field("Column or expression for city").fill("`town`.str.uper()");
        user.sees("upper");
        user.field("Column or expression for city").fill("`town`.str.upper()");
        assertThat(user.page.locator("#values-2")).hasText("BERN BASEL");
        user.saving(() -> user.press("Save"));
    }

    private static void load(Visitor user, String text, String at, boolean clear) {
        if (!user.page.url().contains("/model/")) {
            user.follow("customer");
            user.follow("Configuration");
        }
        user.press("Run");
        user.field("File").setInputFiles(csv("customers.csv", text));
        user.field("Time of the data").fill(at);
        user.field("Clear").setChecked(clear);
        user.field("Dry run").check();
        user.press("Run");
        assertThat(user.front().locator(".outcome")).containsText("2 inserted");
        user.field("Dry run").uncheck();
        user.press("Run");
        assertThat(user.front().locator(".outcome")).not().containsText("dry run");
        user.sees("succeeded");
        user.front().getByText("in the queue").click();
        user.sees("Steps");
        user.page.waitForLoadState();
    }

    private static void readTheHistory(Visitor user) {
        Page page = user.page;
        user.follow("Open the history");
        assertThat(user.rows()).containsExactly("1|Mara|THUN|BE|the unknown member");
        user.field("As of").fill("2026-03-15");
        user.press("Search");
        user.sees("Jonas");
        assertThat(user.rows())
                .containsExactly("1|Mara|BERN|BE|the unknown member", "2|Jonas|BASEL|BS|the unknown member");
        user.follow("Staging");
        assertThat(user.rows()).containsExactly("1|Mara|THUN|BE");
        user.field("Search").fill("1");
        user.press("Search");
        assertThat(page.locator("#version-2 del")).hasText("BERN");
        assertThat(page.locator("#version-2 ins")).hasText("THUN");
        assertThat(page.locator("#version-2")).containsText("customers.csv, line 2");
    }
}
