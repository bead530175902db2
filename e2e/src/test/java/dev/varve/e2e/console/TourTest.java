package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.console.Visitor.csv;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.HeldLock;
import dev.varve.e2e.harness.MirrorDatabase;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.harness.VarveWithOidc;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A viewer, an operator and an admin each open every kind of page at both widths, and use what it offers them. */
@ExtendWith({Chromium.class, VarveWithOidc.Shared.class})
@Tag("long")
class TourTest {
    /** What changes something, or opens a dialog or an editor that does. */
    private static final String CONTROLS = """
            main :is([data-open], button[hx-post], form[hx-post] button, a[href^='/model/imports']):not(dialog *)""";

    private static final String ESTATES = """
            code,name,hectares,founded
            W-1,Weingut Zimmermann & Töchter,12.5,1887-04-01
            W-2,Château <Lune>,400,1902-09-30
            W-3,Quinta do Vale,plenty,1950-01-01
            """;

    private final VarveClient varve;
    private final String url;
    private final String estate = fresh("estate");
    private final String barrel = fresh("barrel");
    private final String mirror = fresh("cellar");
    private final DatabaseClient winery;
    private final SoftAssertions softly = new SoftAssertions();

    /** A page, a text on it, all the controls that an operator has there, and some that an admin has too. */
    private record Stop(String name, String path, String text, Set<String> forOperator, Set<String> forAdmin) {
        Stop(String name, String path, String text) {
            this(name, path, text, Set.of(), Set.of());
        }
    }

    TourTest(VarveWithOidc guarded) {
        varve = guarded.varve();
        url = varve.connection("url");
        winery = varve.database().create(barrel);
    }

    @AfterEach
    void stopCapturing() {
        varve.attempt("mirror", "remove", mirror);
        varve.attempt("delete", barrel, "--force");
    }

    @Test
    void eachRoleSeesEveryPageAndUsesItsOwnControls(Visitor viewer, Visitor admin, Visitor operator)
            throws SQLException {
        applyModel();
        List<Stop> stops = loadAndListStops();

        tour(viewer, "viewer", stops);
        tour(operator, "operator", stops);
        tour(admin, "admin", stops);

        findARecord(viewer);
        runCancelAndUndo(operator);
        steerTheStreamAndCheckTheMirror(operator);
        changeTheModel(admin);
        softly.assertAll();
    }

    private void applyModel() {
        winery.execute("""
                CREATE TABLE barrel (no int PRIMARY KEY, estate text, litres text);
                INSERT INTO barrel VALUES (1, 'W-1', '225'), (2, 'W-1', '500'), (3, 'W-2', 'half full')""");
        varve.secret(barrel, winery.password());
        MirrorDatabase target = new MirrorDatabase(varve.database(), mirror);
        varve.secret(mirror, target.password());
        varve.apply("""
                sources:
                  - {name: %1$s, files: {}}
                  - {name: %2$s, postgres: {host: 127.0.0.1, port: %3$d, database: %2$s, user: %4$s, password_secret: %2$s}}
                entities:
                  - title: %1$s
                    properties:
                      [{name: code, key: true}, {name: name}, {name: hectares, type: decimal}, {name: founded, type: date}]
                    rules: [{name: small, check: '`hectares` < 100', action: warn}]
                    imports: [{name: register, source: %1$s, from: estates.csv, bad_rows: reject}]
                  - title: %2$s
                    properties: [{name: no, type: integer, key: true}, {name: estate}, {name: litres, type: integer}]
                    relationships: [{to: %1$s, via: estate}]
                    imports: [{name: stock, source: %2$s, from: public.barrel}]
                mirrors: [%5$s]
                """.formatted(estate, barrel, winery.port(), winery.user(), target.yaml()));
    }

    private List<Stop> loadAndListStops() {
        JsonNode loaded = varve.load(estate, ESTATES, day(1)).get("id");
        varve.load(estate, "code,name,hectares,founded\nW-1,Weingut Zimmermann & Enkel,14,1887-04-01\n", day(40));
        varve.run("wait", "--timeout", 120);
        varve.apply(
                "entities: [{title: %s_plain, properties: [{name: id, type: integer, key: true}]}]".formatted(estate));
        varve.refusal("load", estate + "_plain", varve.file(".csv", "id\none\n2\nthree\n"));
        String failed = latestJob(estate + "_plain", "LOAD");
        String panel = "/model/entities/" + estate;
        String table = "/history/" + estate;
        String run = "Run the import register";
        String retry = "Retry rejected rows";
        return List.of(
                new Stop("model", "/model", "Model", Set.of(), Set.of("Entity from a file")),
                new Stop("properties", panel, "hectares", Set.of(run), Set.of("Add", "Delete entity")),
                new Stop("imports", panel + "?tab=configuration", "estates.csv", Set.of(run, "Run"), Set.of("Edit")),
                new Stop("log", panel + "?tab=log", "succeeded", Set.of(run), Set.of()),
                new Stop("sources", "/sources", barrel, Set.of(), Set.of("Database", "Remove " + barrel)),
                new Stop("mirrors", "/mirrors", "following", Set.of("Check " + mirror), Set.of("Remove " + mirror)),
                new Stop("queue", "/queue", "stock"),
                new Stop("job", "/queue/" + loaded, "Read them", Set.of("Undo"), Set.of()),
                new Stop("failed", "/queue/" + failed, "2 bad rows"),
                new Stop("stream", "/queue/" + latestJob(barrel, "STREAM"), "Lag", Set.of("Pause", retry), Set.of()),
                new Stop("table", "/history/" + barrel, "Weingut Zimmermann & Enkel"),
                new Stop("search", table + "?q=chÂteau", "Château <Lune>"),
                new Stop("key", table + "/find?q=W-1", "Children in " + barrel),
                new Stop("staging", table + "/staging", "W-2"),
                new Stop("rejects", table + "/rejects", "plenty"),
                new Stop("events", "/history/" + barrel + "/rejects", "half full", Set.of(retry), Set.of()),
                new Stop("warned", table + "/rejects?warned=true", "breaks the rule small"),
                new Stop("unloaded", table + "_plain/rejects?job=" + failed, "three"));
    }

    private void tour(Visitor user, String role, List<Stop> stops) {
        user.page.navigate(url + "/model");
        user.signIn(role + "@winery.example", "varve-" + role);
        assertThat(user.page.locator("#person .tag")).hasText(role);
        for (Stop stop : stops) {
            user.page.navigate(url + stop.path());
            softly.check(() -> {
                user.sees(stop.text());
                user.fitsBothWidths("tour-" + role + "-" + stop.name());
            });
            var controls = softly.assertThat(controls(user)).as("the %s's controls at %s", role, stop.name());
            switch (role) {
                case "viewer" -> controls.isEmpty();
                case "operator" -> controls.containsExactlyInAnyOrderElementsOf(stop.forOperator());
                default -> controls.containsAll(stop.forOperator()).containsAll(stop.forAdmin());
            }
        }
    }

    private void findARecord(Visitor viewer) {
        viewer.page.navigate(url + "/history/" + estate);
        viewer.onPhone(() -> {
            viewer.field("Search").fill("zimmer");
            viewer.field("As of").fill("2026-01-15");
            viewer.press("Search");
            viewer.sees("Töchter");
            Path file = viewer.page
                    .waitForDownload(() -> viewer.follow("Download CSV"))
                    .path();
            assertThat(file).content(UTF_8).contains("Töchter").doesNotContain("Lune");
            viewer.follow("W-1");
            viewer.page.locator(".children li a").first().click();
            viewer.sees("225");
        });
    }

    private void runCancelAndUndo(Visitor operator) throws SQLException {
        try (HeldLock unused = HeldLock.onStaging(varve, estate)) {
            operator.onPhone(() -> {
                run(operator, "W-8,Never,1,2000-01-01");
                operator.press("Cancel the job");
                assertThat(state(operator)).hasText("cancelled");
            });
        }
        run(operator, "W-9,Briefly,1,2000-01-01");
        assertThat(state(operator)).hasText("succeeded");
        assertThat(estateCodes()).containsExactly("W-1", "W-2", "W-9");

        operator.press("Undo");
        operator.fitsBothWidths("tour-undo");
        operator.press("Undo the job");
        operator.sees("undo " + estate);
        assertThat(state(operator)).hasText("succeeded");
        assertThat(estateCodes()).containsExactly("W-1", "W-2");
    }

    private void steerTheStreamAndCheckTheMirror(Visitor operator) {
        operator.page.navigate(url + "/queue/" + latestJob(barrel, "STREAM"));
        operator.onPhone(() -> {
            operator.press("Pause");
            assertThat(state(operator)).hasText("paused");
            operator.press("Resume");
            assertThat(operator.button("Pause")).isVisible();
            operator.press("Retry rejected rows");
            operator.sees("retries the rejected events");
            operator.follow("Read them");
            assertThat(operator.page.locator(".faulty dd")).hasText("half full");
        });

        varve.run("wait", "--timeout", 120);
        operator.follow("Mirrors");
        operator.press("Check " + mirror);
        operator.press("Check");
        operator.sees("no differences");
        operator.fitsBothWidths("tour-check");
    }

    private void changeTheModel(Visitor admin) {
        admin.page.navigate(url + "/model/entities/" + estate);
        admin.onPhone(() -> {
            admin.chooseFor("hectares", "Edit");
            admin.field("Name").fill("area");
            admin.field("Type").selectOption("text");
            admin.saving(() -> admin.press("Apply"));
            admin.follow("Mirrors");
            admin.press("Remove " + mirror);
            admin.saving(() -> admin.press("Remove the mirror"));
        });
        assertThat(varve.run("export").out()).contains("name: area").doesNotContain(mirror);
    }

    /** Runs the import with a file of that row, and opens the job's page. */
    private void run(Visitor operator, String row) {
        operator.page.navigate(url + "/model/entities/" + estate + "?tab=configuration");
        operator.press("Run");
        operator.field("File").setInputFiles(csv("estates.csv", "code,name,hectares,founded\n" + row + "\n"));
        operator.press("Run");
        operator.front().getByText("in the queue").click();
        operator.sees("Steps");
        operator.page.waitForLoadState();
    }

    private List<String> estateCodes() {
        return varve.rows("SELECT code FROM cor.cor_en_" + estate + "_current ORDER BY 1");
    }

    private String latestJob(String entity, String kind) {
        return varve.rows("SELECT max(id) FROM model.job WHERE entity = '%s' AND kind = '%s'".formatted(entity, kind))
                .get(0);
    }

    private static Locator state(Visitor user) {
        return user.page.locator(".heading .state");
    }

    private static List<String> controls(Visitor user) {
        List<?> names = (List<?>) user.page
                .locator(CONTROLS)
                .evaluateAll("all => all.map(control => control.ariaLabel ?? control.textContent.trim())");
        return names.stream().map(String::valueOf).toList();
    }
}
