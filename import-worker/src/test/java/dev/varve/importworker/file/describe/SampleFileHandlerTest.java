package dev.varve.importworker.file.describe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.importworker.file.TestImport;
import dev.varve.model.Source;
import dev.varve.protocol.message.Query;
import java.util.List;
import org.junit.jupiter.api.Test;

class SampleFileHandlerTest {
    @Test
    void aNestedNameIsAColumnOnlyWhereALoadWouldFindIt() {
        assertThat(sample("{\"id\": 1, \"address\": {\"city\": \"Oslo\"}}\n").columns())
                .containsEntry("address.city", List.of("Oslo"));
        assertThat(sample("id,address\n1,\"{\"\"city\"\": \"\"Oslo\"\"}\"\n").columns())
                .containsOnlyKeys("id", "address");
    }

    private Query.Sample sample(String text) {
        return SampleFileHandler.sample(
                TestImport.file(text), new Query.SampleFile(Source.Files.DEFAULT, 0, 20, List.of("address.city")));
    }
}
