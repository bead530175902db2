package dev.varve.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import dev.varve.e2e.harness.VarveClient;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The values at /q/metrics, by series as in {@code varve_rejects{entity=city}}. */
record MetricsScrape(Map<String, Double> values) {
    static MetricsScrape of(VarveClient varve) {
        HttpResponse<String> response = withoutToken(varve, "/q/metrics");
        assertThat(response.statusCode()).isEqualTo(200);
        return new MetricsScrape(response.body()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' '))
                                .replace("\"", "")
                                .replace(",}", "}"),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))));
    }

    static HttpResponse<String> withoutToken(VarveClient varve, String path) {
        return varve.send(HttpRequest.newBuilder(URI.create(varve.connection("url") + path)));
    }

    Set<String> names() {
        return values.keySet().stream().map(series -> series.split("\\{", 2)[0]).collect(Collectors.toSet());
    }

    @FormatMethod
    double value(String series, Object... parts) {
        assertThat(values.get(series.formatted(parts))).as(series, parts).isNotNull();
        return values.get(series.formatted(parts));
    }
}
