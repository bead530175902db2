package dev.varve.e2e.simulation;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.varve.e2e.simulation.database.DatabaseDriver;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.script.Script;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * The simulation on PostgreSQL, without Kafka or threads. It covers the SQL that {@link InProcessSimulationTest} has
 * stand-ins for, above all that of imports that read entities. Unlike with {@link ServerSimulationTest}, a seed replays the
 * whole run.
 *
 * <p>{@code -Dseed=N} replays one seed, {@code -Dseeds=N} runs that many from it on, and {@code -Drounds=N} sets their length.
 */
@Tag("long")
class DatabaseSimulationTest extends PastFailures {
    @Override
    Driver driver() {
        return new DatabaseDriver(0);
    }

    @TestFactory
    Stream<DynamicTest> theTablesAreAlwaysTheOracles() {
        long first = Long.getLong("seed", 1);
        int seeds = Integer.getInteger("seeds", System.getProperty("seed") == null ? 10 : 1);
        int rounds = Integer.getInteger("rounds", 20);
        return LongStream.range(first, first + seeds)
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> {
                    // With few keys a script is quick, but no export is long enough to be stored as a difference.
                    int lastKey = seed % 5 == 0 ? LAST_KEY : 8;
                    Driver driver = new DatabaseDriver(seed);
                    Simulation.run(
                            driver,
                            "-Dtest=DatabaseSimulationTest -Dseed=%d -Drounds=%d (%s)".formatted(seed, rounds, driver),
                            Script.of(seed, rounds, "s", new Script.Bounds(lastKey, true)));
                }));
    }
}
