package dev.varve.e2e.simulation;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.varve.e2e.harness.AppProcess;
import dev.varve.e2e.harness.DatabaseClient;
import dev.varve.e2e.harness.MirrorDatabase;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.driver.ServerDriver;
import dev.varve.e2e.simulation.script.Script;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The simulation through Kafka and PostgreSQL, with two load services and a mirror. It covers the command, the locks and the races that
 * the other simulations can't, and takes some seconds a seed.
 *
 * <p>{@code -Dseed=N} replays one seed, {@code -Dseeds=N} runs that many from it on, and {@code -Drounds=N} sets their
 * length. With {@code -Dvarve.data}, the tables of a failed seed stay there to be looked at.
 */
@Tag("up")
@ExtendWith(SharedVarve.class)
@DisabledIfSystemProperty(named = "service.app.skip", matches = "true", disabledReason = "needs the load service's app")
@Tag("long")
class ServerSimulationTest extends PastFailures {
    private static final String LOAD_GROUP = "varve-load";

    private static AppProcess secondLoadService;
    private static MirrorDatabase mirror;

    private final VarveClient varve;

    ServerSimulationTest(VarveClient varve) {
        this.varve = varve;
    }

    @BeforeAll
    static void startSecondLoadService(VarveClient varve) {
        DatabaseClient database = varve.database();
        Map<String, String> environment = Map.of(
                "VARVE_DATABASE_URL", database.jdbcUrl(),
                "VARVE_DATABASE_USER", database.user(),
                "VARVE_DATABASE_PASSWORD", database.password(),
                "QUARKUS_HTTP_PORT", "0");
        secondLoadService = AppProcess.start("load-service", varve.kafka().environment(environment), List.of());
        try (Admin admin = varve.kafka().admin()) {
            secondLoadService.await(() -> bothLoad(admin));
        }
    }

    @BeforeAll
    static void addAMirror(VarveClient varve) {
        mirror = MirrorDatabase.applied(varve, VarveClient.fresh("dwh"));
    }

    /** The scripts change the settings of all entities, and other tests expect the defaults. */
    @AfterAll
    static void stopItAndRestoreTheSettings(VarveClient varve) {
        if (secondLoadService != null) {
            secondLoadService.close();
        }
        varve.apply("settings: {hash_algorithm: sha1, persist_validity: true}", "--force");
    }

    @Override
    Driver driver() {
        return new ServerDriver(varve, mirror);
    }

    @TestFactory
    Stream<DynamicTest> theTablesAreAlwaysTheOracles() {
        long first = Long.getLong("seed", 1);
        int rounds = Integer.getInteger("rounds", 25);
        return LongStream.range(first, first + Integer.getInteger("seeds", 1))
                .mapToObj(seed -> dynamicTest(
                        "seed " + seed,
                        () -> Simulation.run(
                                driver(),
                                "-Dtest=ServerSimulationTest -Dseed=%d -Drounds=%d".formatted(seed, rounds),
                                Script.of(seed, rounds, VarveClient.fresh("s"), new Script.Bounds(LAST_KEY, true)))));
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
