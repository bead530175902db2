package dev.varve.platform.health;

import dev.varve.platform.failure.Failures;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;

/**
 * A health check that is down while it finds problems, and lists them. Anyone can read the list, so it must hold no
 * users' values.
 */
public final class ProblemCheck implements HealthCheck {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final String name;
    private final SharedProbe<Map<String, String>> problems;

    /** {@code problems} maps each thing that has a problem to a description of that problem. */
    public ProblemCheck(String name, Callable<Map<String, String>> problems) {
        this.name = name;
        this.problems = new SharedProbe<>(PATIENCE, problems);
    }

    @Override
    public HealthCheckResponse call() {
        return response(name, find());
    }

    static HealthCheckResponse response(String name, Map<String, String> problems) {
        HealthCheckResponseBuilder response = HealthCheckResponse.named(name).status(problems.isEmpty());
        problems.forEach(response::withData);
        return response.build();
    }

    private Map<String, String> find() {
        try {
            return problems.ask();
        } catch (ExecutionException e) {
            return Map.of("problem", Failures.summary(e));
        } catch (TimeoutException e) {
            return Map.of("problem", "no answer within " + PATIENCE.toSeconds() + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Map.of("problem", "the service is stopping");
        }
    }
}
