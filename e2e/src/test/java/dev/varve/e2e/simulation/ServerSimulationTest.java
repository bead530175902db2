package dev.varve.e2e.simulation;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.harness.VarveProcess;
import dev.varve.e2e.simulation.script.DataGenerator;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.Script;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.GroupState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/**
 * Random loads, events, undos and model changes, with two load services. {@code -Dseed=N} replays one seed; {@code
 * -Dseeds=N} runs so many from it on, and {@code -Drounds=N} sets their length. It has a Varve of its own, or that of
 * {@code -Dvarve.data}, since it changes the settings of all entities.
 */
@DisabledIfSystemProperty(named = "service.app.skip", matches = "true", disabledReason = "needs the load service's app")
class ServerSimulationTest {
    private static final String LOAD_GROUP = "varve-load";

    private static VarveProcess process;
    private static VarveClient varve;
    private static AppProcess secondLoadService;

    @BeforeAll
    static void start() {
        String running = System.getProperty("varve.data");
        process = running == null ? VarveProcess.started() : null;
        varve = running == null ? process.varve() : new VarveClient(Path.of(running));
        DatabaseClient database = varve.database();
        secondLoadService = AppProcess.start(
                "load-service",
                varve.kafka()
                        .environment(Map.of(
                                "VARVE_DATABASE_URL",
                                "jdbc:postgresql://" + database.url().getHost() + ":" + database.port()
                                        + database.url().getPath(),
                                "VARVE_DATABASE_USER",
                                database.user(),
                                "VARVE_DATABASE_PASSWORD",
                                database.password(),
                                "QUARKUS_HTTP_PORT",
                                "0")),
                List.of());
        try (Admin admin = varve.kafka().admin()) {
            secondLoadService.await(() -> bothLoad(admin));
        }
    }

    @AfterAll
    static void stop() throws IOException {
        if (secondLoadService != null) {
            secondLoadService.close();
        }
        if (process != null) {
            process.close();
        }
    }

    @TestFactory
    Stream<DynamicTest> theTablesAreAlwaysTheOracles() {
        long first = Long.getLong("seed", 1);
        int seeds = Integer.getInteger("seeds", System.getProperty("seed") == null ? 2 : 1);
        int rounds = Integer.getInteger("rounds", 25);
        return LongStream.range(first, first + seeds)
                .mapToObj(seed -> dynamicTest(
                        "seed " + seed,
                        () -> Simulation.run(
                                varve,
                                "-Dseed=%d -Drounds=%d".formatted(seed, rounds),
                                Script.of(seed, rounds, VarveClient.fresh("s")))));
    }

    @Test
    void aDateThatBecomesATimestampAndThenTextKeepsItsVersions() {
        ScriptProperty date = ScriptProperty.of("p", ScriptType.DATE, 2, true);
        ScriptProperty timestamp = date.widened(ScriptType.TIMESTAMP);
        ScriptModel model = model(new ScriptEntity(ScriptModel.PARENT, List.of(date), List.of(), Map.of(), false));
        ScriptEntity entity = model.entity(ScriptModel.PARENT);
        inTurn(
                new ScriptStep.Apply("a date", model),
                load(ScriptModel.PARENT, 1, Map.of("p", Days.date(2))),
                new ScriptStep.Apply("to timestamp", model.with(entity.with(timestamp))),
                load(ScriptModel.PARENT, 2, Map.of("p", Days.start(2))),
                new ScriptStep.Apply("to text", model.with(entity.with(timestamp.widened(ScriptType.TEXT)))),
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
        List<ScriptStep.Line> lines = LongStream.rangeClosed(1, DataGenerator.ALL_KEYS)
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

    private static void inTurn(ScriptStep... steps) {
        Simulation.run(varve, "The script", Stream.of(steps).map(List::of).toList());
    }

    private static boolean bothLoad(Admin admin) {
        ConsumerGroupDescription group = admin.describeConsumerGroups(List.of(LOAD_GROUP))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .get(LOAD_GROUP);
        return group.groupState() == GroupState.STABLE
                && group.members().stream()
                                .filter(member ->
                                        !member.assignment().topicPartitions().isEmpty())
                                .count()
                        == 2;
    }
}
