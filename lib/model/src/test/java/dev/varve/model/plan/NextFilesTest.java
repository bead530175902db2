package dev.varve.model.plan;

import static dev.varve.model.plan.Plans.model;
import static dev.varve.model.plan.Plans.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.Mapping;
import dev.varve.model.Model;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which columns files must have after a change, and what the plan says of that. */
class NextFilesTest {
    private static final String MAIN = "{name: main, source: up, from: e.csv%s}";

    @Test
    void uploadsMayKeepFormerNamesUntilAnotherPropertyTakesOne() {
        Plan renamed = plan(model(file("{name: a}", "")), file("{name: b, was: a}", ""));
        assertThat(effects(renamed)).contains("may call it 'b' or 'a'").doesNotContain("must have");

        Model twice = plan(renamed.next(), file("{name: c, was: b}", "")).next();
        assertThat(mappings(twice))
                .isEqualTo(Map.of("c", Mapping.Column.named("c").orElse(List.of("b", "a"))));
        assertThat(plan(twice, file("{name: c}", "")).next().entities()).isEqualTo(twice.entities());

        assertThat(mappings(model(file("{name: b, was: a}", "")))).isEqualTo(mappings(renamed.next()));

        Plan taken = plan(renamed.next(), file("{name: b}, {name: a}", ""));
        assertThat(mappings(taken.next())).isEmpty();
        assertThat(effects(taken)).contains("the next file must have the columns 'b', 'a'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {name: a}, {name: b}                    | ^^                    | of the import main must have the column 'b'
            {name: a}, {name: b}                    | ^, omit: [b]^         | ^^
            {name: a}, {name: b, expression: '`a`'} | ^^                    | ^^
            {name: b, was: a}                       | ^^                    | must have the column 'b'
            {name: b, was: a}                       | ^, mappings: {b: a}^  | ^^
            {name: a}                               | ^, mappings: {a: z}^  | must have the column 'z'
            {name: a}                               | ^, where: '`z` > 1'^  | must have the column 'z'
            {name: a}                               | ^, time: at^          | must have the column 'at'
            """)
    void aDeclaredImportsNewColumnsAreNamed(String properties, String options, String demand) {
        String effects =
                effects(plan(model(file("{name: a}", MAIN.formatted(""))), file(properties, MAIN.formatted(options))));

        assertThat(effects).contains(demand);
        assertThat(effects.contains("must have")).isEqualTo(!demand.isEmpty());
    }

    private static Map<String, Mapping> mappings(Model model) {
        return model.entities().get(0).imports().get(0).mappings();
    }

    private static String effects(Plan plan) {
        return plan.changes().stream().map(PlannedChange::effect).toList().toString();
    }

    private static String file(String properties, String imports) {
        return """
                sources: [{name: up, files: {}}]
                entities: [{title: e, properties: [{name: id, key: true}, %s], imports: [%s]}]
                """.formatted(properties, imports);
    }
}
