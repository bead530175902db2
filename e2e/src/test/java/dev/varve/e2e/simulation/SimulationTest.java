package dev.varve.e2e.simulation;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.varve.e2e.harness.App;
import dev.varve.e2e.harness.Database;
import dev.varve.e2e.harness.Varve;
import dev.varve.e2e.harness.VarveProcess;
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
class SimulationTest {
    private static final String LOAD_GROUP = "varve-load";

    private static VarveProcess process;
    private static Varve varve;
    private static App secondLoadService;

    @BeforeAll
    static void start() {
        String running = System.getProperty("varve.data");
        process = running == null ? VarveProcess.started() : null;
        varve = running == null ? process.varve() : new Varve(Path.of(running));
        Database database = varve.database();
        secondLoadService = App.start(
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
                                Script.of(seed, rounds, Varve.fresh("s")))));
    }

    @Test
    void aDateThatBecomesATimestampAndThenTextKeepsItsVersions() {
        Property date = Property.of("p", Type.DATE, 2, true);
        Property timestamp = date.widened(Type.TIMESTAMP);
        Model model = model(new Entity(Model.PARENT, List.of(date), List.of(), Map.of(), false));
        Entity entity = model.entity(Model.PARENT);
        inTurn(
                new Step.Apply("a date", model),
                load(Model.PARENT, 1, Map.of("p", Days.date(2))),
                new Step.Apply("to timestamp", model.with(entity.with(timestamp))),
                load(Model.PARENT, 2, Map.of("p", Days.start(2))),
                new Step.Apply("to text", model.with(entity.with(timestamp.widened(Type.TEXT)))),
                load(Model.PARENT, 3, Map.of("p", Days.date(2).toString())));
    }

    @Test
    void versionsKeepTheirKeysWhenEffectiveIsRemoved() {
        Entity fact = new Entity(
                Model.CHILD, List.of(Property.of(Entity.DAY, Type.DATE, 2, true)), List.of(), Map.of(), true);
        Model model = model(fact);
        inTurn(
                new Step.Apply("effective", model),
                load(Model.CHILD, 1, Map.of(Entity.DAY, Days.date(5))),
                load(Model.CHILD, 5, Map.of(Entity.DAY, Days.date(6))),
                new Step.Apply("no effective", model.with(fact.withFact(false))));
    }

    @Test
    void aFactsFirstVersionKeepsItsKeyWhenItGainsLaterOnes() {
        Property day = Property.of(Entity.DAY, Type.DATE, 1, true);
        Entity fact = new Entity(Model.CHILD, List.of(day), List.of(), Map.of(), true);
        Model model = model(fact);
        inTurn(
                new Step.Apply("scd 1", model),
                load(Model.CHILD, 1, Map.of(Entity.DAY, Days.date(5))),
                load(Model.CHILD, 2, Map.of(Entity.DAY, Days.date(6))),
                new Step.Apply("scd 2", model.with(fact.with(day.withScd(2)))));
    }

    @Test
    void anExportThatRepeatsOneThatDidNotCountIsNumberedInItsOrder() {
        List<Step.Line> lines = LongStream.rangeClosed(1, Sources.ALL_KEYS)
                .mapToObj(key -> new Step.Line(key, 1, Map.of("p", "a")))
                .toList();
        Step.Load undone = new Step.Load(2, Model.PARENT, Import.FULL, Step.Mode.MERGE, false, 1, lines);
        inTurn(
                new Step.Apply(
                        "a text",
                        model(new Entity(
                                Model.PARENT,
                                List.of(Property.of("p", Type.TEXT, 2, true)),
                                List.of(),
                                Map.of(),
                                false))),
                new Step.Load(1, Model.PARENT, Import.FULL, Step.Mode.UPDATE, false, 1, lines),
                undone,
                new Step.Undo(undone),
                new Step.Load(3, Model.PARENT, Import.FULL, Step.Mode.MERGE, true, 1, lines));
    }

    private static Model model(Entity entity) {
        return new Model(Varve.fresh("s"), List.of(entity), Type.INTEGER, "sha1", true);
    }

    private static Step load(String entity, int day, Map<String, Object> values) {
        return new Step.Load(
                day, entity, Import.FULL, Step.Mode.MERGE, false, day, List.of(new Step.Line(1, day, values)));
    }

    private static void inTurn(Step... steps) {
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
