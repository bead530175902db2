package dev.varve.importworker.correction;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.varve.expression.Expression;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.fold.observation.RowLayout;
import dev.varve.mapping.evaluation.Evaluation;
import dev.varve.mapping.evaluation.Evaluator;
import dev.varve.model.Entity;
import dev.varve.model.Property;
import dev.varve.model.Rule;
import dev.varve.model.Scd;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The derived properties and the rules that read what a correction sets. The fold evaluates no expressions, so they are
 * evaluated once, when the correction is made, over the values that the key has in the period then.
 */
final class CorrectionExpressions {
    private static final int ROWS_AT_A_TIME = 1000;

    private final RowLayout layout;
    private final Entity entity;
    private final PeriodCorrection asked;
    private final Evaluator evaluator;
    private final Runnable unanswered;

    /** The derived properties that follow the correction, each after those that it reads. */
    private final List<Property> derived = new ArrayList<>();

    CorrectionExpressions(RowLayout layout, PeriodCorrection asked, Evaluator evaluator, Runnable unanswered) {
        this.layout = layout;
        this.entity = layout.entity();
        this.asked = asked;
        this.evaluator = evaluator;
        this.unanswered = unanswered;
        entity.properties().forEach(this::changes);
    }

    /** The slots whose values {@link #derive} and {@link #checkRules} may read. */
    Set<Integer> inputSlots() {
        return Stream.concat(
                        derived.stream().map(property -> Objects.requireNonNull(property.expression())),
                        entity.rules().stream().map(Rule::check))
                .flatMap(expression -> inputs(expression).stream())
                .map(layout::slot)
                .collect(Collectors.toSet());
    }

    /** The correction with the values of the derived properties. {@code rows} are those of {@link PeriodSurvey#rows}. */
    PeriodCorrection derive(Collection<List<@Nullable String>> rows, Consumer<String> warn)
            throws InterruptedException {
        PeriodCorrection correction = new PeriodCorrection(
                asked.job(), asked.from(), asked.to(), asked.values().clone());
        for (Property property : derived) {
            String derivedFrom = property.name() + " is derived from what is corrected";
            if (property.key()) {
                throw new Refusal("The key " + derivedFrom + ", and a correction can't change a key.");
            }
            if (property.scd() != Scd.SCD2 && !asked.coversAllTime()) {
                warn.accept(derivedFrom + ", but has one value for all time, which stays as it is.");
                continue;
            }
            String remedy = " Nothing was changed. Set " + property.name() + " too";
            Set<@Nullable String> results = new HashSet<>();
            for (Evaluation.Result result :
                    evaluate(Objects.requireNonNull(property.expression()), property.type(), correction, rows)) {
                if (!result.errors().isEmpty()) {
                    String error = result.errors().values().iterator().next();
                    throw new Refusal(derivedFrom + ", and can't be computed: " + StringUtils.stripEnd(error, ".") + "."
                            + remedy + ".");
                }
                Collections.addAll(results, result.values());
            }
            if (results.size() > 1) {
                throw new Refusal(derivedFrom + ", and from values that change within the period." + remedy
                        + ", or correct the period in parts.");
            }
            results.forEach(value -> correction.values()[layout.slot(property.name())] = value);
        }
        return correction;
    }

    /**
     * Refuses a correction that breaks a rule which would keep a source's row out, and warns of one that breaks another.
     * A row is not judged if it is null in an input that the correction doesn't set, which no source may have stated.
     */
    void checkRules(PeriodCorrection correction, Collection<List<@Nullable String>> rows, Consumer<String> warn)
            throws InterruptedException {
        for (Rule rule : entity.rules()) {
            List<Integer> slots =
                    inputs(rule.check()).stream().map(layout::slot).toList();
            if (slots.stream().noneMatch(correction::sets)) {
                continue;
            }
            List<List<@Nullable String>> judged = rows.stream()
                    .filter(row -> slots.stream().allMatch(slot -> correction.sets(slot) || row.get(slot) != null))
                    .toList();
            boolean holds = evaluate(rule.check(), ValueType.BOOLEAN, correction, judged).stream()
                    .flatMap(result -> Arrays.stream(result.values()))
                    .allMatch("true"::equals);
            String broken = "The corrected values break the rule " + rule.name() + " (" + rule.check() + ").";
            if (!holds && rule.action() != Rule.Action.WARN) {
                throw new Refusal(broken + " Nothing was changed. Give other values, or change the rule.");
            }
            if (!holds) {
                warn.accept(broken);
            }
        }
    }

    /** Whether the correction sets the property or something that it is derived from, in which case it is noted. */
    private boolean changes(Property property) {
        String expression = property.expression();
        if (asked.sets(layout.slot(property.name())) || derived.contains(property)) {
            return true;
        }
        boolean follows = false;
        for (String input : expression == null ? List.<String>of() : inputs(expression)) {
            follows |= changes(entity.property(input).orElseThrow());
        }
        return follows && derived.add(property);
    }

    private List<Evaluation.Result> evaluate(
            String expression, ValueType type, PeriodCorrection correction, Collection<List<@Nullable String>> rows)
            throws InterruptedException {
        List<String> inputs = inputs(expression);
        Set<String> booleans = inputs.stream()
                .filter(name -> layout.type(layout.slot(name)) == ValueType.BOOLEAN)
                .collect(Collectors.toSet());
        Evaluation.Step step =
                new Evaluation.Step(expression, Maps.toMap(inputs, inputs::indexOf), booleans, type, null);
        List<Evaluation.Result> results = new ArrayList<>();
        for (List<List<@Nullable String>> some : Iterables.partition(rows, ROWS_AT_A_TIME)) {
            List<@Nullable String[]> columns = new ArrayList<>();
            for (String input : inputs) {
                int slot = layout.slot(input);
                @Nullable String[] column = new String[some.size()];
                for (int row = 0; row < column.length; row++) {
                    column[row] = correction.sets(slot)
                            ? correction.values()[slot]
                            : some.get(row).get(slot);
                }
                columns.add(column);
            }
            try (Evaluator.Pending pending = evaluator.start(new Evaluation(some.size(), columns, List.of(step)))) {
                results.addAll(pending.results(unanswered));
            }
        }
        return results;
    }

    private static List<String> inputs(String expression) {
        return Expression.compile(expression).inputs();
    }
}
