package dev.varve.e2e.harness;

import static dev.varve.e2e.harness.VarveClient.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.model.json.Json;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A job that was started through the API, which doesn't wait for it. */
public record StartedJob(VarveClient varve, long id) {
    public static StartedJob load(VarveClient varve, String entity, String csv, Instant at) {
        JsonNode upload = body(varve.send(varve.request("/api/uploads?name=cities.csv")
                .header("Content-Type", "application/octet-stream")
                .POST(HttpRequest.BodyPublishers.ofString(csv))));
        return post(
                varve,
                "/api/entities/" + entity + "/load",
                Map.of("upload", upload.get("id"), "options", Map.of("at", at.toString())));
    }

    public static StartedJob apply(VarveClient varve, String yaml) {
        String request = Json.write(Map.of("files", List.of(Map.of("name", "model.yaml", "text", yaml))));
        return new StartedJob(
                varve,
                body(varve.post("/api/model/apply", request)).at("/job/id").asLong());
    }

    public static StartedJob post(VarveClient varve, String path, Map<String, ?> request) {
        return new StartedJob(
                varve, body(varve.post(path, Json.write(request))).get("id").asLong());
    }

    /** Its state and its detail, as in {@code waiting: ...}. */
    String status() {
        JsonNode job = body(varve.get("/api/jobs/" + id));
        return job.get("state").asText() + ": " + job.path("detail").asText("");
    }

    /** Waits until the status holds that text, and returns it. */
    public String await(String text) {
        return eventually().until(this::status, status -> status.contains(text));
    }

    public void cancel() {
        assertThat(varve.json("cancel", id).get("state").asText()).isEqualTo("cancelled");
    }

    private static JsonNode body(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isLessThan(300);
        return Json.read(response.body(), JsonNode.class);
    }
}
