package dev.varve.model.plan;

import static dev.varve.model.plan.Plans.model;
import static dev.varve.model.plan.Plans.plan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.model.ColumnUse;
import dev.varve.model.Model;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the plan says of an import's {@code where}. */
class FilterChangesTest {
    private static final String OPEN = "where: '`status` == \"open\"'";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            files: {}                                            | e.csv    | when a file has their rows
            kafka: {format: debezium}                            | e        | when their rows next change
            postgres: {host: h, database: d, user: u}            | public.e | at once, since the table is read again
            """)
    void itSaysWhenKeysComeAndGo(String source, String from, String when) {
        Plan added = plan(model(file(source, from, "")), file(source, from, OPEN));
        Plan removed = plan(added.next(), file(source, from, ""));

        assertThat(added.changes().get(0).effect()).contains("marked deleted, " + when + "; earlier versions stay");
        assertThat(removed.changes().get(0).effect()).contains("are added " + when);
    }

    @Test
    void aRenamedColumnIsRememberedForTheEventsBeforeIt() {
        String topic = "kafka: {format: debezium}";

        Plan renamed = plan(model(file(topic, "e", OPEN)), file(topic, "e", OPEN.replace("status", "state")));

        assertThat(renamed.next().entities().get(0).imports().get(0).formerNames(ColumnUse.whereId("state")))
                .containsExactly("status");
    }

    @Test
    void aMistakeIsRefusedAndADoubtIsAWarning() {
        assertThatThrownBy(() -> model(file("files: {}", "e.csv", "where: '`status`'")))
                .hasMessageContaining("A filter must give True or False");
        assertThat(plan(Model.EMPTY, file("files: {}", "e.csv", "where: '`total` > \"9\"'"))
                        .warnings())
                .singleElement()
                .asString()
                .contains("leave out the quotes");
    }

    private static String file(String source, String from, String settings) {
        return """
                sources: [{name: s, %s}]
                entities: [{title: e, properties: [{name: id, key: true}], imports: [{name: i, source: s, from: %s, %s}]}]
                """.formatted(source, from, settings);
    }
}
