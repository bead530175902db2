package dev.varve.importworker.file.describe;

import dev.varve.importworker.file.TestImport;
import dev.varve.files.format.SourceFile;
import dev.varve.model.Source;
import dev.varve.platform.spool.SpoolFolder;
import dev.varve.protocol.message.Query;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

class SampleFileHandlerTest {
    @Test
    void aNestedNameIsAColumnOnlyWhereALoadWouldFindIt() {
        assertThat(sample("{\"id\": 1, \"address\": {\"city\": \"Oslo\"}}\n").columns())
                .containsEntry("address.city", List.of("Oslo"));
        assertThat(sample("id,address\n1,\"{\"\"city\"\": \"\"Oslo\"\"}\"\n").columns())
                .containsOnlyKeys("id", "address");
    }

    private Query.Sample sample(String text) {
        return SampleFileHandler.sample(TestImport.file(text), new Query.SampleFile(Source.Files.DEFAULT, 0, 20, List.of("address.city")));
    }
}
