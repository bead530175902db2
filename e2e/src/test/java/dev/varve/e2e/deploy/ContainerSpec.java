package dev.varve.e2e.deploy;

import java.util.List;
import java.util.Map;

/** What a deployment gives a service. {@code memory} is its limit, as a JVM's options write it. */
record ContainerSpec(String service, Map<String, String> environment, String memory) {
    static final List<String> SERVICES = List.of("model-service", "import-worker", "expression-worker", "load-service");
}
