package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.MirrorDatabase;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith({Chromium.class, SharedVarve.class})
class MirrorsPageTest {
    private final VarveClient varve;
    private final String slug = fresh("town");

    MirrorsPageTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void addsChecksRepairsAndRemovesAMirror(Visitor user) {
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}, {name: city}]}]".formatted(slug));
        varve.load(slug, "id,city\n1,Oslo\n", day(1));
        MirrorDatabase target = new MirrorDatabase(varve.database(), fresh("dwh"));
        String name = target.name();
        user.open(varve, "/mirrors");

        user.choose("Add a mirror", "SQL database");
        user.field("Name").first().fill(name);
        user.field("Host").fill("127.0.0.1");
        user.field("Port").fill(String.valueOf(target.database().port()));
        for (String field : List.of("database", "user", "password_secret")) {
            user.front().locator("[name='target.%s']".formatted(field)).fill(name);
        }
        user.field(slug).check();
        user.press("Check and add");
        assertThat(user.front().locator(".refusal")).containsText(name);
        user.fitsBothWidths("mirror-add");
        varve.secret(name, target.password());
        user.saving(() -> user.press("Check and add"));
        user.sees("following");
        target.assertEqualsTheTables(List.of(slug));
        user.fitsBothWidths("mirrors");

        target.database().execute("UPDATE cor.cor_en_%s SET city = 'Rome' WHERE id = '1'".formatted(slug));
        user.press("Check " + name);
        user.press("Check");
        user.sees("(id '1') differs in city");
        user.fitsBothWidths("mirror-check");
        user.field("Repair").check();
        user.press("Check");
        user.sees("copied afresh, and now equal");
        target.assertEqualsTheTables(List.of(slug));
        user.press("Close");

        user.press("Remove " + name);
        varve.apply("mirrors: [{entities: [%s], %s]"
                .formatted(slug, target.yaml().substring(1).replace("127.0.0.1", "localhost")));
        user.press("Remove the mirror");
        user.sees("Someone changed " + name);
        user.fitsBothWidths("mirror-removal-conflict");
        user.saving(() -> user.press("Remove it anyway"));
        assertThat(varve.run("export").out()).doesNotContain(name);
    }

    @Test
    void takesWhatIsTypedAsText(Visitor user) {
        String name = fresh("lake");
        user.open(varve, "/mirrors");
        user.choose("Add a mirror", "Delta Lake in a folder");
        user.field("Name").fill(name);
        user.field("Folder").fill("../a\", every: 1h}");

        user.press("Check and add");

        assertThat(user.front().locator(".refusal")).containsText("every: 1h}");
        assertThat(varve.run("export").out()).doesNotContain(name);
    }
}
