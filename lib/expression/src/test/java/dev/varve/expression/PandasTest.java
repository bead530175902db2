package dev.varve.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.expression.function.FunctionCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Compares with the results in pandas.json, which record_pandas.py takes from pandas. */
class PandasTest {
    record Group(Map<String, String[]> columns, Map<String, List<String>> results) {}

    static List<Group> groups() throws IOException {
        try (InputStream json = PandasTest.class.getResourceAsStream("/pandas.json")) {
            return List.of(new ObjectMapper().readValue(json, Group[].class));
        }
    }

    @TestFactory
    List<DynamicTest> givesWhatPandasGives() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Group group : groups()) {
            group.results()
                    .forEach((text, expected) -> tests.add(dynamicTest(text, () -> {
                        ExpressionResult result = Expression.compile(text).evaluate(group.columns(), expected.size());
                        result.errors().keySet().forEach(row -> result.values()[row] = "<error>");
                        assertThat(result.values()).as(text).isNotEmpty().containsExactlyElementsOf(expected);
                    })));
        }
        return tests;
    }

    @Test
    void everyFunctionIsCompared() throws IOException {
        String all = groups().stream()
                .flatMap(group -> group.results().keySet().stream())
                .collect(Collectors.joining("\n"));
        assertThat(FunctionCatalog.all()).allSatisfy(function -> assertThat(all).contains(function.name()));
    }
}
