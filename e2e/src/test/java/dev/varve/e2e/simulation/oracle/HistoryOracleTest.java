package dev.varve.e2e.simulation.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptFilter;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptReading;
import dev.varve.e2e.simulation.script.ScriptReading.JoinType;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptTerm;
import dev.varve.e2e.simulation.script.ScriptTerm.Input;
import dev.varve.e2e.simulation.script.ScriptType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The oracle's filters, corrections and joins, on histories that are small enough to write out. */
class HistoryOracleTest {
    private static final String CITY = "city";
    private static final ScriptEntity CRM = entity("crm");
    private static final ScriptEntity ERP = entity("erp");

    private SourceHistory history;
    private int jobs;

    @Test
    void aKeyLeavesAndReturnsThroughAFilter() {
        given(CRM.withFilter(ScriptFilter.NOT_CLOSED));
        load(CRM, 1, Map.of(CITY, "Oslo", ScriptFilter.COLUMN, "open"));
        load(CRM, 2, Map.of(CITY, "Rome", ScriptFilter.COLUMN, "closed"));
        load(CRM, 4, Map.of(CITY, "Bern"));
        assertThat(versions(CRM)).containsExactly("1: Oslo", "2: Oslo, deleted", "4: Bern");
    }

    @Test
    void theLaterOfTwoCorrectionsWinsAndEqualNeighboursAreOne() {
        given(CRM);
        load(CRM, 20, Map.of(CITY, "Oslo"));
        load(CRM, 21, Map.of(CITY, "Rome"));
        correct(5, 21, "Rome");
        assertThat(versions(CRM)).containsExactly("4: Oslo", "5: Rome");
        correct(8, 9, "Bern");
        assertThat(versions(CRM)).containsExactly("4: Oslo", "5: Rome", "8: Bern", "9: Rome");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"LEFT | 2: Oslo; 5: Rome; 6: Rome, deleted", "FULL | 2: Oslo; 5: Rome"})
    void aReaderHoldsWhatItsJoinGivesAtEachTime(JoinType type, String expected) {
        ScriptEntity merged = entity("merged")
                .withReading(new ScriptReading(
                        CRM.name(),
                        List.of(new ScriptReading.Join(ERP.name(), type, List.of(new Input(0, "id")), List.of("id"))),
                        null,
                        Map.of(
                                "id",
                                new ScriptTerm.Either(new Input(0, "id"), new Input(1, "id")),
                                CITY,
                                new ScriptTerm.Either(new Input(0, CITY), new Input(1, CITY)))));
        given(CRM.withFilter(ScriptFilter.NOT_CLOSED), ERP, merged);
        load(CRM, 3, Map.of(CITY, "Oslo"));
        load(CRM, 5, Map.of());
        load(CRM, 6, Map.of(ScriptFilter.COLUMN, "closed"));
        load(ERP, 2, Map.of(CITY, "Bern"));
        load(ERP, 4, Map.of(CITY, "Rome"));
        assertThat(String.join("; ", versions(merged))).isEqualTo(expected);
    }

    private static ScriptEntity entity(String name) {
        return new ScriptEntity(
                name, List.of(ScriptProperty.of(CITY, ScriptType.TEXT, 2, true)), List.of(), Map.of(), false);
    }

    private void given(ScriptEntity... entities) {
        history = SourceHistory.nothing(new ScriptModel("t", List.of(entities), ScriptType.INTEGER, "sha1", true));
    }

    /** A file with one row, of the key 1. Without a city among the values, that is null. */
    private void load(ScriptEntity entity, int day, Map<String, Object> values) {
        Map<String, @Nullable Object> row = new HashMap<>(values);
        row.putIfAbsent(CITY, null);
        List<ScriptStep.Line> lines = List.of(new ScriptStep.Line(1, day, row));
        add(new ScriptStep.Load(jobs, entity.name(), ScriptImport.FULL, ScriptStep.Mode.MERGE, false, day, lines));
    }

    private void correct(int from, int until, String city) {
        add(new ScriptStep.Correct(jobs, CRM.name(), 1, from, until, Map.of(CITY, city)));
    }

    private void add(ScriptStep step) {
        history = history.after(step, ++jobs);
    }

    /** The versions of the key 1, each with the day of its effective time. */
    private List<String> versions(ScriptEntity entity) {
        return new HistoryOracle(history)
                .tables().get(entity.name()).get(1L).stream()
                        .map(version -> Days.of(version.effective()) + ": "
                                + version.values().get(CITY) + (version.deleted() ? ", deleted" : ""))
                        .toList();
    }
}
