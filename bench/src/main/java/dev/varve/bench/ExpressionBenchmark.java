package dev.varve.bench;

import com.google.common.base.Splitter;
import dev.varve.expression.Expression;
import dev.varve.expression.ExpressionResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Measures one expression, a line of the given file, over a whole tab-separated table. {@code bench/run} sets the
 * parameters.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgs = {"-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"})
public class ExpressionBenchmark {
    private static final int WARM_UP_ROWS = 10_000;

    @Param("")
    String expressions = "";

    @Param("")
    String table = "";

    /** The folder to write the expression's values to, so that they can be compared with those of pandas. */
    @Param("")
    String results = "";

    @Param("0")
    int line;

    private final Map<String, String[]> columns = new HashMap<>();
    private Expression expression = Expression.compile("''");
    private int rows;

    @Setup
    public void prepare() throws IOException {
        List<Expression> all = Files.readAllLines(Path.of(expressions)).stream()
                .map(Expression::compile)
                .toList();
        expression = all.get(line);
        readTable();
        // Run all expressions first, as a real worker does. Code that the JIT has compiled for only one would be
        // unrealistically fast.
        all.forEach(other -> other.evaluate(columns, Math.min(rows, WARM_UP_ROWS)));
        columns.keySet().retainAll(expression.inputs());
    }

    @Benchmark
    public ExpressionResult evaluate() {
        return expression.evaluate(columns, rows);
    }

    @TearDown
    public void writeResult() throws IOException {
        Files.write(
                Path.of(results, "varve-" + line + ".txt"),
                Arrays.asList(evaluate().values()));
    }

    private void readTable() throws IOException {
        List<String> lines = Files.readAllLines(Path.of(table));
        Splitter tabs = Splitter.on('\t');
        List<String> names = tabs.splitToList(lines.get(0));
        rows = lines.size() - 1;
        String[][] cells = new String[names.size()][rows];
        for (int row = 0; row < rows; row++) {
            int column = 0;
            for (String cell : tabs.split(lines.get(row + 1))) {
                cells[column++][row] = cell;
            }
        }
        for (int column = 0; column < cells.length; column++) {
            columns.put(names.get(column), cells[column]);
        }
    }
}
