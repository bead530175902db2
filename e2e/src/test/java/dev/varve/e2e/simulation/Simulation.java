package dev.varve.e2e.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.varve.e2e.simulation.driver.Driver;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.oracle.HistoryOracle;
import dev.varve.e2e.simulation.oracle.SourceHistory;
import dev.varve.e2e.simulation.oracle.TableChecker;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plays a script through a driver. After each round, the tables must equal the oracle's and the jobs' counts be true. */
final class Simulation {
    private final Driver driver;
    private final TableChecker checker = new TableChecker();
    private final List<List<ScriptStep>> played = new ArrayList<>();
    private SourceHistory history;
    private Map<String, Map<Long, List<ActualRow>>> rows = Map.of();
    private Map<String, Driver.Changes> changes = Map.of();

    /** By round, how things stood after it. */
    private final List<Moment> past = new ArrayList<>();

    private record Moment(Instant clock, SourceHistory history) {}

    private Simulation(Driver driver, ScriptModel model) {
        this.driver = driver;
        this.history = SourceHistory.nothing(model);
    }

    /**
     * Fails at the first round that goes wrong, and lists the steps up to it.
     *
     * @param title names the script in that failure, and should say how to replay it
     * @param rounds the first of them must apply a model
     */
    static void run(Driver driver, String title, List<List<ScriptStep>> rounds) {
        Simulation simulation =
                new Simulation(driver, ((ScriptStep.Apply) rounds.get(0).get(0)).model());
        try (driver) {
            rounds.forEach(simulation::play);
            driver.finish(simulation.history.model());
        } catch (AssertionError | RuntimeException e) {
            String steps = simulation.played.stream()
                    .map(round -> Joiner.on("\n  & ").join(round))
                    .collect(Collectors.joining("\n"));
            throw new AssertionError(
                    "%s failed in the last of these steps; & joins those that raced:%n%s%n%s"
                            .formatted(title, steps, e),
                    e);
        }
    }

    private void play(List<ScriptStep> round) {
        played.add(round);
        if (round.get(0) instanceof ScriptStep.ReadAsKnown read) {
            checkRead(read);
        } else {
            take(round);
        }
        past.add(new Moment(driver.now(), history));
    }

    private void take(List<ScriptStep> round) {
        SourceHistory earlier = history;
        List<Driver.Result> results = driver.take(round, history.model());
        for (int i = 0; i < round.size(); i++) {
            ScriptStep step = round.get(i);
            Driver.Result result = results.get(i);
            if (result.refusal() == null) {
                history = history.after(step, result.job());
            } else {
                assertThat(mayBeRefused(step, earlier, round.size() > 1))
                        .as("%s was refused: %s", step, result.refusal())
                        .isTrue();
            }
        }
        ScriptModel model = history.model();
        Map<String, Map<Long, List<ActualRow>>> before = rows;
        Map<String, Driver.Changes> changesBefore = changes;
        rows = driver.tables(model);
        changes = driver.changes(model);

        HistoryOracle oracle = new HistoryOracle(history);
        List<String> faults =
                checker.faults(oracle.tables(), rows, entity -> gap(changesBefore.get(entity), changes.get(entity)));
        assertThat(faults.stream().limit(10)).isEmpty();
        assertThat(driver.rejectedKeys(model)).as("the keys that have rejects").isEqualTo(oracle.rejectedKeys());
        if (round.size() == 1 && results.get(0).refusal() == null) {
            checkResult(round.get(0), results.get(0), before);
        }
        if (round.size() == 1 && round.get(0) instanceof ScriptStep.Job) {
            checkOneLoadEach(changesBefore);
        }
    }

    /**
     * A job must reach each reader in one load, even by two ways. Otherwise the reader has shown a state that was never true,
     * which may have cost versions their surrogate keys. A relationship adds a repair, and its readers follow that too.
     */
    private void checkOneLoadEach(Map<String, Driver.Changes> before) {
        for (ScriptEntity reader : history.model().readers()) {
            if (!reader.parents().isEmpty()) {
                return;
            }
            assertThat(changes.get(reader.name()).loads()
                            - before.get(reader.name()).loads())
                    .as("the loads of %s that one job has caused", reader.name())
                    .isLessThanOrEqualTo(1);
        }
    }

    /** A script doesn't know which keys exist, so it may correct one that doesn't, and then undo that. */
    private boolean mayBeRefused(ScriptStep step, SourceHistory earlier, boolean raced) {
        if (step instanceof ScriptStep.DryRun dry) {
            return mayBeRefused(dry.step(), earlier, raced);
        }
        if (step instanceof ScriptStep.Undo undo && undo.target() instanceof ScriptStep.Correct correct) {
            return raced
                    || !earlier.jobs().containsValue(correct)
                    || earlier.erasures().contains(new ScriptStep.Forget(correct.entity(), correct.key()));
        }
        return step instanceof ScriptStep.Correct correct
                && (raced || !rows.get(correct.entity()).containsKey(correct.key()));
    }

    private static TableChecker.Gap gap(Driver.@Nullable Changes before, Driver.Changes after) {
        if (before == null) {
            return TableChecker.Gap.SERIES;
        }
        int loads = after.loads() - before.loads();
        int migrations = after.migrations() - before.migrations();
        if (loads + migrations > 1) {
            return TableChecker.Gap.SERIES;
        }
        return loads == 1 ? TableChecker.Gap.ONE_LOAD : TableChecker.Gap.ONE_MIGRATION;
    }

    /** After each round the tables were the oracle's. So they are what Varve must answer, but for the keys forgotten since. */
    private void checkRead(ScriptStep.ReadAsKnown read) {
        Moment then = past.get(read.round());
        ScriptModel model = then.history().model();
        LocalDateTime at = Days.start(read.day());
        List<Map<String, @Nullable String>> answer = driver.rowsAsKnown(model.slug(read.entity()), at, then.clock());
        Map<Long, Map<String, @Nullable String>> expected =
                new HistoryOracle(then.history().withErasuresOf(history)).rowsAt(read.entity(), at);
        boolean inputForgotten = Sets.difference(
                        history.erasures(), then.history().erasures())
                .stream()
                .anyMatch(forget -> model.readsFrom(read.entity(), forget.entity()));
        if (!inputForgotten) {
            assertThat(answer).containsExactlyInAnyOrderElementsOf(expected.values());
        } else if (driver.erasesInReaders()) {
            // The rows that had a share in a forgotten key are known only as they were made again without it.
            assertThat(answer)
                    .as("the rows whose key only a forgotten key gave")
                    .allMatch(row ->
                            past.stream().skip(read.round()).anyMatch(moment -> hasKey(moment, read.entity(), row)));
        }
    }

    private boolean hasKey(Moment moment, String entity, Map<String, @Nullable String> row) {
        return new HistoryOracle(moment.history().withErasuresOf(history))
                .tables()
                .get(entity)
                .containsKey(Long.valueOf(row.get(ScriptEntity.KEY)));
    }

    private void checkResult(ScriptStep step, Driver.Result result, Map<String, Map<Long, List<ActualRow>>> before) {
        if (step instanceof ScriptStep.Apply && !result.forced()) {
            before.forEach((entity, old) -> {
                if (history.model().entity(entity).reading() == null) {
                    assertThat(bySk(rows.get(entity)).keySet())
                            .as("the surrogate keys of %s after a change that needed no force", entity)
                            .containsAll(bySk(old).keySet());
                }
            });
        } else if (step instanceof ScriptStep.DryRun dry) {
            String entity = dry.step().entity();
            int versions = new HistoryOracle(history.after(dry.step(), result.job()))
                    .tables().get(entity).values().stream().mapToInt(List::size).sum();
            assertThat(rows).as("the tables after a dry run").isEqualTo(before);
            assertThat(result.counts().inserted() - result.counts().removed())
                    .as("the rows that a dry run would add")
                    .isEqualTo(versions - bySk(rows.get(entity)).size());
        } else if (step instanceof ScriptStep.Job job) {
            assertThat(result.counts())
                    .as("the job's counts")
                    .isEqualTo(counts(before.get(job.entity()), rows.get(job.entity())));
        }
        if (step instanceof ScriptStep.Load load && driver.numbersKeysInFileOrder()) {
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

    /** What a job must report if it has turned the one table into the other. */
    private static Driver.Counts counts(Map<Long, List<ActualRow>> before, Map<Long, List<ActualRow>> after) {
        MapDifference<Long, String> bySk = Maps.difference(bySk(before), bySk(after));
        long added = 0;
        long changed = 0;
        long deleted = 0;
        for (Long key : Sets.union(before.keySet(), after.keySet())) {
            List<ActualRow> old = before.getOrDefault(key, List.of());
            List<ActualRow> now = after.getOrDefault(key, List.of());
            if (alive(now) && !alive(old)) {
                added++;
            } else if (alive(old) && !alive(now)) {
                deleted++;
            } else if (!Lists.transform(old, ActualRow::stored).equals(Lists.transform(now, ActualRow::stored))) {
                changed++;
            }
        }
        return new Driver.Counts(
                bySk.entriesOnlyOnRight().size(),
                bySk.entriesDiffering().size(),
                bySk.entriesOnlyOnLeft().size(),
                added,
                changed,
                deleted);
    }

    private static boolean alive(List<ActualRow> versions) {
        return !versions.isEmpty() && !Iterables.getLast(versions).deleted();
    }

    /** The stored rows by their surrogate keys. */
    private static Map<Long, String> bySk(Map<Long, List<ActualRow>> table) {
        return table.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.toMap(ActualRow::sk, ActualRow::stored));
    }
}
