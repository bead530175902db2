package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the console says before it changes the model, and what then becomes of stored values and of the next file. */
@ExtendWith({Chromium.class, SharedVarve.class})
class ModelChangesTest {
    private final VarveClient varve;
    private final String slug = fresh("changed");

    ModelChangesTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void renamesRetypesAndAdditionsSayWhatTheyDo(Visitor user) {
        String child = fresh("child");
        varve.apply("""
                entities:
                  - {title: %s, properties: [{name: id, key: true}, {name: size}, {name: zip}]}
                  - title: %s
                    properties: [{name: id, key: true}, {name: owner}]
                    relationships: [{to: %1$s, via: owner}]
                """.formatted(slug, child));
        String file = "id,size,zip\n1,10,0150\n2,NA,<b>none</b>\n";
        varve.load(slug, file, day(1));
        varve.load(child, "id,owner\na,2\n", day(1));
        user.open(varve, "/model/entities/" + slug);

        edit(user, "size", "Weight", "integer");
        user.sees("all stored values fit, and are converted");
        user.sees("an uploaded file may call it 'Weight' or 'size'");
        user.fitsBothWidths("plan-rename");
        user.saving(() -> user.press("Apply"));
        varve.load(slug, file, day(2));

        edit(user, "id", "id", "integer");
        user.sees("property " + child + ".owner");
        user.saving(() -> user.press("Apply"));

        edit(user, "zip", "zip", "integer");
        user.sees("(2 of 4): '<b>none</b>' is not an integer");
        user.sees("'0150' becomes 150");
        user.fitsBothWidths("plan-loss");
        user.saving(() -> user.press("Apply anyway"));
        assertThat(varve.rows("SELECT %s_sk, id + weight, zip FROM cor.cor_en_%1$s ORDER BY 1".formatted(slug)))
                .containsExactly("-1|0|0", "1|11|150", "2|null|null");
        assertThat(varve.rows("SELECT owner + 1, %s_sk FROM cor.cor_en_%s_current".formatted(slug, child)))
                .containsExactly("3|2");

        user.choose("Actions", "Bulk add properties");
        user.field("Names").fill("Discount\nweight\nDiscount %");
        user.press("Add properties");
        user.sees("'Discount %' and 'Discount' would both have the column discount");
        user.fitsBothWidths("bulk-add");
        user.field("Names").fill("Discount\nweight");
        user.press("Add properties");
        user.sees("the next file must have the column 'Discount'");
        user.saving(() -> user.press("Apply"));
    }

    @Test
    @Tag("long")
    void whatAnotherEntityReadsIsKeptAndItsRenameIsPassedOn(Visitor user) {
        String mart = fresh("mart");
        varve.apply("""
                sources: [{name: %2$s, entities: {}}]
                entities:
                  - {title: %1$s, properties: [{name: id, key: true}, {name: size}]}
                  - title: %2$s
                    properties: [{name: id, key: true}, {name: size}]
                    imports: [{name: main, source: %2$s, from: %1$s}]
                """.formatted(slug, mart));
        user.open(varve, "/model/entities/" + slug);

        user.chooseFor("size", "Delete property");
        user.sees(mart + " reads " + slug + ".size");
        user.fitsBothWidths("drop-read-property");

        edit(user, "size", "weight", "text");
        user.sees("import " + mart + ".main");
        user.fitsBothWidths("plan-rename-read-property");
        user.saving(() -> user.press("Apply"));
        assertThat(varve.get("/model/yaml?entity=" + mart).body()).contains("size: weight");

        user.choose("Actions", "Delete entity");
        user.press("Delete with its history");
        user.sees("another entity reads it: " + mart);
        varve.run("delete", mart, "--force");
    }

    @Test
    void theWizardsFileIsLoadedAndSourcesAreRemoved(Visitor user) {
        String source = fresh("files");
        varve.apply("sources: [{name: %s, files: {}}, {name: %1$s_idle, files: {}}]".formatted(source));
        user.open(varve, "/model");
        user.choose("Add new", "Entity from a file");
        user.field("File").setInputFiles(Visitor.csv(slug + ".csv", "code,manager\nBE,Ida\nBS,Ida\n"));
        user.press("Read the file");
        user.sees("Not saved yet");
        user.chooseFor("manager", "Edit");
        user.field("Name").fill("boss");
        user.press("Apply");
        assertThat(user.page.locator("#panel td .name").last()).hasText("boss");
        user.saving(() -> user.press("Save"));

        user.sees("Its rows are not loaded yet");
        user.fitsBothWidths("wizard-file");
        user.press("Load the file");
        user.sees("2 inserted");
        assertThat(varve.rows("SELECT code, boss FROM cor.cor_en_" + slug + "_current ORDER BY 1"))
                .containsExactly("BE|Ida", "BS|Ida");

        String reader = fresh("reader");
        varve.apply(
                "entities: [{title: %s, properties: [{name: id, key: true}], imports: [{name: main, source: %s, from: a}]}]"
                        .formatted(reader, source));
        user.open(varve, "/sources");
        user.press("Remove " + source);
        user.press("Remove the source");
        user.sees("while an import reads it: " + reader + ".main");
        user.fitsBothWidths("remove-source");
        user.press("Cancel");
        user.press("Remove " + source + "_idle");
        user.saving(() -> user.press("Remove the source"));
        user.fitsBothWidths("sources");

        varve.run("delete", reader, "--force");
        varve.run("source", "remove", source);
        assertThat(varve.run("export").out()).doesNotContain(source);
        assertThat(varve.refusal("source", "remove", source)).contains("There is no source");
    }

    private static void edit(Visitor user, String property, String name, String type) {
        user.chooseFor(property, "Edit");
        user.field("Name").fill(name);
        user.field("Type").selectOption(type);
        user.press("Apply");
    }
}
