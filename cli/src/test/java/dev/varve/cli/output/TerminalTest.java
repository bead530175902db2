package dev.varve.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void onATerminalAResultReplacesTheProgressBar() {
        work(new Terminal(out, err, true));

        assertThat(err.toString(UTF_8)).isEqualTo("\r\033[K[##########----------]  50%  reading\r\033[K");
        assertThat(out.toString(UTF_8)).isEqualTo("\033[32mdone\033[0m\n");
    }

    @Test
    void elsewhereThereIsNeitherBarNorColour() {
        work(new Terminal(out, err, false));

        assertThat(err.size()).isZero();
        assertThat(out.toString(UTF_8)).isEqualTo("done\n");
    }

    @Test
    void jsonIsHarmlessAndKeepsItsMeaning() throws IOException {
        String value = "東京 \033 \u009b \u202e \\ \n";
        Terminal terminal = new Terminal(out, err, true);
        terminal.jsonItems(List.of(value));
        terminal.jsonItems(List.of(value));
        terminal.endJsonItems();

        assertThat(out.toString(UTF_8)).contains("東京").doesNotContain("\033", "\u009b", "\u202e");
        assertThat(Json.MAPPER.readValue(out.toByteArray(), String[].class)).containsExactly(value, value);
    }

    private static void work(Terminal terminal) {
        terminal.progress("reading", 0.5);
        terminal.print(Terminal.Colour.GREEN, "done");
    }
}
