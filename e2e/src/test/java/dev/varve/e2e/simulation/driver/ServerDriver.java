package dev.varve.e2e.simulation.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.CommandResult;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.simulation.script.Days;
import dev.varve.e2e.simulation.script.ScriptEntity;
import dev.varve.e2e.simulation.script.ScriptImport;
import dev.varve.e2e.simulation.script.ScriptModel;
import dev.varve.e2e.simulation.script.ScriptProperty;
import dev.varve.e2e.simulation.script.ScriptStep;
import dev.varve.e2e.simulation.script.ScriptType;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes steps on a running Varve, by its command in this JVM: a process for each would take most of the time. */
public final class ServerDriver {
    /** How a step ended: the job of a load or an undo, and whether a model change needed force. */
    public record Result(long job, long inserted, long updated, long removed, List<Long> keys, boolean forced) {}

    private final VarveClient varve;
    private final Map<Integer, Long> jobs = new ConcurrentHashMap<>();

    public ServerDriver(VarveClient varve) {
        this.varve = varve;
    }

    public Result take(ScriptStep step, ScriptModel model) {
        if (step instanceof ScriptStep.Apply apply) {
            return new Result(0, 0, 0, 0, List.of(), apply(apply.model().file(EnumSet.allOf(ScriptImport.class))));
        }
        if (step instanceof ScriptStep.RemoveImport removal) {
            run("apply", varve.file(".yaml", model.file(EnumSet.complementOf(EnumSet.of(removal.source())))));
            return new Result(0, 0, 0, 0, List.of(), false);
        }
        if (step instanceof ScriptStep.Feed feed) {
            varve.kafka()
                    .produce(
                            model.slug(feed.entity()),
                            feed.changes().stream()
                                    .flatMap(ServerDriver::events)
                                    .toList());
            // With --strict it would also fail for a property that no event has stated yet.
            assertThat(run("wait", "--timeout", 120).out()).contains("nothing is rejected");
            return new Result(0, 0, 0, 0, List.of(), false);
        }
        JsonNode job = run(Stream.concat(words(step, model), Stream.of("--json"))
                        .toArray())
                .json();
        long id = job.required("id").asLong();
        if (step instanceof ScriptStep.Load load) {
            jobs.put(load.number(), id);
        }
        return new Result(
                id,
                job.required("inserted").asLong(),
                job.required("updated").asLong(),
                job.required("removed").asLong(),
                Stream.of("keys_added", "keys_changed", "keys_deleted")
                        .map(count -> job.required(count).asLong())
                        .toList(),
                false);
    }

    public CommandResult run(Object... words) {
        CommandResult outcome = attempt(words);
        assertThat(outcome.status())
                .as("varve %s:%n%s", List.of(words), outcome.text())
                .isZero();
        return outcome;
    }

    private boolean apply(String model) {
        Path file = varve.file(".yaml", model);
        CommandResult outcome = attempt("apply", file);
        if (outcome.status() == 0) {
            return false;
        }
        assertThat(outcome.err()).contains("--force");
        run("apply", file, "--force");
        return true;
    }

    private Stream<Object> words(ScriptStep step, ScriptModel model) {
        if (step instanceof ScriptStep.DryRun dry) {
            return Stream.concat(words(dry.step(), model), Stream.of("--dry-run"));
        }
        if (step instanceof ScriptStep.Undo undo) {
            return Stream.of("undo", jobs.get(undo.load().number()));
        }
        ScriptStep.Load load = (ScriptStep.Load) step;
        return Stream.of(
                "load",
                model.slug(load.entity()),
                varve.file(".csv", csv(load, model.entity(load.entity()))),
                "--import=" + load.source().word(),
                "--mode=" + load.mode(),
                "--at=" + Days.date(load.day()),
                load.clear() ? "--clear" : "--no-clear",
                "--force");
    }

    private static String csv(ScriptStep.Load load, ScriptEntity entity) {
        List<String> columns = entity.properties().stream()
                .filter(load.source()::delivers)
                .map(ScriptProperty::column)
                .toList();
        StringBuilder text = new StringBuilder("id,at");
        columns.forEach(column -> text.append(',').append(column));
        for (ScriptStep.Line line : load.lines()) {
            text.append('\n').append(line.key()).append(',').append(Days.date(line.day()));
            columns.stream()
                    .map(line.values()::get)
                    .forEach(value -> text.append(',').append(value == null ? "" : ScriptType.spell(value)));
        }
        return text.append('\n').toString();
    }

    private static Stream<TopicRecord> events(ScriptStep.Change change) {
        var at = Days.start(change.day()).toInstant(ZoneOffset.UTC);
        Map<String, @Nullable Object> row = TopicRecord.row("id", change.key());
        change.values()
                .forEach((column, value) ->
                        row.put(column, value instanceof Temporal ? ScriptType.spell(value) : value));
        return switch (change.operation()) {
            case WRITE -> Stream.of(TopicRecord.update(row, at, change.position()));
            case TRUNCATE -> Stream.of(TopicRecord.debezium("t", null, null, at, change.position()));
            case DELETE -> {
                TopicRecord delete = TopicRecord.delete(row, at, change.position());
                yield Stream.of(delete, new TopicRecord(delete.key(), null));
            }
        };
    }

    private CommandResult attempt(Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = dev.varve.cli.Varve.run(
                Map.of("VARVE_DATA", varve.data().toString()),
                out,
                err,
                Stream.of(words).map(String::valueOf).toArray(String[]::new));
        return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
