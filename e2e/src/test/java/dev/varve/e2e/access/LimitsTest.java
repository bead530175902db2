package dev.varve.e2e.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.harness.VarveWithOidc;
import dev.varve.model.json.Json;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Requests;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each request is sent several times at once to a Varve that ends when its small heap runs out. */
@ExtendWith(VarveWithOidc.Shared.class)
class LimitsTest {
    private static final int AT_ONCE = 4;
    private static final String JSON = "application/json";
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String EVALUATE = "/api/expressions/evaluate";
    private static final String LONG = "x".repeat(ApiLimits.BODY_BYTES + 100_000);

    private final VarveWithOidc guarded;
    private final VarveClient varve;

    LimitsTest(VarveWithOidc guarded) {
        this.guarded = guarded;
        varve = guarded.varve();
    }

    @Test
    void aStrangersBodyIsNotRead() {
        answers(guarded.stranger(EVALUATE), JSON, stated(LONG), 401, "Authorization");
        answers(guarded.stranger("/api/uploads?name=a"), "application/octet-stream", chunked(LONG), 401, "Bearer");
        for (BodyPublisher body : List.of(stated("token=" + "x".repeat(9000)), chunked(LONG))) {
            answers(guarded.stranger("/sign-in").header("Sec-Fetch-Site", "same-origin"), FORM, body, 413, "8 KB");
        }
    }

    @Test
    void json() {
        String text = "{\"expression\": \"" + LONG + "\"}";
        answers(varve.request(EVALUATE), JSON, stated(text), 413, "limit of 16 MB");
        answers(varve.request(EVALUATE), JSON, chunked(text), 413, "limit of 16 MB");
        answers(varve.request(EVALUATE), JSON, stated(evaluation("`a`", 1_100_000)), 413, "1,000,000 names, values");
        answers(varve.request(EVALUATE), JSON, stated("{\"x\":" + "[".repeat(1_000_000)), 413, "20 levels");
    }

    @Test
    void aBodyOfUnknownLengthArrivesWhole() {
        for (int rows : List.of(1, 3000)) {
            String values = Json.write(Map.of("values", Collections.nCopies(rows, "v")));
            answers(varve.request(EVALUATE), JSON, chunked(evaluation("`a`", rows)), 200, values);
        }
    }

    @Test
    void expressions() {
        String longest = "x".repeat(ApiLimits.BODY_BYTES - 100);
        answers(varve.request(EVALUATE), JSON, stated(evaluation(longest, 1)), 422, "limit of 10000");
        answers(varve.request(EVALUATE), JSON, stated(evaluation("(".repeat(5000), 1)), 422, "limit of 50");
        answers(varve.request(EVALUATE), JSON, stated(evaluation("`a`.str.ljust(9999)", 100_000)), 422, "fewer rows");
    }

    @Test
    void forms() {
        String plan = "/model/yaml/plan";
        answers(varve.request(plan), FORM, chunked(LONG), 413, "limit of 16 MB");
        answers(varve.request(plan), FORM, stated("a=1&".repeat(1_000_000)), 413, "limit of 10000 fields");
        String draft = "version=0&draft={\"x\":" + "[".repeat(1_000_000);
        answers(varve.request("/model/edits/save"), FORM, stated(draft), 413, "20 levels");
    }

    @Test
    void yaml() {
        String aliases = IntStream.range(1, 6)
                .mapToObj(level -> "a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + ",").repeat(7)))
                .collect(Collectors.joining("", "a0: &a0 [x, x, x, x, x, x, x]\n", ""));
        String values = "250,000 keys and values";
        plans(Collections.nCopies(1000, aliases), Map.of(), values);
        plans(List.of("[" + "a,".repeat(1_900_000) + "]"), Map.of(), values);
        plans(List.of("a: " + "${A}".repeat(10_000)), Map.of("A", "x".repeat(1_000_000)), "4,000,000 characters");
        plans(List.of("[".repeat(1_000_000)), Map.of(), "20 levels");
        plans(Collections.nCopies(5001, ""), Map.of(), "limit of 5000");
        plans(List.of("[" + "a,".repeat(249_000) + "]"), Map.of(), "m.yaml:1");
    }

    private void plans(List<String> texts, Map<String, String> variables, String message) {
        List<Requests.Apply.File> files = texts.stream()
                .map(text -> new Requests.Apply.File("m.yaml", text))
                .toList();
        String body = Json.write(new Requests.Apply(files, variables, false, null));
        answers(varve.request("/api/model/plan"), JSON, stated(body), 422, message);
    }

    private void answers(HttpRequest.Builder request, String type, BodyPublisher body, int status, String message) {
        request.header("Content-Type", type).POST(body);
        List<CompletableFuture<HttpResponse<String>>> answers = Stream.generate(
                        () -> Background.supply(() -> varve.send(request)))
                .limit(AT_ONCE)
                .toList();
        assertThat(answers.stream().map(CompletableFuture::join).toList()).allSatisfy(answer -> {
            assertThat(answer.body()).contains(message).hasSizeLessThan(20_000);
            assertThat(answer.statusCode()).isEqualTo(status);
        });
    }

    private static String evaluation(String expression, int rows) {
        return Json.write(new Requests.Evaluate(expression, Map.of("a", Collections.nCopies(rows, "v"))));
    }

    private static BodyPublisher stated(String body) {
        return BodyPublishers.ofByteArray(body.getBytes(UTF_8));
    }

    private static BodyPublisher chunked(String body) {
        byte[] bytes = body.getBytes(UTF_8);
        return BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes));
    }
}
