package dev.varve.e2e.console;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.model.json.Json;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the console shows, without a browser: its pages by the bearer token, and the same from the API. */
@ExtendWith(SharedVarve.class)
class ConsoleApiTest {
    private static final String MODEL =
            "entities: [{title: %s, properties: [{name: n, type: integer, key: true}, {name: tag, key: true}, {name: %s}]}]";

    private final VarveClient varve;
    private final String slug = fresh("shown");

    ConsoleApiTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void pagesTakeTheBearerTokenAndHaveAPolicy() {
        varve.apply(MODEL.formatted(slug, "city"));
        for (String path : List.of(
                "/model", "/model/yaml", "/model/entities/" + slug + "?tab=log", "/queue", "/history/" + slug)) {
            HttpResponse<String> page = varve.get(path);
            assertThat(page.statusCode()).as(path).isEqualTo(200);
            assertThat(page.body()).as(path).contains(slug);
            assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .contains("default-src 'none'")
                    .doesNotContain("unsafe");
        }
        assertThat(varve.get("/q/openapi").body()).contains("/api/jobs").doesNotContain("/sign-in", "/queue");
    }

    @Test
    void theTableAsOfATimeIsPagedInTheOrderOfItsKeys() {
        varve.apply(MODEL.formatted(slug, "city"));
        varve.load(slug, "n,tag,city\n10,a,Bern\n9,b|c,Chur\n9,a,Sion\n", day(1));
        varve.load(slug, "n,tag,city\n10,a,Thun\n9,b|c,Chur\n", day(3), "--clear");
        String rows = "/api/entities/" + slug + "/rows";

        HttpResponse<String> first = varve.get(rows + "?at=2026-01-02&limit=2");
        String rest =
                StringUtils.substringBetween(first.headers().firstValue("Link").orElseThrow(), "<", ">");

        assertThat(json(first).findValuesAsText("city")).containsExactly("Sion", "Chur");
        assertThat(json(varve.get(rest)).findValuesAsText("city")).containsExactly("Bern");
        assertThat(json(varve.get(rows + "?at=2026-01-03")).findValuesAsText("city"))
                .containsExactly("Chur", "Thun");
        assertThat(json(varve.get(rows)).findValuesAsText("city")).containsExactly("Chur", "Thun");
        assertThat(json(varve.get("/api/jobs?kind=load&state=succeeded&entity=" + slug)))
                .hasSize(2);
        assertThat(json(varve.get("/api/jobs?state=failed&entity=" + slug))).isEmpty();
    }

    @Test
    void anApplyFromAnOutdatedBaseIsAConflict() {
        int base = json(varve.get("/api/model")).get("version").asInt();
        varve.apply(MODEL.formatted(slug, "city"));

        HttpResponse<String> answer = varve.post(
                "/api/model/apply",
                Json.write(Map.of(
                        "files",
                        List.of(Map.of("name", "m.yaml", "text", MODEL.formatted(slug, "town"))),
                        "force",
                        true,
                        "base",
                        base)));

        assertThat(answer.statusCode()).isEqualTo(409);
        assertThat(answer.body()).contains("someone changed the entity " + slug);
    }

    @Test
    void aTableIsPreviewed() {
        DatabaseClient shop = varve.database().create(slug);
        shop.execute(
                "CREATE TABLE \"Odd name\" (id int PRIMARY KEY, note text); INSERT INTO \"Odd name\" VALUES (1, NULL), (2, 'b')");
        varve.secret(slug, shop.password());
        varve.apply(
                "sources: [{name: %1$s, postgres: {host: 127.0.0.1, port: %2$d, database: %1$s, user: %3$s, password_secret: %1$s}}]"
                        .formatted(slug, shop.port(), shop.user()));

        HttpResponse<String> answer =
                varve.post("/api/model/preview", Json.write(Map.of("source", slug, "from", "public.Odd name")));

        assertThat(json(answer).path("columns")).hasToString("{\"id\":[\"1\",\"2\"],\"note\":[null,\"b\"]}");
    }

    private static JsonNode json(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return Json.read(answer.body(), JsonNode.class);
    }
}
