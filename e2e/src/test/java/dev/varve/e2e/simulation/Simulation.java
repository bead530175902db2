package dev.varve.e2e.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.simulation.driver.ResultViews;
import dev.varve.e2e.simulation.driver.ServerDriver;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.oracle.HistoryOracle;
import dev.varve.e2e.simulation.oracle.SourceHistory;
import dev.varve.e2e.simulation.oracle.TableChecker;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Runs a script on Varve, and holds the tables to the oracle's after each round. */
final class Simulation {
    private final ServerDriver driver;
    private final ResultViews tables;
    private final TableChecker checker = new TableChecker();
    private final List<String> taken = new ArrayList<>();
    private SourceHistory said;
    private Map<String, Map<Long, List<ActualRow>>> rows = Map.of();

    private Simulation(VarveClient varve, ScriptModel model) {
        driver = new ServerDriver(varve);
        tables = new ResultViews(varve.database());
        said = SourceHistory.nothing(model);
    }

    /**
     * A run that fails leaves its tables to be looked at.
     *
     * @param rounds of which the first applies a model
     */
    static void run(VarveClient varve, String title, List<List<ScriptStep>> rounds) {
        Simulation simulation =
                new Simulation(varve, ((ScriptStep.Apply) rounds.get(0).get(0)).model());
        try {
            rounds.forEach(simulation::play);
            simulation.end();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "%s failed in the last of these steps; & joins those that raced:%n%s%n%s"
                            .formatted(title, String.join("\n", simulation.taken), e),
                    e);
        }
    }

    private void end() {
        List<ScriptEntity> childrenFirst = new ArrayList<>(said.model().entities());
        Collections.reverse(childrenFirst);
        for (ScriptEntity entity : childrenFirst) {
            driver.run("check", said.model().slug(entity.name()));
            driver.run("delete", said.model().slug(entity.name()), "--force");
        }
    }

    private void play(List<ScriptStep> round) {
        taken.add(round.stream().map(ScriptStep::toString).collect(Collectors.joining("\n  & ")));
        ScriptModel model = said.model();
        int loadsBefore = tables.loads(model);
        List<ServerDriver.Result> results = round.stream()
                .map(step ->
                        CompletableFuture.supplyAsync(() -> driver.take(step, model), work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        for (int i = 0; i < round.size(); i++) {
            said = said.after(round.get(i), results.get(i).job());
        }
        Map<String, Map<Long, List<ActualRow>>> before = rows;
        rows = tables.read(said.model());

        // A feed may reach the tables in several batches.
        TableChecker.Gap gap = round.size() > 1 || tables.loads(model) > loadsBefore + 1
                ? TableChecker.Gap.SERIES
                : round.get(0) instanceof ScriptStep.Apply ? TableChecker.Gap.ONE_MIGRATION : TableChecker.Gap.ONE_LOAD;
        assertThat(checker.faults(HistoryOracle.tables(said), rows, gap).stream()
                        .limit(10))
                .isEmpty();
        rows.keySet().forEach(this::checkCurrentView);
        if (round.size() == 1) {
            checkResult(round.get(0), results.get(0), before);
        }
    }

    private void checkCurrentView(String entity) {
        assertThat(tables.current(said.model().slug(entity)))
                .as("the current view of %s", entity)
                .containsExactlyInAnyOrderElementsOf(rows.get(entity).values().stream()
                        .map(history -> history.get(history.size() - 1))
                        .filter(row -> "0".equals(row.columns().get("bg_isdeleted")))
                        .map(ActualRow::sk)
                        .toList());
    }

    /** The keys that were added, changed and deleted. */
    private static List<Long> keyCounts(Map<Long, List<ActualRow>> before, Map<Long, List<ActualRow>> after) {
        Long[] counts = {0L, 0L, 0L};
        for (Long key : Sets.union(before.keySet(), after.keySet())) {
            List<ActualRow> old = before.getOrDefault(key, List.of());
            List<ActualRow> now = after.getOrDefault(key, List.of());
            if (!Lists.transform(old, ActualRow::stored).equals(Lists.transform(now, ActualRow::stored))) {
                counts[alive(old) == alive(now) ? 1 : alive(now) ? 0 : 2]++;
            }
        }
        return List.of(counts);
    }

    private static boolean alive(List<ActualRow> history) {
        return !history.isEmpty()
                && "0".equals(history.get(history.size() - 1).columns().get("bg_isdeleted"));
    }

    private void checkResult(
            ScriptStep step, ServerDriver.Result result, Map<String, Map<Long, List<ActualRow>>> before) {
        if (step instanceof ScriptStep.Apply && !result.forced()) {
            before.forEach((entity, old) -> assertThat(bySk(rows.get(entity)).keySet())
                    .as("the surrogate keys of %s after a change that needed no force", entity)
                    .containsAll(bySk(old).keySet()));
        } else if (step instanceof ScriptStep.DryRun dry) {
            String entity = entity(dry.step());
            int versions = HistoryOracle.tables(said.after(dry.step(), result.job())).get(entity).values().stream()
                    .mapToInt(List::size)
                    .sum();
            assertThat(rows).as("the tables after a dry run").isEqualTo(before);
            assertThat(result.inserted() - result.removed())
                    .as("the rows that a dry run would add")
                    .isEqualTo(versions - bySk(rows.get(entity)).size());
        } else if (step instanceof ScriptStep.Load || step instanceof ScriptStep.Undo) {
            Map<Long, ActualRow> old = bySk(before.get(entity(step)));
            Map<Long, ActualRow> now = bySk(rows.get(entity(step)));
            List<Long> kept = now.keySet().stream().filter(old::containsKey).toList();
            long changed = kept.stream()
                    .filter(sk -> !old.get(sk).stored().equals(now.get(sk).stored()))
                    .count();
            assertThat(result)
                    .as("the job's counts")
                    .isEqualTo(new ServerDriver.Result(
                            result.job(),
                            now.size() - kept.size(),
                            changed,
                            old.size() - kept.size(),
                            keyCounts(before.get(entity(step)), rows.get(entity(step))),
                            false));
        }
        if (step instanceof ScriptStep.Load load) {
            Map<Long, List<ActualRow>> table = rows.get(load.entity());
            assertThat(load.lines().stream()
                            .map(ScriptStep.Line::key)
                            .distinct()
                            .filter(key -> table.containsKey(key)
                                    && !before.get(load.entity()).containsKey(key))
                            .map(key -> table.get(key).get(0).sk()))
                    .as("the surrogate keys of new business keys, in the file's order")
                    .isSorted();
        }
    }

    private static String entity(ScriptStep job) {
        return (job instanceof ScriptStep.Undo undo ? undo.load() : (ScriptStep.Load) job).entity();
    }

    private static Map<Long, ActualRow> bySk(Map<Long, List<ActualRow>> table) {
        return table.values().stream().flatMap(List::stream).collect(Collectors.toMap(ActualRow::sk, row -> row));
    }
}
