package dev.varve.e2e.simulation;

import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptReading;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptTerm.Input;
import dev.varve.e2e.simulation.script.ScriptType;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Short scripts for faults that a seed once found. Each simulation test inherits them, and plays them with its driver. */
abstract class PastFailures {
    /** With keys up to this one, an export has the 100 rows from which a server stores it as a difference. */
    static final int LAST_KEY = 125;

    /** A driver for one script. */
    abstract Driver driver();

    @Test
    void aDateThatBecomesATimestampAndThenTextKeepsItsVersions() {
        ScriptProperty date = ScriptProperty.of("p", ScriptType.DATE, 2, true);
        ScriptProperty timestamp = date.retyped(ScriptType.TIMESTAMP);
        ScriptModel model = model(new ScriptEntity(ScriptModel.PARENT, List.of(date), List.of(), Map.of(), false));
        ScriptEntity entity = model.entity(ScriptModel.PARENT);
        inTurn(
                new ScriptStep.Apply("a date", model),
                load(ScriptModel.PARENT, 1, Map.of("p", Days.date(2))),
                new ScriptStep.Apply("to timestamp", model.with(entity.with(timestamp))),
                load(ScriptModel.PARENT, 2, Map.of("p", Days.start(2))),
                new ScriptStep.Apply("to text", model.with(entity.with(timestamp.retyped(ScriptType.TEXT)))),
                load(ScriptModel.PARENT, 3, Map.of("p", Days.date(2).toString())));
    }

    @Test
    void versionsKeepTheirKeysWhenEffectiveIsRemoved() {
        ScriptEntity fact = new ScriptEntity(
                ScriptModel.CHILD,
                List.of(ScriptProperty.of(ScriptEntity.DAY, ScriptType.DATE, 2, true)),
                List.of(),
                Map.of(),
                true);
        ScriptModel model = model(fact);
        inTurn(
                new ScriptStep.Apply("effective", model),
                load(ScriptModel.CHILD, 1, Map.of(ScriptEntity.DAY, Days.date(5))),
                load(ScriptModel.CHILD, 5, Map.of(ScriptEntity.DAY, Days.date(6))),
                new ScriptStep.Apply("no effective", model.with(fact.withFact(false))));
    }

    @Test
    void aFactsFirstVersionKeepsItsKeyWhenItGainsLaterOnes() {
        ScriptProperty day = ScriptProperty.of(ScriptEntity.DAY, ScriptType.DATE, 1, true);
        ScriptEntity fact = new ScriptEntity(ScriptModel.CHILD, List.of(day), List.of(), Map.of(), true);
        ScriptModel model = model(fact);
        inTurn(
                new ScriptStep.Apply("scd 1", model),
                load(ScriptModel.CHILD, 1, Map.of(ScriptEntity.DAY, Days.date(5))),
                load(ScriptModel.CHILD, 2, Map.of(ScriptEntity.DAY, Days.date(6))),
                new ScriptStep.Apply("scd 2", model.with(fact.with(day.withScd(2)))));
    }

    @Test
    void anExportThatRepeatsOneThatDidNotCountIsNumberedInItsOrder() {
        List<ScriptStep.Line> lines = LongStream.rangeClosed(1, LAST_KEY)
                .mapToObj(key -> new ScriptStep.Line(key, 1, Map.of("p", "a")))
                .toList();
        ScriptStep.Load undone =
                new ScriptStep.Load(2, ScriptModel.PARENT, ScriptImport.FULL, ScriptStep.Mode.MERGE, false, 1, lines);
        inTurn(
                new ScriptStep.Apply(
                        "a text",
                        model(new ScriptEntity(
                                ScriptModel.PARENT,
                                List.of(ScriptProperty.of("p", ScriptType.TEXT, 2, true)),
                                List.of(),
                                Map.of(),
                                false))),
                new ScriptStep.Load(1, ScriptModel.PARENT, ScriptImport.FULL, ScriptStep.Mode.UPDATE, false, 1, lines),
                undone,
                new ScriptStep.Undo(undone),
                new ScriptStep.Load(3, ScriptModel.PARENT, ScriptImport.FULL, ScriptStep.Mode.MERGE, true, 1, lines));
    }

    @Test
    void aVersionKeepsItsKeyWhenALateFileReachesItsReaderByTwoWays() {
        Input key = new Input(0, ScriptEntity.KEY);
        ScriptProperty direct = ScriptProperty.of("p", ScriptType.TEXT, 2, true);
        ScriptProperty joined = ScriptProperty.of("q", ScriptType.TEXT, 2, true);
        ScriptEntity input = new ScriptEntity(ScriptModel.PARENT, List.of(direct), List.of(), Map.of(), false);
        ScriptEntity copy = new ScriptEntity(ScriptModel.FIRST_READER, List.of(direct), List.of(), Map.of(), false)
                .withReading(new ScriptReading(
                        input.name(), List.of(), null, Map.of(key.column(), key, "p", new Input(0, "p"))));
        ScriptEntity both = new ScriptEntity(
                        ScriptModel.SECOND_READER, List.of(direct, joined), List.of(), Map.of(), false)
                .withReading(new ScriptReading(
                        input.name(),
                        List.of(new ScriptReading.Join(
                                copy.name(), ScriptReading.JoinType.INNER, List.of(key), List.of(key.column()))),
                        null,
                        Map.of(key.column(), key, "p", new Input(0, "p"), "q", new Input(1, "p"))));
        inTurn(
                new ScriptStep.Apply("a diamond", model(input).plus(copy).plus(both)),
                load(ScriptModel.PARENT, 1, Map.of("p", "Oslo")),
                load(ScriptModel.PARENT, 5, Map.of("p", "Rome")),
                load(ScriptModel.PARENT, 4, Map.of("p", "Rome")),
                load(ScriptModel.PARENT, 3, Map.of("p", "Rome")));
    }

    private static ScriptModel model(ScriptEntity entity) {
        return new ScriptModel(VarveClient.fresh("s"), List.of(entity), ScriptType.INTEGER, "sha1", true);
    }

    private static ScriptStep load(String entity, int day, Map<String, Object> values) {
        return new ScriptStep.Load(
                day,
                entity,
                ScriptImport.FULL,
                ScriptStep.Mode.MERGE,
                false,
                day,
                List.of(new ScriptStep.Line(1, day, values)));
    }

    private void inTurn(ScriptStep... steps) {
        Simulation.run(driver(), "The script", Stream.of(steps).map(List::of).toList());
    }
}
