package dev.varve.e2e.deploy;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.ExternalProgram;
import dev.varve.e2e.harness.FreePort;
import dev.varve.model.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** Stands in for a container runtime: runs the images' command as processes, with other addresses and mount points. */
final class LocalContainerRuntime implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Path root;
    private final Map<String, String> places;
    private final Map<String, Integer> ports = new HashMap<>();
    private final Map<String, AppProcess> apps = new HashMap<>();

    /** @param places maps each address or path in a container's settings to the one that stands for it in this test */
    LocalContainerRuntime(Path root, Map<String, String> places) throws IOException {
        this.root = root;
        this.places = places;
        Files.createDirectories(root.resolve("app"));
        Files.createDirectories(root.resolve("tmp"));
        ContainerSpec.SERVICES.forEach(service -> ports.put(service, FreePort.next()));
    }

    AppProcess start(ContainerSpec container) throws IOException {
        String service = container.service();
        if (apps.containsKey(service)) {
            app(service).kill(); // one that a failed test left running
        }
        ProcessBuilder process = new ProcessBuilder(command(container))
                .directory(root.resolve("app").toFile());
        Map<String, String> environment = process.environment();
        environment.clear();
        container.environment().forEach((name, value) -> environment.put(name, here(value)));
        environment.put("QUARKUS_HTTP_PORT", Integer.toString(port(service)));
        AppProcess app = AppProcess.start(service, process);
        apps.put(service, app);
        return app;
    }

    private List<String> command(ContainerSpec container) throws IOException {
        String entrypoint = Files.readAllLines(ExternalProgram.ROOT.resolve("deploy/Dockerfile")).stream()
                .filter(line -> line.startsWith("ENTRYPOINT "))
                .collect(onlyElement());
        List<String> command = new ArrayList<>(List.of(
                AppProcess.JAVA,
                "-XX:MaxRAM=" + container.memory(),
                "-Djava.io.tmpdir=" + root.resolve("tmp"),
                "-Duser.home=" + root.resolve("app")));
        command.addAll(AppProcess.CHEAP_START);
        Json.MAPPER
                .readTree(entrypoint.substring(entrypoint.indexOf('[')))
                .valueStream()
                .skip(1)
                .map(word -> word.asText()
                        .replace("/app/", AppProcess.jar(container.service()).getParent() + "/"))
                .forEach(command::add);
        return command;
    }

    private String here(String value) {
        String[] names = places.keySet().toArray(String[]::new);
        return StringUtils.replaceEach(value, names, places.values().toArray(String[]::new));
    }

    AppProcess app(String service) {
        return apps.get(service);
    }

    int port(String service) {
        return ports.get(service);
    }

    /** The status of a request without a token, or 0 while the port is closed. */
    int status(String service, String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port(service) + path))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .handle((response, failure) -> response == null ? 0 : response.statusCode())
                .join();
    }

    /** Stops the services by SIGTERM, and checks that none wrote to its working folder or home: a container forbids it. */
    void stopAll() {
        apps.values().forEach(AppProcess::terminate);
        apps.values().forEach(app -> {
            app.exitStatus();
            assertThat(app.console()).contains("stopped in");
        });
        assertThat(root.resolve("app")).isEmptyDirectory();
    }

    @Override
    public void close() {
        apps.values().forEach(AppProcess::kill);
    }
}
