package dev.varve.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.expression.function.FunctionCatalog;
import dev.varve.expression.function.FunctionDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the manual's reference of functions to their definitions. */
class ReferenceTest {
    private static final Path PAGE = Path.of("../../docs/expressions.md");

    @Test
    void theTableIsTheDeclarations() throws IOException {
        List<String> table = Files.readAllLines(PAGE).stream()
                .dropWhile(line -> !line.startsWith("| Function |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .toList();
        assertThat(table)
                .containsExactlyElementsOf(
                        FunctionCatalog.all().stream().map(ReferenceTest::row).toList());
    }

    @Test
    void theExamplesCompile() throws IOException {
        List<String> examples = Files.readAllLines(PAGE).stream()
                .dropWhile(line -> !line.equals("```python"))
                .skip(1)
                .takeWhile(line -> !line.equals("```"))
                .toList();
        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(example ->
                        assertThat(Expression.compile(example).inputs()).isNotEmpty());
    }

    private static String row(FunctionDefinition function) {
        return "| `%s` | %s | %s | %s |"
                .formatted(
                        function.signature(), function.receiver().phrase(), function.gives(), function.description());
    }
}
