package dev.varve.standalone.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The archive, unpacked into a path with spaces and called through a link. */
public final class Installation {
    private final Path folder;

    public Installation(Path folder) {
        this.folder = folder;
        Path home = Unchecked.get(() -> Files.createDirectory(folder.resolve("Program Files")));
        String archive = System.getProperty("varve.archive");
        succeed(List.of("tar", "-xzf", archive, "--strip-components=1", "-C", home.toString()), Map.of());
        Unchecked.get(() -> Files.createSymbolicLink(command(), Path.of("Program Files/bin/varve")));
    }

    public Path command() {
        return folder.resolve("varve");
    }

    public App start(Map<String, String> environment, List<String> words) {
        return launch(line(words), environment);
    }

    /** What a command that must succeed prints. */
    public String run(Varve varve, String... words) {
        return succeed(line(List.of(words)), varve.environment());
    }

    /** What bash offers at the end of a command line. */
    public List<String> completions(String typed) {
        String script = """
                eval "$("$0" completion bash)"
                COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=($1)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_varve 2>/dev/null
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        return succeed(List.of("bash", "-c", script, command().toString(), typed), Map.of())
                .lines()
                .toList();
    }

    private List<String> line(List<String> words) {
        return Stream.concat(Stream.of(command().toString()), words.stream()).toList();
    }

    private App launch(List<String> command, Map<String, String> environment) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("VARVE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        builder.environment().remove("VARVE_URL");
        builder.environment().putAll(environment);
        return App.start("archive", builder);
    }

    private String succeed(List<String> command, Map<String, String> environment) {
        try (App app = launch(command, environment)) {
            assertThat(app.exitStatus()).as(app.console()).isZero();
            return app.console();
        }
    }
}
