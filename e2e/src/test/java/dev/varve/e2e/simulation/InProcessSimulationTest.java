package dev.varve.e2e.simulation;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.inprocess.InProcessDriver;
import dev.varve.e2e.simulation.script.Script;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The simulation in one process, which is quick enough for hundreds of seeds. {@code -Dseeds=10000} runs more, {@code
 * -Dseed=N} replays one, and {@code -Drounds=N} sets their length.
 *
 * <p>It runs the product's model file and planner, the CSV reader, the event decoder, the mapper, the rules for chains
 * of exports, the join of versions, and the whole refold: checkpoints, windows, corrections, surrogate keys, repairs of
 * children, and typed row and schema changes.
 *
 * <p>It covers no SQL, for which there is {@link DatabaseSimulationTest}. Kafka, locks, retries, the job queue and real
 * concurrency are left to {@link ServerSimulationTest}. None covers what the scripts lack: rules, derived properties, joins
 * of files or topics, a change of a row's business key, several partitions, captures and {@code adopt}.
 */
class InProcessSimulationTest extends PastFailures {
    /** So an export is mostly long enough for a chain, and a small file never is. */
    private static final int LAST_SEEDED_KEY = InProcessDriver.LEAST_CHAINED_ROWS + 2;

    /** What a filtered stream remembers of left-out columns is kept in SQL, and has no stand-in. */
    private static final Script.Bounds BOUNDS = new Script.Bounds(LAST_SEEDED_KEY, false);

    @Override
    Driver driver() {
        return new InProcessDriver(0);
    }

    @TestFactory
    Stream<DynamicTest> theTablesAreAlwaysTheOracles() {
        long first = Long.getLong("seed", 1);
        int seeds = Integer.getInteger("seeds", System.getProperty("seed") == null ? 64 : 1);
        int rounds = Integer.getInteger("rounds", 20);
        return LongStream.range(first, first + seeds)
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> {
                    Driver driver = new InProcessDriver(seed);
                    Simulation.run(
                            driver,
                            "-Dtest=InProcessSimulationTest -Dseed=%d -Drounds=%d (%s)".formatted(seed, rounds, driver),
                            Script.of(seed, rounds, "s", BOUNDS));
                }));
    }
}
