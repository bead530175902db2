package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for the whole REST API: the token, the OpenAPI document, the limit on a body, and paging. */
@ExtendWith(SharedVarve.class)
class ApiTest {
    @Test
    void itNeedsItsToken(VarveClient varve) {
        HttpRequest.Builder bare = HttpRequest.newBuilder(URI.create(varve.connection("url") + "/api/jobs"));

        assertThat(varve.send(bare).statusCode()).isEqualTo(401);
        assertThat(varve.send(bare.header("Authorization", "Bearer wrong")).statusCode())
                .isEqualTo(401);
        assertThat(varve.get("/api/jobs").statusCode()).isEqualTo(200);
    }

    @Test
    void openApiDescribesItInItsOwnDialect(VarveClient varve) {
        assertThat(varve.get("/q/openapi").body())
                .contains("/api/expressions/evaluate", "dry_run:", "- succeeded", "scheme: bearer");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"expression": "`a`.str.upper()", "columns": {"a": ["x", null]}}  | 200 | {"values":["X",null]}
            {"expression": "`a`", "columns": {"a": []}}                       | 200 | {"values":[]}
            {"expression": "`a`.round(2)", "columns": {"a": ["1", "twelve"]}} | 422 | Row 2 (a = 'twelve')
            {"expression": "`a`.str.uper()", "columns": {"a": ["x"]}}         | 422 | upper
            {"expression": "`a`", "columns": {"a": ["x"], "b": []}}           | 422 | 'a' has 1, 'b' has 0
            {"expression": "`a`", "colums": {}}                               | 400 | Did you mean 'columns'?
            {"columns": {}}                                                   | 400 | 'expression' is missing
            {"expression":                                                    | 400 | can't be read
            """)
    void anEvaluationGivesValuesOrSaysWhyNot(String body, int status, String answer, VarveClient varve) {
        HttpResponse<String> response = varve.post("/api/expressions/evaluate", body);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).contains(answer);
    }

    @Test
    void aBodyPastTheLimitIsRefused(VarveClient varve) {
        String body = "{\"expression\": \"`a`\", \"columns\": {\"a\": [" + "\"abcdefg\",".repeat(1_700_000) + "null]}}";

        assertThat(varve.post("/api/expressions/evaluate", body).body()).contains("limit of 16 MB");
    }

    @Test
    void aListLinksToItsNextPart(VarveClient varve) {
        String name = VarveClient.fresh("tag");
        varve.apply("entities: [{title: " + name + ", properties: [{name: tag, key: true}]}]");
        varve.load(name, "tag\na &+%/é>\nb\n", day(1));

        HttpResponse<String> first = varve.get("/api/entities/" + name + "/preview?limit=1");
        HttpResponse<String> second =
                varve.get(first.headers().firstValue("Link").orElseThrow().replaceAll("<|>.*", ""));

        assertThat(first.body()).isEqualTo("[{\"tag\":\"a &+%/é>\"}]");
        assertThat(second.body()).isEqualTo("[{\"tag\":\"b\"}]");
        assertThat(second.headers().firstValue("Link")).isEmpty();
    }

    @Test
    void aRefusedLoadDiscardsItsUpload(VarveClient varve) {
        String upload = varve.send(varve.request("/api/uploads?name=a.csv")
                        .header("Content-Type", "application/octet-stream")
                        .POST(HttpRequest.BodyPublishers.ofString("id\n1\n")))
                .body()
                .replaceAll("\\{\"id\":(\\d+).*", "$1");
        String chunks = "SELECT number FROM model.upload_chunks WHERE upload = " + upload;
        assertThat(varve.rows(chunks)).containsExactly("0");

        assertThat(varve.post("/api/entities/nothing/load", "{\"upload\": " + upload + "}")
                        .statusCode())
                .isEqualTo(404);
        assertThat(varve.rows(chunks)).isEmpty();
    }
}
