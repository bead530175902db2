package dev.varve.e2e.deploy;

import static java.util.stream.Collectors.toMap;

import dev.varve.e2e.harness.ExternalProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What {@code deploy/new-secrets} has written. */
record NewSecrets(Path file) {
    static NewSecrets in(Path folder) {
        Path file = folder.resolve("varve.env");
        ExternalProgram.run(Map.of(), ExternalProgram.ROOT.resolve("deploy/new-secrets"), file);
        return new NewSecrets(file);
    }

    Map<String, String> values() throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> line.split("=", 2))
                .collect(toMap(entry -> entry[0], entry -> entry[1]));
    }
}
