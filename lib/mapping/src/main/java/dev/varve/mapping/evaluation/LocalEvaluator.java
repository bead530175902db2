package dev.varve.mapping.evaluation;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.varve.expression.Expression;
import dev.varve.expression.ExpressionResult;
import dev.varve.mapping.evaluation.Evaluation.Result;
import dev.varve.mapping.evaluation.Evaluation.Step;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.ValueType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs an evaluation's steps over its columns, in this process. */
public final class LocalEvaluator implements Evaluator {
    /** Results that outgrow a message are noticed after this many rows, before they fill the heap. */
    private static final int ROWS_AT_A_TIME = 512;

    private final LoadingCache<Step, Expression> compiled = CacheBuilder.newBuilder()
            .maximumSize(2_000)
            .build(CacheLoader.from(step -> Expression.compileWithBooleans(step.expression(), step.booleans())));

    @Override
    public Pending start(Evaluation evaluation) {
        return unanswered -> run(evaluation);
    }

    /** As {@link #start}, but gives up as soon as the results are too large for one message. */
    public EvaluationWire.Reply reply(Evaluation evaluation) {
        List<List<Result>> slices = new ArrayList<>();
        long characters = 0;
        for (int from = 0; from < evaluation.rows(); from += ROWS_AT_A_TIME) {
            List<Result> results = run(evaluation.slice(from, Math.min(from + ROWS_AT_A_TIME, evaluation.rows())));
            characters += characters(results);
            if (characters > EvaluationWire.MOST_BYTES) {
                return EvaluationWire.Reply.TOO_LARGE;
            }
            slices.add(results);
        }
        return new EvaluationWire.Reply(evaluation.join(slices));
    }

    private List<Result> run(Evaluation slice) {
        List<@Nullable String[]> columns = new ArrayList<>(slice.columns());
        Map<Integer, BitSet> failedByColumn = new HashMap<>();
        List<Result> results = new ArrayList<>();
        for (Step step : slice.steps()) {
            Map<String, String[]> inputs = new HashMap<>();
            BitSet failed = new BitSet();
            step.inputs().forEach((name, column) -> {
                inputs.put(name, columns.get(column));
                failed.or(failedByColumn.getOrDefault(column, new BitSet()));
            });
            Result result = run(step, inputs, slice.rows(), failed);
            result.errors().keySet().forEach(failed::set);
            failedByColumn.put(columns.size(), failed);
            columns.add(result.values());
            results.add(result);
        }
        return results;
    }

    /** A row whose input failed is null, without a second error to hide the first. */
    private Result run(Step step, Map<String, String[]> inputs, int rows, BitSet failedInputs) {
        Expression expression = compiled.getUnchecked(step);
        ZoneId zone = step.zone() == null ? ZoneOffset.UTC : ZoneId.of(step.zone());
        ExpressionResult raw =
                step.zone() == null ? expression.evaluate(inputs, rows) : expression.evaluateWithOffsets(inputs, rows);
        ValueType type = step.type();
        boolean counts = expression.givesTruth() && type.isNumber();
        @Nullable String[] values = raw.values();
        Map<Integer, String> errors = new HashMap<>(raw.errors());
        for (int row = 0; row < rows; row++) {
            String value = values[row];
            if (failedInputs.get(row)) {
                values[row] = null;
                errors.remove(row);
            } else if (value != null) {
                try {
                    values[row] = counts ? (Boolean.parseBoolean(value) ? "1" : "0") : type.canonical(value, zone);
                } catch (BadValue e) {
                    values[row] = null;
                    errors.put(row, e.getMessage());
                }
            }
        }
        return new Result(values, errors);
    }

    private static long characters(List<Result> results) {
        long characters = 0;
        for (Result result : results) {
            for (String value : result.values()) {
                characters += value == null ? 0 : value.length();
            }
            for (String error : result.errors().values()) {
                characters += error.length();
            }
        }
        return characters;
    }
}
