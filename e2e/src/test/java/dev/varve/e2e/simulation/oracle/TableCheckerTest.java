package dev.varve.e2e.simulation.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The oracle and the checker on a history that is written out: first as it should be, then with one fault at a time. */
class TableCheckerTest {
    private static final String BEGINNING = "1900-01-01 00:00:00.000000";
    private static final String DAY_5 = "2020-01-06 00:00:00.000000";
    private static final String DAY_7 = "2020-01-08 00:00:00.000000";
    private static final String DAY_9 = "2020-01-10 00:00:00.000000";
    private static final String END = "9999-12-31 00:00:00.000000";

    /** SHA-1 of "1" and "2" in UTF-16LE. */
    private static final Map<String, String> HASHES =
            Map.of("1", "e91fe173f59b063d620a934ce1a010f2b114c1f3", "2", "21ed4c7af50d987589a9029fc0422151be3a0fc2");

    private static final ScriptEntity EMPLOYEE = new ScriptEntity(
            ScriptModel.HIERARCHY,
            List.of(ScriptProperty.of(ScriptModel.HIERARCHY, ScriptType.INTEGER, 2, true)),
            List.of(ScriptModel.HIERARCHY),
            Map.of(),
            false);

    /** Employee 1 reports to themselves, and from day 9 to 2, who reports to 1. */
    private static final SourceHistory HISTORY = SourceHistory.nothing(
                    new ScriptModel("t", List.of(EMPLOYEE), ScriptType.INTEGER, "sha1", true))
            .after(load(5, 1, 1), 1)
            .after(load(5, 2, 1), 2)
            .after(load(9, 1, 2), 3);

    private final TableChecker checker = new TableChecker();
    private final List<ActualRow> rows = new ArrayList<>(List.of(
            row(1, "1", "1", 1, BEGINNING, DAY_9, DAY_5),
            row(13, "1", "2", 14, DAY_9, END, DAY_9),
            row(2, "2", "1", 1, BEGINNING, DAY_9, DAY_5),
            row(14, "2", "1", 13, DAY_9, END, DAY_9)));

    @BeforeEach
    void theRightHistoryPasses() {
        assertThat(faults(HISTORY)).isEmpty();
    }

    @Test
    void namesALostVersion() {
        rows.remove(3);
        assertThat(faults(HISTORY)).singleElement().asString().startsWith("employee 2: has 1 versions, not 2");
    }

    @Test
    void namesAKeyThatNoSourceBrought() {
        rows.add(row(15, "3", "1", 1, BEGINNING, END, DAY_5));
        assertThat(faults(HISTORY)).singleElement().asString().startsWith("employee 3: has 1 versions, not 0");
    }

    @Test
    void namesAnyWrongValue() {
        ActualRow right = rows.get(0);
        for (String column : right.columns().keySet()) {
            Map<String, @Nullable String> wrong = new TreeMap<>(right.columns());
            wrong.put(column, "01");
            rows.set(0, new ActualRow(right.sk(), wrong, right.stored(), right.writer()));
            assertThat(faults(HISTORY))
                    .containsExactly("employee 1: the version of day 5 has %s = 01, not %s"
                            .formatted(column, right.columns().get(column)));
        }
    }

    @Test
    void namesAVersionThatChangedItsKey() {
        rows.set(2, row(15, "2", "1", 1, BEGINNING, DAY_9, DAY_5));
        assertThat(faults(HISTORY))
                .containsExactly("employee 2: the version of day 5 had the surrogate key 2, and has 15");
    }

    @Test
    void namesAVersionThatLostItsKeyWhenItsStartMoved() {
        rows.set(0, row(1, "1", "1", 1, BEGINNING, DAY_7, DAY_5));
        rows.set(1, row(15, "1", "2", 14, DAY_7, END, DAY_7));
        rows.set(2, row(2, "2", "1", 1, BEGINNING, DAY_7, DAY_5));
        rows.set(3, row(14, "2", "1", 15, DAY_7, END, DAY_7));
        assertThat(faults(HISTORY.after(load(7, 1, 2), 4)))
                .containsExactly("employee 1: the version of day 9 had the surrogate key 13, and has 15");
    }

    @Test
    void namesAReusedKey() {
        rows.add(row(7, "3", "1", 13, BEGINNING, END, DAY_9));
        assertThat(faults(HISTORY.after(load(9, 3, 1), 4))).containsExactly("employee 3: reuses the surrogate key 7");
    }

    @Test
    void namesARowThatWasWrittenInVain() {
        ActualRow row = rows.get(0);
        rows.set(0, new ActualRow(row.sk(), row.columns(), row.stored(), "another transaction"));
        assertThat(faults(HISTORY)).containsExactly("employee 1: the row 1 was written, and is as it was");
    }

    private List<String> faults(SourceHistory history) {
        Map<Long, List<ActualRow>> table = rows.stream()
                .collect(Collectors.groupingBy(row -> Long.valueOf(row.columns().get("id"))));
        return checker.faults(
                new HistoryOracle(history).tables(),
                Map.of(ScriptModel.HIERARCHY, table),
                entity -> TableChecker.Gap.ONE_LOAD);
    }

    private static ScriptStep load(int day, long key, long manager) {
        return new ScriptStep.Load(
                0,
                ScriptModel.HIERARCHY,
                ScriptImport.FULL,
                ScriptStep.Mode.MERGE,
                false,
                day,
                List.of(new ScriptStep.Line(key, day, Map.of(ScriptModel.HIERARCHY, manager))));
    }

    private static ActualRow row(
            long sk, String id, String manager, long managerSk, String from, String to, String effective) {
        Map<String, @Nullable String> columns = Map.of(
                "id",
                id,
                "employee",
                manager,
                "t_employee_of_sk",
                Long.toString(managerSk),
                "bg_validfromtimestamp",
                from,
                "bg_validtotimestamp",
                to,
                "bg_effectivetimestamp",
                effective,
                "bg_isdeleted",
                "0",
                "bg_rowhashscd2",
                HASHES.get(manager));
        return new ActualRow(sk, columns, new TreeMap<>(columns).toString(), "a transaction");
    }
}
