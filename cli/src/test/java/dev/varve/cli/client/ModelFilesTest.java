package dev.varve.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.protocol.api.Requests;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFilesTest {
    private static final String TEXT = "title: Größe ${HOST}\r\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncoding(Charset charset) throws IOException {
        Path file = Files.writeString(folder.resolve("model.yaml"), '\uFEFF' + TEXT, charset);

        assertThat(ModelFiles.read(file, Map.of(), false).files().get(0).text()).isEqualTo(TEXT);
    }

    @Test
    void anotherEncodingIsRefusedRatherThanMisread() throws IOException {
        Path file = Files.writeString(folder.resolve("model.yaml"), TEXT, StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> ModelFiles.read(file, Map.of(), false)).hasMessageContainingAll("model.yaml", "UTF-8");
    }

    @Test
    void aFolderGivesItsModelsAndOnlyTheirVariables() throws IOException {
        Files.createDirectories(folder.resolve("sales"));
        Files.createDirectories(folder.resolve(".github"));
        for (String name : new String[] {"a.yaml", "sales/b.YML", ".github/ci.yml", "notes.txt"}) {
            Files.writeString(folder.resolve(name), TEXT);
        }

        Requests.Apply request = ModelFiles.read(folder, Map.of("HOST", "db", "HOS", "other", "KEY", "secret"), false);

        assertThat(request.files())
                .extracting(file -> folder.relativize(Path.of(file.name())).toString())
                .containsExactly("a.yaml", "sales/b.YML");
        assertThat(request.variables()).isEqualTo(Map.of("HOST", "db"));
    }
}
