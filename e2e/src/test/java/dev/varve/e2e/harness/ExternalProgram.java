package dev.varve.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a program in the repository's root. */
public final class ExternalProgram {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private ExternalProgram() {}

    /** Returns its output, and fails with its errors unless it succeeds. */
    public static String run(Map<String, String> environment, Object... words) {
        List<String> command = Stream.of(words).map(String::valueOf).toList();
        return Unchecked.get(() -> {
            Path errors = Files.createTempFile("varve-tool", ".err");
            try {
                ProcessBuilder builder =
                        new ProcessBuilder(command).directory(ROOT.toFile()).redirectError(errors.toFile());
                builder.environment().putAll(environment);
                Process process = builder.start();
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                int status = process.waitFor();
                assertThat(status)
                        .as("%s:%n%s", command, Files.readString(errors))
                        .isZero();
                return output;
            } finally {
                Files.delete(errors);
            }
        });
    }
}
