package dev.varve.e2e.simulation.driver;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.varve.e2e.harness.Background;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.MirrorDatabase;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.simulation.oracle.ActualRow;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import dev.varve.model.json.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Plays steps on a running Varve through its command and its topics. The steps of a round race on threads of their own. */
public final class ServerDriver implements Driver {
    private final VarveClient varve;
    private final ResultViews views;
    private final MirrorDatabase mirror;

    /** The job id of each load and correction, by its number in the script. */
    private final Map<Integer, Long> jobs = new ConcurrentHashMap<>();

    /** After each round, the mirror must equal the tables. */
    public ServerDriver(VarveClient varve, MirrorDatabase mirror) {
        this.mirror = mirror;
        this.varve = varve;
        this.views = new ResultViews(Jdbi.create(varve.database()::connect));
    }

    @Override
    public List<Result> take(List<ScriptStep> round, ScriptModel model) {
        List<CompletableFuture<Result>> running = round.stream()
                .map(step -> Background.supply(() -> take(step, model)))
                .toList();
        List<Result> results = running.stream().map(CompletableFuture::join).toList();
        varve.run("wait", "--timeout", 120);
        return results;
    }

    @Override
    public Map<String, Map<Long, List<ActualRow>>> tables(ScriptModel model) {
        Map<String, Map<Long, List<ActualRow>>> tables = views.read(model);
        tables.forEach((entity, table) -> assertThat(views.current(model.slug(entity)))
                .as("the current view of %s", entity)
                .containsExactlyInAnyOrderElementsOf(table.values().stream()
                        .map(Iterables::getLast)
                        .filter(row -> !row.deleted())
                        .map(ActualRow::sk)
                        .toList()));
        mirror.assertEqualsTheTables(tables.keySet().stream().map(model::slug).toList());
        return tables;
    }

    @Override
    public Map<String, Changes> changes(ScriptModel model) {
        return views.changes(model);
    }

    @Override
    public Map<String, Set<@Nullable Long>> rejectedKeys(ScriptModel model) {
        return views.rejectedKeys(model);
    }

    @Override
    public Instant now() {
        return views.now();
    }

    @Override
    public List<Map<String, @Nullable String>> rowsAsKnown(String slug, LocalDateTime at, Instant knownAt) {
        return Json.MAPPER.convertValue(
                varve.json("rows", slug, "--at", Days.date(Days.of(at)), "--known-at", knownAt),
                new TypeReference<>() {});
    }

    @Override
    public void finish(ScriptModel model) {
        for (ScriptEntity childFirst : Lists.reverse(model.entities())) {
            varve.run("check", model.slug(childFirst.name()));
            varve.run("delete", model.slug(childFirst.name()), "--force");
        }
        varve.run("wait", "--timeout", 120);
        assertThat(mirror.database()
                        .rows("SELECT relname FROM pg_class WHERE starts_with(relname, 'cor_en_%s')"
                                .formatted(model.prefix())))
                .as("what the mirror keeps of deleted entities")
                .isEmpty();
    }

    private Result take(ScriptStep step, ScriptModel model) {
        if (step instanceof ScriptStep.Apply apply) {
            return Result.withoutJob(apply(apply.model().file(EnumSet.allOf(ScriptImport.class))));
        }
        if (step instanceof ScriptStep.RemoveImport removal) {
            varve.apply(model.file(removal.remaining()));
            return Result.withoutJob(false);
        }
        if (step instanceof ScriptStep.Events events) {
            varve.kafka().produce(model.slug(events.entity()), SourceFormats.records(events));
            return Result.withoutJob(false);
        }
        return job(step, model);
    }

    private Result job(ScriptStep step, ScriptModel model) {
        CommandResult ended = varve.attempt(
                Stream.concat(words(step, model), Stream.of("--json")).toArray());
        if (ended.status() != 0) {
            return Result.refused(ended.err());
        }
        JsonNode job = Json.read(ended.out(), JsonNode.class);
        long id = job.required("id").asLong();
        if (step instanceof ScriptStep.Undoable undoable) {
            jobs.put(undoable.number(), id);
        }
        Counts counts = new Counts(
                job.required("inserted").asLong(),
                job.required("updated").asLong(),
                job.required("removed").asLong(),
                job.required("keys_added").asLong(),
                job.required("keys_changed").asLong(),
                job.required("keys_deleted").asLong());
        return Result.ofJob(id, counts);
    }

    /** Returns whether the change needed {@code --force}. */
    private boolean apply(String model) {
        Path file = varve.file(".yaml", model);
        CommandResult plain = varve.attempt("apply", file);
        if (plain.status() == 0) {
            return false;
        }
        assertThat(plain.err()).contains("--force");
        varve.run("apply", file, "--force");
        return true;
    }

    private Stream<Object> words(ScriptStep step, ScriptModel model) {
        if (step instanceof ScriptStep.DryRun dry) {
            return Stream.concat(words(dry.step(), model), Stream.of("--dry-run"));
        }
        if (step instanceof ScriptStep.Undo undo) {
            return Stream.of("undo", jobs.getOrDefault(undo.target().number(), 0L));
        }
        if (step instanceof ScriptStep.Forget forget) {
            return Stream.of("forget", model.slug(forget.entity()), forget.key());
        }
        if (step instanceof ScriptStep.Correct correct) {
            Stream<String> values = correct.values().entrySet().stream().map(value -> {
                String name = model.entity(correct.entity()).nameOf(value.getKey());
                return value.getValue() == null
                        ? "--unset=" + name
                        : "--set=" + name + "=" + ScriptType.spell(value.getValue());
            });
            return Stream.concat(
                    Stream.of(
                            "correct",
                            model.slug(correct.entity()),
                            correct.key(),
                            "--from=" + Days.date(correct.from()),
                            "--to=" + Days.date(correct.until())),
                    values);
        }
        ScriptStep.Load load = (ScriptStep.Load) step;
        return Stream.of(
                "load",
                model.slug(load.entity()),
                varve.file(".csv", SourceFormats.csv(load, model.entity(load.entity()))),
                "--import=" + load.anImport().word(),
                "--mode=" + load.mode(),
                "--at=" + Days.date(load.day()),
                load.clear() ? "--clear" : "--no-clear",
                "--force");
    }
}
