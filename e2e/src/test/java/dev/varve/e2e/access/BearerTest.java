package dev.varve.e2e.access;

import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.LocalIssuer;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.harness.VarveWithOidc;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which OIDC bearer tokens the API accepts, the roles that it finds in them, and whom it records as the author. */
@ExtendWith(VarveWithOidc.Shared.class)
class BearerTest {
    private final VarveWithOidc guarded;
    private final VarveClient varve;
    private final LocalIssuer issuer;

    BearerTest(VarveWithOidc guarded) {
        this.guarded = guarded;
        varve = guarded.varve();
        issuer = guarded.issuer();
    }

    @Test
    void onlyTheIssuersOwnCurrentTokensForVarveCount() {
        String valid = issuer.token("ada", "varve-admin");
        String[] parts = valid.split("\\.", -1);
        String unsigned = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString("{\"alg\":\"none\",\"kid\":\"first\"}".getBytes(StandardCharsets.UTF_8));
        long now = Instant.now().getEpochSecond();

        assertThat(jobs(valid).statusCode()).isEqualTo(200);
        refused(adminWith("exp", now - 60), "has expired");
        refused(adminWith("aud", "another-app"), "another audience");
        refused(adminWith("aud", null), "another audience");
        for (String token : List.of(
                adminWith("iss", issuer.url() + "/other"),
                adminWith("exp", null),
                adminWith("nbf", now + 600),
                adminWith("sub", null),
                LocalIssuer.sign(issuer.claims("ada", "varve-admin"), LocalIssuer.newKey()),
                unsigned + "." + parts[1] + ".",
                parts[0] + "." + parts[1] + "." + issuer.token("bob").split("\\.", -1)[2],
                "a.b.c",
                "opaque")) {
            refused(token, "nor a valid JWT");
        }
        assertThat(guarded.attempt(adminWith("exp", now - 60), "jobs").err()).contains("has expired");
    }

    @Test
    void rolesAreFoundWhereIssuersPutThem() {
        Map<String, Object> listed = Map.of("roles", List.of("varve-viewer"));
        Map.of(
                        "groups", List.of("staff", "data-team"),
                        "realm_access", listed,
                        "resource_access", Map.of(LocalIssuer.CLIENT, listed))
                .forEach((claim, value) -> assertThat(
                                jobs(nobodyWith(claim, value)).statusCode())
                        .as(claim)
                        .isEqualTo(200));
        assertThat(jobs(nobodyWith("resource_access", Map.of("another-app", listed)))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void versionsAndJobsRecordWhoMadeThem() throws SQLException {
        String slug = fresh("city");
        Path model = varve.file(".yaml", """
                sources: [{name: %1$s, kafka: {format: json}}]
                entities:
                  - {title: %1$s, properties: [{name: id, key: true}]}
                  - {title: %1$s_live, properties: [{name: id, key: true}], imports: [{name: a, source: %1$s, from: %1$s}]}
                """.formatted(slug));
        String operator = issuer.token("otto", "varve-operator");

        CommandResult refused = guarded.attempt(operator, "apply", model);
        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains("needs the role admin, and otto has the role operator", "varve-admin");

        assertThat(guarded.attempt(issuer.token("ada", "varve-admin"), "apply", model)
                        .status())
                .isZero();
        JsonNode load = guarded.attempt(operator, "load", slug, varve.file(".csv", "id\n1\n"), "--json")
                .json();
        assertThat(guarded.attempt(issuer.token("Token", "data-team"), "undo", load.get("id"))
                        .status())
                .isZero();
        try (Connection holder = varve.database().connect();
                Statement statement = holder.createStatement()) {
            statement.execute("BEGIN; SELECT FROM stg.entity WHERE slug = '" + slug + "' FOR NO KEY UPDATE");
            var forget = Background.supply(() -> varve.run("forget", slug, "1"));
            String id = VarveClient.eventually()
                    .until(
                            () -> varve.rows(
                                    "SELECT id FROM model.job WHERE kind = 'FORGET' AND entity = '" + slug + "'"),
                            ids -> !ids.isEmpty())
                    .get(0);
            assertThat(guarded.attempt(operator, "cancel", id).err()).contains("only someone with the role admin");
            statement.execute("COMMIT");
            forget.join();
        }

        assertThat(varve.get("/api/model").body()).contains("\"created_by\":\"ada\"");
        assertThat(varve.run("jobs", load.get("id")).out()).contains(" by otto");
        assertThat(varve.json("jobs"))
                .map(job ->
                        job.get("kind").asText() + " " + job.get("created_by").asText())
                .startsWith("forget token", "undo id-of-Token", "load otto", "stream ada", "apply ada");
    }

    private String adminWith(String claim, Object value) {
        Map<String, Object> claims = issuer.claims("ada", "varve-admin");
        claims.compute(claim, (name, before) -> value);
        return issuer.sign(claims);
    }

    private String nobodyWith(String claim, Object value) {
        Map<String, Object> claims = issuer.claims("nina");
        claims.put(claim, value);
        return issuer.sign(claims);
    }

    private HttpResponse<String> jobs(String token) {
        return varve.send(guarded.bearing(token, "/api/jobs"));
    }

    private void refused(String token, String reason) {
        HttpResponse<String> answer = jobs(token);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(401);
        assertThat(answer.body()).contains(reason);
        assertThat(varve.send(guarded.bearing(token, "/model")).statusCode()).isEqualTo(401);
    }
}
