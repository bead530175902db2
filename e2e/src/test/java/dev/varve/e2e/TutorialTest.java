package dev.varve.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.ExternalProgram;
import dev.varve.e2e.harness.VarveProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/tutorial.md in one shell, on a new Varve, and compares what they print with the page. */
@Tag("up")
class TutorialTest {
    /** A block of commands, and the block of output that may follow it. */
    private static final Pattern STEP = Pattern.compile("```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", Pattern.DOTALL);

    private static final String END_OF_STEP = "-- end of step --";
    private static final String PRELUDE = """
            set -e
            varve() { "$JAVA" -XX:TieredStopAtLevel=1 -jar "$CLI" "$@"; }
            """;

    private record Step(String commands, String shownOutput) {}

    @Test
    void itsCommandsPrintWhatItShows(@TempDir Path home) throws IOException {
        List<Step> page = STEP.matcher(Files.readString(ExternalProgram.ROOT.resolve("docs/tutorial.md")))
                .results()
                .map(match -> new Step(match.group(1), match.group(2)))
                .toList();
        // The test starts Varve itself, on free ports.
        assertThat(page.get(0).commands()).isEqualTo("varve up --data ~/varve-tutorial/data\n");
        List<Step> steps = page.subList(1, page.size());

        try (VarveProcess server = VarveProcess.started()) {
            Files.createSymbolicLink(
                    Files.createDirectory(home.resolve("varve-tutorial")).resolve("data"),
                    Path.of(server.varve().environment().get("VARVE_DATA")));
            String[] printed = run(steps, home).split(END_OF_STEP + "\n", -1);

            assertThat(steps).filteredOn(step -> step.shownOutput() != null).isNotEmpty();
            for (int i = 0; i < steps.size(); i++) {
                if (steps.get(i).shownOutput() != null) {
                    assertThat(comparable(printed[i]))
                            .as(steps.get(i).commands())
                            .endsWith(comparable(steps.get(i).shownOutput()));
                }
            }
        }
    }

    private static String run(List<Step> steps, Path home) {
        String script = steps.stream()
                .map(step -> step.commands() + "echo '" + END_OF_STEP + "'\n")
                .collect(joining("", PRELUDE, ""));
        Map<String, String> environment = Map.of(
                "HOME", home.toString(),
                "JAVA", AppProcess.JAVA,
                "CLI", ExternalProgram.ROOT.resolve("cli/target/varve-cli.jar").toString());
        return ExternalProgram.run(environment, "bash", "-c", script);
    }

    /** Without the jobs' durations, and without the spaces that psql leaves at the ends of lines. */
    private static String comparable(String output) {
        return output.replaceAll("(?m)( +[0-9.]+ s| +)$", "").strip();
    }
}
